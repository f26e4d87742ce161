"""A first run among buttons of one name goes by the part of the page that was filled in, or stops."""

import pytest

from tests.engine.office import DONE, NAME, click, fill, outcome


def part(title, tag="section", heading="h2", holds=""):
    add = f"<button type=button onclick=\"send('/{title.lower()}', {{name: typed()}})\">Add</button>"
    return f"<{tag}><{heading}>{title}</{heading}>{holds}{add}</{tag.split()[0]}>"


@pytest.mark.parametrize(
    "page",
    [
        NAME + part("Guests") + part("Members"),
        part("Guests") + NAME + part("Members", heading="h3"),
        part("Guests", "div class=wide") + part("Members", "div class=narrow") + NAME,
        NAME + part("Guests", "fieldset", "legend") + part("Members", "fieldset", "legend"),
        NAME + part("Guests", heading="h1") + part("Members", heading="h1"),
        NAME + part("Guests", "div", "h3") + part("Members", "div class=other", "h4"),
    ],
    ids=["sections", "between", "cards", "fieldsets", "titles", "unlike cards"],
)
def test_a_field_outside_both_parts_belongs_to_neither(office, page):
    office.task(fill("Name", "Ada"), click("Add"))
    assert (outcome(office.run(page)), office.writes) == (("failed", "ambiguous_target"), [])


@pytest.mark.parametrize(
    "members",
    [
        part("Members", holds=NAME),
        part("Members", "div class=card", holds=NAME),
        part("Members", holds=NAME).replace("<h2>Members</h2>", "<header><h2>Members</h2></header>"),
        part("Members", holds=NAME).replace("<h2>Members</h2>", "<div class=title><h2>Members</h2></div>"),
    ],
    ids=["section", "card", "header", "wrapped heading"],
)
def test_a_field_inside_one_part_picks_that_parts_button(office, members):
    office.task(fill("Name", "Ada"), click("Add"))
    assert (outcome(office.run(part("Guests") + members)), office.paths) == (DONE, ["/members"])
