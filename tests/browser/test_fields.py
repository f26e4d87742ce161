import pytest


@pytest.mark.parametrize(
    ("address", "value", "sent"),
    [
        ("flatpickr.html", "1987-11-30", "1987-11-30"),
        ("flatpickr.html?worded", "1 March 2031", "2031-03-01"),
        ("flatpickr.html?typeable", "2031-03-05", "05/03/2031"),
        pytest.param("flatpickr.html?two-months", "2031-04-30", "2031-04-30", marks=pytest.mark.slow),
        ("plain_calendar.html", "2028-11-29", "2028-11-29"),
        ("imask.html", "2031-03-05", "05/03/2031"),
    ],
)
def test_a_date_is_entered_as_the_field_wants_it(save, address, value, sent):
    assert save(address, ("fill", "Due date", value))["due"] == sent


@pytest.mark.parametrize(
    ("address", "value", "says"),
    [
        ("plain_calendar.html?faulty", "2031-01-05", "2032-01-05"),
        ("plain_calendar.html", "03/05/2031", "YYYY-MM-DD"),
        pytest.param("flatpickr.html?closed-day", "2031-03-05", "2031-03-05", marks=pytest.mark.slow),
    ],
)
def test_a_date_that_is_wrong_unclear_or_closed_is_not_saved(run, site, address, value, says):
    result = run(address, ("fill", "Due date", value), ("click", "Save"))
    assert (result.status, result.step, site.saved) == ("failed", 1, [])
    assert says in result.error


def test_masked_inputs_pass_their_values_to_their_components(save):
    steps = ("fill", "Phone", "555-123-4567"), ("fill", "Plate", "abc1d23"), ("fill", "Amount", "1234.5")
    assert save("imask.html", *steps) == {"phone": "5551234567", "plate": "ABC1D23", "amount": "1234.5"}


def test_a_value_that_a_mask_cuts_short_is_not_saved(run, site):
    result = run("imask.html", ("fill", "Phone", "555123456789"), ("click", "Save"))
    assert (result.code, site.saved) == ("verify_failed", [])


def test_a_rich_text_editor_gets_the_text_in_place_of_what_it_held(save):
    text = "Call <b>Ada</b>\nthen Bo"
    assert save("quill.html", ("fill", "Notes", text))["notes"].splitlines() == text.splitlines()


@pytest.mark.parametrize("widgets", ["shoelace_form", "styled_boxes"])
def test_switches_and_styled_boxes_end_in_the_wanted_state(save, widgets):
    steps = ("fill", "Name", "Ada"), ("check", "Alerts"), ("check", "Alerts"), ("uncheck", "Weekly digest")
    assert save(f"{widgets}.html", *steps) == {"name": "Ada", "alerts": "on"}


def test_fields_are_known_by_nearby_text_and_a_div_is_clicked(save):
    steps = ("fill", "Street", "Elm"), ("fill", "City", "Faro"), ("fill", "Floor", "2")
    assert save("unlabelled.html", *steps) == {"city": "Faro", "street": "Elm", "floor": "2"}


def test_a_button_is_known_by_its_icon(run, site):
    result = run("unlabelled.html", ("click", "Delete"))
    assert (result.error, site.saved) == (None, [{"did": "delete"}])
