"""A search leaves one record on the page, so nothing beside it shows what is its own."""

import pytest

from tests.engine.office import BLOCKED, DONE, click, outcome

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
