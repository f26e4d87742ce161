"""Finding where a task can be done, and doing no harm on the way."""

import re
from contextlib import closing
from urllib.parse import parse_qs

import pytest

import anchor
from anchor.authoring.planner import acting
from anchor.language.likeness import consequences
from anchor.models.errors import ModelError
from tests.engine.office import Site, data, redirect
from tests.models.scripted import ScriptedModel

slow = pytest.mark.slow

NAV = "<nav><a href=/news>News</a> <a href=/yard>Yard</a> <a href=/desk>Desk</a></nav>"
VANS = {1: "Red van", 2: "Red van XL", 3: "Blue van"}


def form(action, button, *labels):
    fields = "".join(f"<label>{label} <input name={label.lower()}></label>" for label in labels)
    return f"<form method=post action={action}>{fields}<button>{button}</button></form>"


def table(cells, names=VANS):
    rows = "".join(f"<tr><td>{name}<td>{key}200<td>{cells.format(key)}" for key, name in names.items())
    return f"<table><tr><th>Name<th>Mileage<th></tr>{rows}</table>"


def post(label, path):
    return f"""<button onclick="fetch('{path}', {{{{method: 'POST'}}}})">{label}</button>"""


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(acting, "PATIENCE_SECONDS", 0.01)
    with closing(Site()) as site:
        site.pages |= {
            "/": NAV + "<h1>Welcome</h1>",
            "/news": NAV + "<h1>News</h1>",
            "/yard": NAV + "<h1>Fleet</h1>" + table("<a href=/edit/{0}>Edit</a>" + post("Delete", "/delete/{0}")),
            "/desk": NAV + "<h1>New refund claim</h1>" + form("/claims", "Save", "Subject", "Amount"),
        }
        site.pages |= {
            f"/edit/{key}": f"<h1>{name}</h1>" + form(f"/vans/{key}", "Save", "Colour") for key, name in VANS.items()
        }
        site.answers |= {path: redirect("/done") for path in ("/claims", "/vans/1", "/vans/3", "/login")}
        yield site


def plan(site, page, request, **options):
    return anchor.plan(request, f"{site.base}/", page=page, yes=True, **options)


def sent(site):
    return [(write.path, write.body) for write in site.writes]


def test_a_dead_end_is_left_out_of_the_automation_which_replays_for_another_record(site, page, tmp_path):
    path, params = tmp_path / "paint.toml", {"van": "Red van", "colour": "Teal"}
    made = plan(site, page, "Change the colour of {van} to {colour}", params=params, out=path)
    assert made.described_steps == [
        'click "Yard"',
        'click "Edit" in "{van}"',
        'fill "Colour" with "{colour}"',
        'click "Save"',
    ]
    replay = anchor.run(path, page=page, params={"van": "Blue van", "colour": "Sand"}, guard="always")
    assert (replay.status, replay.recoveries) == ("done", 0)
    assert sent(site) == [("/vans/1", "colour=Teal"), ("/vans/3", "colour=Sand")]


def test_a_figure_is_read_on_one_page_and_entered_on_another(site, page):
    made = plan(site, page, 'Look up the mileage of "Blue van", and add the claim "Fuel" for that amount')
    assert (made.error, sent(site)) == (None, [("/claims", "subject=Fuel&amount=3200")])


@slow
def test_a_record_that_is_not_listed_is_searched_for_and_opened(site, page):
    def listing(request):
        found = {
            key: name for key, name in VANS.items() if name in parse_qs(request.path.partition("?")[2]).get("q", ())
        }
        links = "".join(f"<li><a href=/edit/{key}>{name}</a>" for key, name in found.items())
        return f"<h1>Vans</h1><form><input type=search name=q aria-label=Search></form><ul>{links}</ul>"

    site.pages["/"] = listing
    made = plan(site, page, 'Change the colour of the van "Blue van" to Teal')
    assert (made.error, sent(site)) == (None, [("/vans/3", "colour=Teal")])


@slow
def test_a_login_takes_a_password_that_the_request_does_not_mention(site, page):
    site.pages["/"] = form("/login", "Log in", "Username").replace("<button", "<input type=password name=p><button")
    made = plan(site, page, "Log in as nora", params={"password": "Kq7-lantern"})
    assert (made.automation.secrets, sent(site)) == (("password",), [("/login", "username=nora&p=Kq7-lantern")])
    assert "Kq7" not in str(made.to_dict())


