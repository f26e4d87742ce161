"""What a run leaves in the lock, and what later runs make of it."""

import json

import pytest

import anchor
from anchor.automation.history import list_repairs, undo_repair
from tests.engine.office import DONE, click, fill, outcome, redirect, step

PEOPLE = {"ada": "Ada Quinn", "grace": "Grace Okafor", "linus": "Linus Berg"}
EDIT = click("Edit", within="{member}"), fill("City", "{city}"), fill("Note", "Call on Tuesday"), click("Save")
PARAMS = {"member": "Ada Quinn", "city": "Lisbon"}


def table(prefix):
    rows = "".join(
        f"<tr id=row-{key}><td><input type=checkbox aria-label='Select {name}' value={key}>"
        f"<td><a href={prefix}/members/{key}>{name}</a><td><a href={prefix}/members/{key}/edit>Edit</a>"
        f"<td><a id=remove-{key} title='Remove {name}' href={prefix}/members/{key}/remove>Remove</a>"
        for key, name in PEOPLE.items()
    )
    return f"<table><tr><th><th>Name<th><th>{rows}</table>"


def cards(prefix):
    return "".join(
        f"<article><h2>{name}</h2><a href={prefix}/members/{key}/edit>Edit</a>"
        f"<form method=post action={prefix}/members/{key}/remove><button>Remove</button></form></article>"
        for key, name in PEOPLE.items()
    )


def install(site, listing=table):
    site.pages["/"] = listing(site.prefix)
    for key, name in PEOPLE.items():
        site.answers[f"/members/{key}/edit"] = redirect(f"{site.prefix}/members/{key}")
        site.pages[f"/members/{key}"] = f"<h1>{name}</h1>"
        site.pages[f"/members/{key}/edit"] = (
            f"<h1>Edit {name}</h1><form method=post action={site.prefix}/members/{key}/edit>"
            f"<input type=hidden name=login value={key}><label>City <input name=city></label>"
            "<label>Note <input name=note></label><button>Save</button></form>"
        )


def save_button(label, id="save"):
    return f"<form method=post action=/members><button id={id} name=save>{label}</button></form>"


def test_the_lock_is_the_same_on_any_host_port_or_base_path_and_after_any_run(office, other_site):
    install(office)
    install(other_site)
    office.learn(None, *EDIT, params=PARAMS)
    learned = office.lock.read_text()
    elsewhere = {"base": other_site.base.replace("127.0.0.1", "localhost")}

    result = office.run(params={**elsewhere, "member": "Grace Okafor", "city": "Porto"}, guard="always")
    assert (outcome(result), result.recoveries, other_site.paths) == (DONE, 0, ["/members/grace/edit"])
    assert office.lock.read_text() == learned

    office.lock.unlink()
    assert outcome(office.run(params=PARAMS | elsewhere)) == DONE
    assert office.lock.read_text() == learned


@pytest.mark.parametrize("listing", [table, cards])
def test_the_lock_holds_no_typed_values_and_no_other_rows_text(office, listing):
    install(office, listing)
    office.learn(None, *EDIT, params=PARAMS)
    lock = office.lock.read_text().casefold()
    assert [word for word in ("lisbon", "tuesday", "quinn", "grace", "okafor", "linus", "berg") if word in lock] == []


def test_editing_a_step_drops_that_step_alone_even_beside_its_twin(office):
    office.pages["/"] = "<form method=post action=/first><button name=a>Next</button></form>"
    office.answers["/first"] = redirect("/two")
    office.pages["/two"] = "<h1>Two</h1><form method=post action=/second><button name=b>Next</button></form>"
    office.learn(None, click("Next"), click("Next"))
    before = json.loads(office.lock.read_text())["steps"]

    office.task(click("Next", expect={"text": "Two"}), click("Next"))
    assert (outcome(office.run(guard="always")), office.paths) == (DONE, ["/first", "/second"])
    after = json.loads(office.lock.read_text())["steps"]
    assert len(after) == 2 and next(iter(after)) not in before
    assert list(after.values())[1] == list(before.values())[1]


def test_a_repair_is_saved_listed_and_can_be_undone(office):
    office.learn(save_button("Save"), click("Save"))
    original = office.lock.read_text()

    repaired = office.run(save_button("Save changes"))
    assert (outcome(repaired), repaired.recoveries) == (DONE, 1)
    [undo] = list_repairs(office.file)
    assert (undo.step, undo.before, undo.after) == (1, 'button "Save"', 'button "Save changes"')
    assert office.run().recoveries == 0

    assert undo_repair(office.file) == undo
    assert office.lock.read_text() == original
    with pytest.raises(anchor.AnchorError, match="no repair to undo"):
        undo_repair(office.file)


def test_a_repair_is_not_saved_when_frozen_when_healing_is_off_or_when_the_run_fails(office):
    office.learn(save_button("Save"), click("Save"), step("expect", expect={"text": "Saved"}))
    original = office.lock.read_text()

    assert (office.run(save_button("Save changes"), heal=False).code, office.writes) == ("target_not_found", [])
    assert outcome(office.run(frozen=True)) == DONE
    office.pages["/done"] = "<h1>Members</h1>"
    assert office.run(timeout=1).code == "verify_failed"
    assert office.lock.read_text() == original


def test_a_lock_of_format_1_still_guards_and_gains_the_rest_on_its_next_run(office):
    save = (
        "fetch('/members', {method: 'POST', headers: {'Next-Action': 'f0e1d2'}, body: JSON.stringify({name: typed()})})"
    )
    page = f'<label>Name <input id=name></label><button onclick="{save}">Save</button>'
    office.learn(page, fill("Name", "Ada Quinn"), click("Save"))
    steps = json.loads(office.lock.read_text())["steps"]
    for entry in steps.values():
        del entry["place"]
        for write in entry.get("writes", ()):
            del write["answer"]["marks"], write["fields"]["(header) next-action"]
    office.lock.write_text(json.dumps({"format": 1, "steps": steps}))
    assert office.run(page.replace("/members", "/bans"), guard="always", heal=False).code == "write_blocked"
    assert office.run(page, guard="always")
    assert [
        word
        for word in ('"format": 2', "(header) next-action", "marks", "place")
        if word not in office.lock.read_text()
    ] == []
