"""A search leaves one record on the page, so nothing beside it shows what is its own."""

import pytest

from tests.engine.office import BLOCKED, DONE, click, outcome, step

REMOVE = click("Remove", within="{name}")


def remove(number):
    return f"<button onclick=\"send('/members/{number}/remove', {{}})\">Remove</button>"


def table(name, number):
    return f"<table><tr><td><a href=/members/{number}>{name}</a><td>{remove(number)}<tr><td colspan=2></table>"


def test_a_spacer_row_does_not_make_a_word_of_the_address_look_like_a_key(office):
    result = office.learn(table("Ada", 31), REMOVE, params={"name": "Ada"})
    assert outcome(result) == DONE and '"members"' in office.lock.read_text()


@pytest.mark.parametrize(("sent", "ending"), [(47, DONE), (52, BLOCKED)])
def test_a_lone_card_is_the_chosen_record(office, sent, ending):
    office.learn(table("Ada", 31), REMOVE, params={"name": "Ada"})
    card = "<div><a href=/members/47><h3>Grace</h3></a><p>" + remove("' + chosen + '") + "</div>"
    result = office.run(f"<script>chosen = {sent}</script><main>{card}</main>", {"name": "Grace"}, timeout=1)
    assert (outcome(result), office.paths) == (ending, ["/members/47/remove"] * (ending == DONE))


def test_an_icon_that_is_covered_does_not_hide_why_a_step_has_stopped(office):
    office.learn(table("Ada", 31), REMOVE, params={"name": "Ada"})
    icon = "<button style='position: fixed; top: 0; left: 0'><svg width=9 height=9></svg></button>"
    bar = "<header style='position: fixed; top: 0; left: 0; width: 100%; height: 40px'><a href=/done>Home</a></header>"
    result = office.run(f"{icon}{bar}<p style='margin-top: 60px'>Nobody</p>", {"name": "Grace"}, timeout=1)
    assert outcome(result) == ("failed", "target_not_found")


@pytest.mark.parametrize(("authors", "paths"), [(("Bo", "Grace"), ["/members/47/remove"]), (("Bo", "Cy"), [])])
def test_rows_that_take_turns_with_their_texts_are_records(office, authors, paths):
    office.learn(table("Ada", 31), REMOVE, params={"name": "Ada"})
    notes = "".join(
        f"<div class=head><div>{name}</div><div>{remove(46 + at)}</div></div><pre>A note</pre>"
        for at, name in enumerate(authors)
    )
    office.run(f"<main>{notes}<p>Ask Grace</p></main>", {"name": "Grace"}, timeout=1)
    assert office.paths == paths


@pytest.mark.parametrize(("first_row", "phone"), [("Name<td>Room<td>Phone", "4102"), ("Bo<td>12<td>Phone", None)])
def test_a_first_row_of_plain_cells_names_the_columns_unless_it_is_data(office, first_row, phone):
    office.task(step("extract", "Phone", within="Ada", output="phone"))
    result = office.run(f"<table><tr><td>{first_row}<tr><td>Ada<td>7<td>4102</table>", timeout=1)
    assert result.outputs.get("phone") == phone