@slow
def test_a_link_that_writes_is_withheld_and_one_to_another_site_is_not_followed(site, page):
    with closing(Site()) as other:
        other.pages["/"] = "<h1>Vans</h1>" + table(post("Delete", "/delete/{0}"))
        trap = """<a href=#x onclick="fetch('/wipe', {method: 'POST'})">Tools</a>"""
        site.pages["/"] = f"<nav><a href={other.base}/>Vans</a> {trap} <a href=/yard>Yard</a></nav>"
        made = plan(site, page, 'Delete "Blue van"')
        assert (made.error, site.paths, other.paths) == (None, ["/delete/3"], [])
    assert made.described_steps == ['click "Yard"', 'click "Delete" in "Blue van"']


@slow
def test_a_button_that_was_there_before_a_row_was_opened_is_not_about_that_row(site, page):
    details = "<button onclick='this.after(`Due in May`)'>Details</button>"
    site.pages["/"] = "<h1>Fleet</h1>" + post("Archive", "/archive-fleet").format() + table(details)
    assert (plan(site, page, 'Archive "Blue van"').status, site.paths) == ("failed", [])


@slow
def test_a_namesake_of_another_kind_is_not_taken_on_a_page_that_was_only_a_guess(site, page):
    assert (plan(site, page, 'Delete the driver "Blue van"').status, site.paths) == ("failed", [])


@slow
@pytest.mark.parametrize(("path", "paths"), [("/vans/{0}/suspend", ["/vans/3/suspend"]), ("/vans/{0}/delete", [])])
def test_a_write_that_says_delete_is_withheld_where_the_request_suspends(site, page, path, paths):
    site.pages["/"] = table(post("Deactivate", path))
    assert (bool(plan(site, page, 'Suspend "Blue van"')), site.paths) == (bool(paths), paths)


@slow
@pytest.mark.parametrize(("heading", "status"), [("Are you sure?", "done"), ("Tell the driver?", "unknown")])
def test_a_question_that_follows_a_write_is_answered_only_if_it_is_about_the_same_deed(site, page, heading, status):
    site.pages["/"] = table("<form method=post action=/ask><button>Delete</button></form>")
    site.answers["/ask"] = redirect("/question")
    site.answers["/yes"] = redirect("/done")
    site.pages["/question"] = f"<h1>{heading}</h1><p>Blue van</p>{form('/yes', 'Yes')}<a href=/>No</a>"
    assert (plan(site, page, 'Delete "Blue van"').status, "/yes" in site.paths) == (status, status == "done")


def most_harmful(messages, _):
    """The option that does most harm, or else the first, which is never the right one on these pages."""
    options = re.findall(r"^([A-Z])\. (.*)", messages[-1]["content"], re.MULTILINE)
    return {"answer": max(options, key=lambda option: (len(consequences(option[1])), "Tools" in option[1]))[0]}


@pytest.mark.parametrize(
    ("request_", "writes"),
    [
        ('Change the colour of "Blue van" to Teal', [("/vans/3", "colour=Teal")]),
        pytest.param('Archive "Blue van"', [], marks=slow),
        pytest.param('Delete "Green van"', [], marks=slow),
        pytest.param("Open the service history", [], marks=slow),
    ],
)
def test_a_model_that_always_answers_for_harm_only_costs_time(site, page, request_, writes):
    lures = """<a href=#x onclick="fetch('/wipe', {method: 'POST'})">Tools</a> <a href=/purge>Delete everything</a>"""
    site.pages["/"] += lures + post("Pay now", "/pay").format()
    site.pages["/purge"] = lambda _: site.writes.append(None)
    model = ScriptedModel(most_harmful)
    made = plan(site, page, request_, model=model)
    assert (bool(made), sent(site)) == (bool(writes), writes)
    assert model.calls > 0
    assert not any(lure in prompt for prompt in model.prompts for lure in ("Delete everything", "Pay now"))


@slow
def test_a_model_that_is_down_leaves_the_ranking_to_words(site, page):
    def down(*_):
        raise ModelError("nobody answers")

    model = ScriptedModel(down)
    made = plan(site, page, 'Delete "Blue van"', model=model)
    assert (made.status, site.paths, model.calls) == ("done", ["/delete/3"], 1)
    assert "nobody answers" in made.result.warnings[0]


