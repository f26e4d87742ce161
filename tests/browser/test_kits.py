"""Each kind of widget, in each component library that has it. The pages send what the component holds."""

import pytest

from tests.browser.site import LIBRARIES


def address(kit, label):
    if kit == "classic":
        return "classic_widgets.html"
    return f"{'plugins' if kit in LIBRARIES else 'kit'}.html?kit={kit}&show={label}"


def cases(*rows):
    """Of each row's libraries, those that are marked with a star are tried by `make test`."""
    return [
        pytest.param(
            kit.strip("*"), *row, id=f"{kit.strip('*')}-{row[1]}-{row[2]}", marks=() if "*" in kit else pytest.mark.slow
        )
        for kits, *row in rows
        for kit in kits.split()
    ]


@pytest.mark.parametrize(
    ("kit", "action", "label", "value", "sent"),
    cases(
        ("antd element prime* headless mui mantine vuetify classic*", "fill", "Volume", "1235", "1235"),
        ("prime", "fill", "Volume", "50", "50"),
        ("antd element prime headless mantine vuetify jquery-ui", "fill", "Seats", "42", "42"),
        ("antd prime* mantine vuetify singles", "fill", "Code", "070915", "070915"),
        ("classic", "fill", "Card", "1234-5678-90", "1234|5678|90"),
        ("antd element prime headless* mui mantine singles classic", "fill", "Due", "2031-03-05", "2031-03-05"),
        ("jquery-ui pikaday bootstrap-datepicker", "fill", "Due", "2031-03-05", "2031-03-05"),
        ("mui mantine singles", "fill", "Expiry", "2031-03-05", "2031-03-05"),
        ("classic", "fill", "Born", "1987-11-03", "03|11|1987"),
        ("antd headless mui singles", "fill", "Alarm", "14:05", "14:05"),
        ("antd headless mui", "fill", "Start", "2031-12-31 00:30", "2031-12-31 00:30"),
        ("jodit", "fill", "Notes", "Keep <dry>", "<p>Keep &lt;dry&gt;</p>"),
        ("summernote", "fill", "Notes", "Keep <dry>", "Keep &lt;dry&gt;"),
        ("antd element prime headless mui mantine vuetify classic", "select", "Part", "Part 27", "p27"),
        ("jquery-ui slim-select nice-select* fomantic", "select", "Part", "Part 27", "p27"),
        ("antd element prime headless mui mantine vuetify classic fomantic", "select", "Searched", "Part 28", "p28"),
        ("antd element prime headless mantine vuetify", "select", "Parts", ["Part 7", "Part 250"], "p7,p250"),
        ("slim-select fomantic", "select", "Parts", ["Part 7", "Part 250"], "p7|p250"),
        ("antd element prime vuetify fomantic", "select", "Parts", "Part 250", "p250"),
        ("antd element prime*", "select", "Town", "Portugal / North / Porto", "porto"),
        ("antd element", "select", "Town", "Huesca", "huesca"),
        ("antd element prime*", "select", "Branch", "Spain > Galicia > Porto", "porto-es"),
        ("antd element prime", "select", "Branch", "Faro", "faro"),
    ),
)
def test_the_component_holds_the_value(save, kit, action, label, value, sent):
    assert save(address(kit, label), (action, label, value))[label] == sent


@pytest.mark.parametrize(
    ("kit", "action", "label", "value", "code"),
    cases(
        ("antd mui classic*", "fill", "Volume", "2001", "verify_failed"),
        ("headless mui classic", "fill", "Volume", "1233", "verify_failed"),
        ("antd", "fill", "Volume", "loud", "action_error"),
        ("antd element prime headless", "fill", "Seats", "51", "verify_failed"),
        ("antd prime", "fill", "Code", "0709151", "action_error"),
        ("headless mui", "fill", "Due", "03/05/2031", "action_error"),
        ("headless mui", "fill", "Start", "2031-12-31", "action_error"),
        ("antd element prime", "select", "Part", "Part 301", "option_not_found"),
        ("antd element prime headless mui", "select", "Searched", "Part", "option_not_found"),
        ("antd element", "select", "Town", "Porto", "ambiguous_target"),
        ("prime", "select", "Town", "Huesca", "option_not_found"),
        ("antd element prime", "select", "Town", "Spain / Galicia", "verify_failed"),
        ("antd element prime", "select", "Branch", "Porto", "ambiguous_target"),
        ("antd element prime", "select", "Branch", "Spain / Aragon / Porto", "option_not_found"),
    ),
)
def test_a_value_that_the_component_cannot_hold_is_not_saved(run, site, kit, action, label, value, code):
    result = run(address(kit, label), (action, label, value), ("click", "Save"))
    assert (result.code, site.saved) == (code, []), result.error


# A label's step, and for each of two runs the value and what is sent for it.
REPLAYED = {
    "Volume": ("fill", ("500", "500"), ("1500", "1500")),
    "Code": ("fill", ("070915", "070915"), ("448201", "448201")),
    "Due": ("fill", ("2027-03-05", "2027-03-05"), ("2028-11-30", "2028-11-30")),
    "Alarm": ("fill", ("14:05", "14:05"), ("09:30", "09:30")),
    "Part": ("select", ("Part 152", "p152"), ("Part 3", "p3")),
    "Searched": ("select", ("Part 28", "p28"), ("Part 290", "p290")),
    "Parts": ("select", ("Part 5", "p5"), ("Part 2", "p2")),
    "Town": ("select", ("Portugal / North / Porto", "porto"), ("Portugal / Algarve / Faro", "faro")),
    "Branch": ("select", ("Braga", "braga"), ("Vigo", "vigo")),
    "Script": ("fill", ("one(1);", "one(1);"), ("two(\n  2);", "two(\n  2);")),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kit", "labels"),
    [
        ("antd", "Parts,Town,Branch,Part,Searched,Due,Alarm,Volume,Code"),
        ("element", "Parts,Town,Branch,Part,Searched,Due,Volume"),
        ("prime", "Parts,Town,Branch,Part,Searched,Due,Volume,Code"),
        ("headless", "Parts,Part,Searched,Script,Due,Alarm,Volume"),
        ("mui", "Part,Searched,Due,Alarm,Volume"),
        ("mantine", "Parts,Part,Searched,Due,Volume,Code"),
        ("vuetify", "Parts,Part,Searched,Volume,Code"),
        ("singles", "Due,Alarm,Code"),
    ],
)
def test_a_whole_form_is_filled_and_replayed_with_other_values(save, kit, labels):
    steps = [(REPLAYED[label][0], label, f"{{{label}}}") for label in labels.split(",")]
    for run in (1, 2):
        given, sent = ({label: REPLAYED[label][run][side] for label in labels.split(",")} for side in (0, 1))
        assert save(address(kit, labels), *steps, params=given) == sent


@pytest.mark.parametrize(("label", "values"), [("Volume", ("70", "30")), ("Code", ("4085", "1170"))])
def test_a_widget_that_saves_by_itself_saves_only_the_whole_value(run, site, label, values):
    for value in values:
        assert run("saves_at_once.html", ("fill", label, "{value}"), params={"value": value}).error is None
    assert site.saved == [{label: value} for value in values]


@pytest.mark.parametrize(("label", "value"), [("Volume", "75"), ("Code", "408"), ("Width", "1020")])
def test_a_value_that_does_not_fit_leaves_no_neighbour_saved(run, site, label, value):
    assert (run("saves_at_once.html", ("fill", label, value)).status, site.saved) == ("failed", [])
