"""Loops, branches, positions, patterns and one-time codes, in a browser."""

import json
from pathlib import Path

import pyotp
import pytest

import anchor
from anchor.automation.history import list_repairs, undo_repair
from tests.engine.office import BLOCKED, DONE, NAME, button, click, data, fill, outcome, step

ORDER = Path(__file__).with_name("order.html").read_text(encoding="utf-8")
GOODS = ["Saffron", "Juniper", "Paprika", "Tarragon"]


def loop(over, *steps, item="line"):
    return {"for_each": over, "as": item, "steps": list(steps)}


def order_of(goods):
    return {"lines": [{"Item": name, "Qty": len(name)} for name in goods]}


def sent(office):
    return [json.loads(write.body) for write in office.writes]


def assert_not_in_lock(office, values):
    assert [each for each in values if each.casefold() in office.lock.read_text(encoding="utf-8").casefold()] == []


@pytest.fixture
def orders(office):
    each = loop("lines", click("Add line"), fill("Item", "{line.item}", nth=-1), fill("Quantity", "{line.qty}", nth=-1))
    office.learn(ORDER.replace("Item ${n}", "Item"), each, click("Save order"), params=order_of(GOODS[:2]), format=2)
    return office


def test_a_loop_heals_once_and_is_guarded_with_more_lines_than_it_learned(orders):
    result = orders.run(ORDER.replace("Add line", "New line").replace(">Quantity", ">Qty"), order_of(GOODS))
    assert (outcome(result), result.warnings) == (DONE, ()), result.error
    assert [sent(orders)[0][f"item_{n}"] for n in (1, 2, 3, 4)] == GOODS
    assert [(each.step, each.target) for each in result.repairs] == [(1, "Add line"), (1, "Item"), (1, "Quantity")]
    assert (result.writes[0].step, result.steps[4].inside) == (2, 'item 2 of lines ("Juniper"): step 2')
    assert_not_in_lock(orders, GOODS)
    assert (undo_repair(orders.file, step=1).target, len(list_repairs(orders.file))) == ("Quantity", 2)


def test_a_write_that_has_lost_an_earlier_line_is_withheld(orders):
    careless = ORDER.replace("Item ${n}", "Item").replace("(order)];", "(order)].slice(2);")
    assert (outcome(orders.run(careless, order_of(GOODS[:2]))), orders.writes) == (BLOCKED, [])


def test_a_line_that_did_not_come_is_not_typed_over_the_one_before(orders):
    result = orders.run(ORDER.replace("Item ${n}", "Item").replace("> 99", "> 1"), order_of(GOODS[:2]))
    assert (outcome(result), result.step, orders.writes) == (("failed", "verify_failed"), 1, [])
    assert 'item 2 of lines ("Juniper"): step 2: ' in result.error


def stock(goods):
    rows = "".join(
        f"<tr><td><input type=checkbox name=ids value={700 + at}><td>{name}<td><a href=#{at}>Notes</a></tr>"
        for at, name in enumerate(goods)
    )
    script = "send('/retire', {ids: [...document.querySelectorAll(':checked')].map((box) => box.value)})"
    return f'<table><tr><th><th>Name<th></tr>{rows}</table><button onclick="{script}">Retire</button>'


def test_a_loop_chooses_as_many_rows_as_it_has_items(office):
    ticks = loop("names", step("check", "checkbox", within="{line}"))
    office.learn(stock(GOODS), ticks, click("Retire"), params={"names": GOODS[:2]}, format=2)
    result = office.run(params={"names": GOODS[1:]}, guard="always")
    assert (outcome(result), sent(office)) == (DONE, [{"ids": ["701", "702", "703"]}]), result.error
    assert_not_in_lock(office, GOODS)