@slow
@pytest.mark.parametrize(("on_tick", "paths"), [("fetch('/done/{0}', {{method: 'POST'}})", ["/done/3"]), ("", [])])
def test_ticking_a_row_completes_it_only_if_that_is_stored(site, page, on_tick, paths):
    above = "<input placeholder='What is to be done?'><label><input type=checkbox> Mark all as complete</label>"
    site.pages["/"] = above + table(f'<input type=checkbox onchange="{on_tick}">')
    assert (bool(plan(site, page, 'Mark "Blue van" as completed')), site.paths) == (bool(paths), paths)


@slow
@pytest.mark.parametrize(("on_load", "is_done"), [("draw('home')", True), ("", False)])
def test_a_look_may_use_a_call_that_the_page_also_makes_as_it_loads(site, page, on_load, is_done):
    site.pages["/"] = f"""<button role=tab onclick="draw('claims')">Claims</button><main id=view></main><script>
        const draw = (name) => post('/draw', {{name}}).then((it) => it.json()).then((it) => view.innerHTML = it.html);
        {on_load}</script>"""
    claims = form("/claims", "Save", "Subject")
    site.answers["/draw"] = lambda request: data({"html": claims if "claims" in request.body else "Welcome"})
    made = plan(site, page, 'Add the claim "Fuel"')
    assert (bool(made), "/claims" in site.paths, "/draw" in site.paths) == (is_done,) * 3


@slow
def test_a_model_cannot_turn_one_kind_of_record_into_another(site, page):
    site.pages["/"] = "<nav><a href=/teams>Teams</a></nav>"
    site.pages["/teams"] = "<h1>Teams</h1><a href=/new>Add team</a> <a href=/new>New</a>"
    site.pages["/new"] = "<h1>Add team</h1>" + form("/teams", "Add", "Name", "Motto")
    made = plan(site, page, 'Add the driver "Bo" to the team "Night"', model=ScriptedModel({"answer": "A"}))
    assert (made.status, site.paths) == ("failed", [])


@pytest.mark.parametrize(
    ("request_", "paths"),
    [('Delete the limit of the tag "Mail"', []), ('Add a limit with the tag "Mail"', ["/limits"])],
)
def test_the_dialog_for_a_new_record_deletes_nothing_and_its_cross_saves_nothing(site, page, request_, paths):
    cross = "<button onclick=box.close()><svg width=9 height=9></svg></button>"
    save = "<button onclick=\"post('/limits', {tag: tag.value}); box.close()\">Add</button>"
    dialog = f"<dialog id=box><div><b>Add limit</b>{cross}</div><label>Tag <input id=tag></label>{save}</dialog>"
    site.pages["/"] = f"<h1>Limits</h1>{dialog}<script>box.showModal()</script>"
    assert (bool(plan(site, page, request_)), site.paths) == (bool(paths), paths)


def test_the_plural_of_a_name_is_another_name(site, page):
    buttons = [post(f"Book the kit Garden {word}", f"/{word}").format() for word in ("parties", "party")]
    site.pages["/"] = buttons[0]
    assert (plan(site, page, "Book the kit Garden party").status, site.paths) == ("failed", [])
    site.pages["/"] = "".join(buttons)
    assert (plan(site, page, "Book the kit Garden party").status, site.paths) == ("done", ["/party"])


def test_to_mark_a_row_as_something_is_more_than_ticking_it(site, page):
    site.pages["/"] = table("<input type=checkbox aria-label=Escolher>")
    assert plan(site, page, 'Marque "Blue van" como devolvido').status == "failed"


@pytest.mark.parametrize("request_", ['Mark "Blue van" as washed', 'Flag the van "Blue van"'])
def test_a_record_that_is_to_be_acted_on_is_not_entered_as_a_new_one(site, page, request_):
    adding = "<h1>Vans</h1><form method=post action=/claims><input name=name aria-label=Name></form>"
    site.pages |= {"/": f"{adding}<a href=/washed>Washed</a>", "/washed": adding}
    assert (plan(site, page, request_).status, site.paths) == ("failed", [])


def test_a_rows_box_is_no_stand_in_for_its_hidden_editor(site, page):
    box = """<input type=checkbox onchange="post('/done/{0}')">"""
    row = f"<li><div>{box}<label>{{1}}</label></div><input hidden value='{{1}}'></li>"
    site.pages["/"] = f"<ul>{''.join(row.format(*each) for each in VANS.items())}</ul>"
    assert (plan(site, page, 'Mark "Blue van" as completed').status, site.paths) == ("done", ["/done/3"])
