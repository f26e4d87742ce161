"""SortableJS and HTML5 Sortable use the browser's drag and drop. Dragula and jQuery UI follow the pointer."""

import pytest

import anchor
from anchor.automation.file import step_to_dict

LIBRARIES = [
    "sortable",
    "dragula",
    *(pytest.param(each, marks=pytest.mark.slow) for each in ("html5sortable", "jquery-ui")),
]


def drag(card, onto):
    return "drag", card, onto


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_card_takes_the_place_of_another_and_goes_to_other_columns(run, site, library):
    steps = drag("Sweep the yard", "Sort the post"), drag("Mend the net", "Done"), drag("Sort the post", "Under way")
    result = run(f"board.html?library={library}", *steps, drag("Wash the van", "Under way"))
    assert result.status == "done", result.error
    assert [tuple(each.values()) for each in site.saved] == [("501", "open 3"), ("502", "closed 1"), ("503", "busy 2")]


@pytest.mark.parametrize("library", LIBRARIES[1:])
def test_a_card_that_the_column_does_not_take_is_not_done(run, site, library):
    result = run(f"board.html?library={library}&locked=closed", drag("Mend the net", "Done"), timeout=1)
    assert (result.status, site.saved) == ("failed", []) and "stayed where it was" in result.error


def test_a_drag_heals_its_column_and_is_guarded(run, site, tmp_path):
    def move(card, change="", **options):
        site.saved.clear()
        return run(f"board.html?library=sortable{change}", drag("{card}", "Done"), params={"card": card}, **options)

    assert move("Mend the net").status == "done"
    healed = move("Wash the van", "&title=Behind+us")
    assert (site.saved, [each.after for each in healed.repairs]) == (
        [{"card_id": "504", "to": "closed 1"}],
        ['"Behind us"'],
    )
    stuck = move("Sort the post", "&title=Behind+us&stuck=501", heal=False)
    assert (stuck.code, stuck.repairs, site.saved) == ("write_blocked", (), [])
    assert not any(card in (tmp_path / "task.lock.json").read_text() for card in ("Mend", "Wash", "Sort", "Sweep"))


@pytest.mark.parametrize("library", ["sortable", pytest.param("dragula", marks=pytest.mark.slow)])
def test_drags_are_recorded_and_replayed(site, page, tmp_path, library):
    def perform(page):
        page.wait_for_load_state()
        for card, onto in (("Sweep the yard", "[data-id='503']"), ("Mend the net", "#closed .cards")):
            box = page.locator(onto).bounding_box()
            page.get_by_text(card).hover()
            page.mouse.down()
            page.mouse.move(box["x"] + 50, box["y"] + box["height"] * 0.6)
            for down in (0.7, 0.75, 0.8, 0.9):
                page.mouse.move(box["x"] + 50, box["y"] + box["height"] * down)
            with page.expect_response("**/moves"):
                page.mouse.up()

    out = tmp_path / "moves.toml"
    draft = anchor.record(f"{site.url}/board.html?library={library}", out, page=page, perform=perform)
    steps = [tuple(step_to_dict(step).values()) for step in draft.automation.steps]
    assert (steps, draft.notes) == ([drag("Sweep the yard", "Sort the post"), drag("Mend the net", "Done")], ())
    recorded, site.saved[:] = list(site.saved), []
    assert (anchor.run(out, page=page).error, site.saved) == (None, recorded)