def test_a_round_that_passes_over_a_field_does_not_owe_the_value_of_the_round_before(office):
    office.pages["/done"] = page = (
        "<form method=post action=/notes><label>Note <input name=note></label><button>Save</button>"
    )
    each = loop("notes", fill("Note", "{line}", if_empty="skip"), click("Save"))
    office.learn(page, each, params={"notes": ["Fragile"]}, format=2)
    result = office.run(params={"notes": ["Keep cool", ""]})
    assert (outcome(result), [write.body for write in office.writes]) == (DONE, ["note=Keep+cool", "note="]), (
        result.error
    )


def test_loops_and_branches_nest_and_what_a_loop_reads_is_a_list(office):
    office.answers["/notes"] = data({"ok": True})
    page = f"{NAME}{button('Send', '/notes')}<p>Juniper is sold out</p><dl><dt>Desk<dd>Room 12</dl>"
    sold_out = {"if": {"no_text": "{good} is sold out"}, "then": [fill("Name", "{shop.name}: {good}"), click("Send")]}
    room = step("extract", "Desk", pattern=r"(\d+)", output="room")
    office.task(loop("shops", loop("shop.goods", sold_out, item="good"), room, item="shop"), format=2)
    shops = [{"name": "North", "goods": GOODS[:3]}, {"name": "South", "goods": []}]
    result = office.run(page, {"shops": shops})
    assert (outcome(result), result.outputs) == (DONE, {"room": ["12", "12"]}), result.error
    assert sent(office) == [{"name": "North: Saffron"}, {"name": "North: Paprika"}]
    assert_not_in_lock(office, [*GOODS, "North"])


@pytest.fixture
def members(office):
    office.pages["/new"] = (
        "<form method=post action=/members><label>Phone <input name=phone></label><button>Save</button>"
    )
    office.pages["/members/41"] = office.pages["/new"].replace("/members", "/members/41")
    office.pages["/list"] = data([["Ann Lee-Smith", 40], ["Bo Lind", 41]])
    office.pages["/"] = """<a href=/new>New member</a><table id=list></table><script>
      fetch("/list").then((answer) => answer.json()).then((rows) => list.innerHTML = rows.map(([name, id]) =>
        `<tr><td>${name}<td><a href=/members/${id}>Edit</a>`).join(""))</script>"""
    branch = {"if": {"text": "{name}"}, "then": [click("Edit", within="{name}")], "else": [click("New member")]}
    office.task(branch, fill("Phone", "555-0142"), click("Save"), format=2)
    return office


def test_each_way_through_a_branch_learns_its_own_write(members):
    for name, path in [("Bo Lind", "/members/41"), ("Ann Lee", "/members")] * 2:
        result = members.run(params={"name": name}, guard="always")
        assert (outcome(result), result.repairs, members.paths) == (DONE, (), [path]), result.error
    members.pages["/new"] = members.pages["/new"].replace("/members", "/members/delete")
    assert (outcome(members.run(params={"name": "Cy Moss"})), members.writes) == (BLOCKED, [])


def test_a_list_that_failed_to_load_does_not_count_as_lacking_the_record(members):
    members.pages["/list"] = data({}, 503)
    result = members.run(params={"name": "Bo Lind"})
    assert (result.status, members.writes) == ("failed", [])
    assert result.error.startswith("step 1: verify_failed: if: /list answered HTTP 503")


def test_steps_take_a_position_a_pattern_and_a_seed(office):
    seed = "KRUGKIDROVUWG2ZAMJZG653OEBTG66BA"
    office.pages["/orders/88"] = f"<label>Name <input></label>{NAME}{button('Verify', '/codes')}"
    office.page.goto(f"{office.base}/orders/88")
    with anchor.Steps(office.page, lock=office.lock) as steps:
        assert steps.extract(read="url", pattern=r"/(\d{2})$") == "88"
        steps.fill("Name", seed, totp=True, nth=2)
        steps.click("Verify")
    code = sent(office)[0]["name"]
    assert pyotp.TOTP(seed).verify(code, valid_window=1)
    assert_not_in_lock(office, [seed, code])
    with pytest.raises(anchor.StepError, match="only 2 of them"), anchor.Steps(office.page, heal=False) as steps:
        steps.fill("Name", "Ada", nth=3)
