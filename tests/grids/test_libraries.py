"""Grids and lists as real libraries draw them."""

import pytest

from tests.grids.server import stock

WITH_GROUPS = ("ag", "rdg", "mui", "tabulator", "antd", "vaadin")
GRIDS = (*WITH_GROUPS, "datatables", "slick", "prime")
REORDER = {"action": "click", "target": "Reorder", "within": "{part}"}


def kits(names, *, quick=()):
    return pytest.mark.parametrize(
        "kit", [pytest.param(n, marks=() if n in quick else pytest.mark.slow) for n in names]
    )


def ordered(rows):
    return [list(row.items()) for row in rows] if isinstance(rows, list) else rows


@kits(GRIDS, quick=("rdg",))
def test_rows_and_columns_that_are_not_drawn_are_read_in_order(depot, read, kit):
    depot.draw(kit, stock(45, 13))
    assert ordered(read("table")) == ordered(depot.rows)


@kits(("ag", "rdg", "tabulator", "antd", "vaadin", "slick", "prime"), quick=("ag",))
def test_a_pinned_column_is_read_with_its_row(depot, read, kit):
    depot.draw(kit, stock(30, 10), pinned=True)
    assert ordered(read("table")) == ordered(depot.rows)


@kits(WITH_GROUPS, quick=("tabulator",))
def test_columns_of_one_name_are_told_apart_by_their_groups(depot, read, kit):
    weeks = [f"Week {number}" for number in range(1, 13)]
    titles = {"Week 1": "Sold", "Week 12": "Sold"}
    depot.draw(kit, stock(3, 13), groups={"Spring": weeks[:6], "Autumn": weeks[6:]}, titles=titles)
    keys = ["Part", "Spring Sold", *weeks[1:-1], "Autumn Sold"]
    wanted = [list(zip(keys, row.values(), strict=True)) for row in depot.rows]
    assert [ordered(read("table")) for _ in ("first run", "replay")] == [wanted, wanted]


@kits(("ag", "mui", "antd", "datatables", "prime"))
def test_each_page_of_a_grid_is_scrolled(depot, read, kit):
    depot.draw(kit, stock(70), paged=30)
    assert read("table") == depot.rows


@kits(GRIDS, quick=("ag",))
def test_a_button_in_a_far_column_is_pressed_in_the_right_row(depot, run, kit):
    depot.draw(kit, stock(60, 14), action=True)
    errors = [run(REORDER, params={"part": part}).error for part in ("Part 2", "Part 47")]
    assert (errors, depot.saved) == ([None, None], [{"part": "Part 2"}, {"part": "Part 47"}])


@kits(("ag", "rdg", "mui", "antd"))
def test_one_run_goes_from_row_to_row_of_a_wide_grid(depot, run, kit):
    depot.draw(kit, stock(60, 14), action=True, pinned=kit == "rdg")
    parts = ("Part 40", "Part 41", "Part 4")
    result = run(*({**REORDER, "within": part} for part in parts))
    assert (result.error, depot.saved) == (None, [{"part": part} for part in parts])


@kits(("ag", "rdg"))
def test_no_button_is_pressed_for_a_row_that_the_grid_lacks(depot, run, kit):
    depot.draw(kit, stock(20, 10), action=True)
    assert (run(REORDER, params={"part": "Part 21"}).code, depot.saved) == ("target_not_found", [])


@kits(("ag", "rdg"))
def test_a_name_in_another_column_does_not_stand_for_the_row(depot, run, kit):
    """Part 2 lists Part 50 as its spare, in a column that is drawn while the column of names is not."""
    rows = stock(60, 14)
    depot.draw(kit, rows, action=True)
    assert run(REORDER, params={"part": "Part 1"}).error is None
    rows[1]["Week 13"] = "Part 50"
    depot.draw(kit, rows, action=True)
    assert (run(REORDER, params={"part": "Part 50"}).error, depot.saved[1:]) == (None, [{"part": "Part 50"}])


@kits(("ag", "mui", "rdg"))
def test_one_cell_is_read_far_down_and_far_across(depot, read, kit):
    depot.draw(kit, stock(60, 14), pinned=kit == "ag")
    assert read("text", "Week 13", within="Part 50") == "4913"


@pytest.mark.slow
def test_a_grid_that_fetches_its_rows_is_not_read_while_they_are_blank(depot, read):
    depot.delay = 0.5
    depot.draw("ag", stock(70), remote=True)
    assert read("table") == depot.rows


@kits(("window", "virtuoso", "endless"), quick=("window",))
def test_a_list_of_cards_is_read_to_its_end_however_slowly_it_loads(depot, read, kit):
    depot.delay = 0.3
    depot.draw("lists", stock(50), list=kit, pause=2000)
    assert read("list") == [f"{row['Part']} {row['Week 1']}" for row in depot.rows]


@pytest.mark.slow
def test_a_table_that_scrolls_with_the_page_is_read(depot, read):
    depot.draw("lists", stock(150), list="table")
    assert read("table") == depot.rows


@kits(("ag", "slick"))
def test_a_field_in_a_far_column_is_filled_by_its_header(depot, run, kit):
    depot.draw(kit, stock(60, 14), action="field")
    steps = (
        {"action": "fill", "target": "Action", "within": "Part 33", "value": "5"},
        {"action": "press", "value": "Tab"},
    )
    assert (run(*steps).error, depot.saved) == (None, [{"part": "Part 33"}])


@kits(("ag", "mui"))
def test_a_button_is_pressed_far_down_and_across_on_a_later_page(depot, run, kit):
    depot.draw(kit, stock(70, 14), action=True, paged=30)
    assert (run(REORDER, params={"part": "Part 58"}).error, depot.saved) == (None, [{"part": "Part 58"}])


@kits(("ag", "rdg"))
def test_a_row_is_found_by_a_far_column_and_read_in_a_near_one(depot, read, kit):
    depot.draw(kit, stock(40, 16))
    assert read("text", "Part", within="3415") == "Part 35"


@kits(("ag", "mui", "antd", "vaadin"))
def test_a_selector_picks_a_grid_by_the_box_around_it(depot, read, kit):
    depot.draw(kit, stock(30, 3))
    assert read("table", None, selector="#root") == depot.rows
