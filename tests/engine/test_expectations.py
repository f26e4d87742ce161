"""Each postcondition, on a page where it holds and with a near miss."""

import pytest

from anchor import Expect, Step
from anchor.browser.driver import complete
from anchor.browser.tab import Tab
from anchor.engine.expectations import unmet
from tests.engine.office import DONE, click, fill, outcome, step

PAGE = """
<h1>Orders</h1><p>Order 120 was saved</p><p hidden>Secret plan</p>
<label>Price <input value="1,234.50"></label><label>Note <textarea>Typed words</textarea></label>
<label><input type=checkbox checked> Gift</label><label><input type=checkbox> Express</label>
<label>Size <select><option>Small<option selected>Large</select></label>
<button>Print</button><button hidden>Refund</button>
<table><thead><tr><th>Customer<th>State<th></thead>
<tr><td>Ada Quinn<td>Paid<td><button>Edit</button>
<tr><td>Ada Quinn Jr<td>Unpaid<td><button>Edit</button></table>
<iframe srcdoc="<p>Inside the frame</p>"></iframe>
"""
HOLDS_AND_FAILS = [
    ({"text": "Order 120"}, {"text": "Order 12"}),
    ({"text": "inside the frame"}, {"text": "Secret plan"}),
    ({"text": "Paid", "within": "Ada Quinn"}, {"text": "Paid", "within": "Ada Quinn Jr"}),
    ({"text": "Orders"}, {"text": "Typed words"}),
    ({"no_text": "Secret plan"}, {"no_text": "was saved"}),
    ({"no_text": "Unpaid", "within": "Ada Quinn"}, {"no_text": "Unpaid", "within": "Ada Quinn Jr"}),
    ({"visible": "Print"}, {"visible": "Refund"}),
    ({"visible": "Print button"}, {"visible": "Print all"}),
    ({"absent": "Refund"}, {"absent": "Print"}),
    ({"absent": "Edit", "within": "Grace Okafor"}, {"absent": "Edit"}),
    ({"target": "Price", "value": "1234.5"}, {"target": "Price", "value": "1234"}),
    ({"target": "Size", "value": "Large"}, {"target": "Size", "value": "Small"}),
    ({"target": "Gift", "checked": True}, {"target": "Express", "checked": True}),
    ({"target": "Express", "checked": False}, {"target": "Missing", "checked": False}),
    ({"role": "row", "count": 2}, {"role": "row", "count": 3}),
    ({"target": "Edit", "count": 2}, {"target": "Edit", "count": 1}),
    ({"selector": "button", "count": 3}, {"selector": "button", "count": 4}),
    ({"row": "Ada Quinn", "column": "State", "cell": "Paid"}, {"row": "Ada", "column": "State", "cell": "Paid"}),
    ({"row": 2, "column": "State", "cell": "Unpaid"}, {"row": 2, "column": "State", "cell": "Paid"}),
    ({"url": "/orders/120"}, {"url": "/orders/12"}),
    ({"url": "state=not paid"}, {"url": "paid=no"}),
    ({"url": "/orders", "text": "Orders"}, {"url": "/orders", "text": "Invoices"}),
]


@pytest.fixture
def tab(office):
    office.pages["/orders/120"] = PAGE
    office.page.goto(f"{office.base}/orders/120?state=not+paid&unpaid=no")
    tab = Tab(office.page, timeout=10)
    yield tab
    complete(tab.close())


def test_each_postcondition_tells_what_holds_from_a_near_miss(tab):
    def problem(keys):
        return complete(unmet(tab, [Expect(**keys)], Step(action="expect")))

    assert [(holds, problem(holds)) for holds, _ in HOLDS_AND_FAILS if problem(holds)] == []
    assert [fails for _, fails in HOLDS_AND_FAILS if not problem(fails)] == []


def test_a_failed_postcondition_says_what_was_seen_and_is_never_healed(office):
    office.learn("<button onclick=\"say('Order saved')\">Save</button>", click("Save", expect={"text": "Order saved"}))
    result = office.run("<button onclick=\"say('Order stored')\">Save</button>", timeout=1)
    assert (outcome(result), result.recoveries) == (("failed", "verify_failed"), 0)
    assert "Order saved" in result.error and "Order stored" in result.error


def test_an_alert_counts_as_shown_text_at_word_boundaries(office):
    office.task(click("Save", expect={"text": "Order {number}"}))
    page = "<button onclick=\"alert('Order 120')\">Save</button>"
    assert outcome(office.run(page, {"number": 120})) == DONE
    assert office.run(page, {"number": 12}, timeout=1).code == "verify_failed"


def test_nothing_is_absent_from_a_page_that_is_still_loading(office):
    office.task(step("expect", expect={"no_text": "Ada Quinn"}))
    assert office.run("<div aria-busy=true>Loading</div>", timeout=0.5).code == "verify_failed"


@pytest.mark.parametrize("text", ['O\'Neil "Bob" {name} {{x}} \\', "a[href] >> nth=0, :not(*) <b>&amp; $1 (.*"])
def test_a_parameter_with_quotes_braces_or_selector_syntax_stays_text(office, text):
    rows = "".join(
        f"<tr><td>{name.replace('&', '&amp;').replace('<', '&lt;')}<td><input aria-label=Note id=n{number}>"
        f"<td><button onclick=\"send('/notes/{number}', {{note: typed('n{number}')}})\">Save</button>"
        for number, name in enumerate(["Ada Quinn", text, "Grace Okafor"], 101)
    )
    steps = fill("Note", "{name}", within="{name}"), click("Save", within="{name}", expect={"text": "{name}"})
    office.learn(f"<table>{rows}</table>", *steps, params={"name": text})
    assert office.paths == ["/notes/102"] and office.page.input_value("#n102") == text

    assert outcome(office.run(params={"name": "Ada Quinn"}, guard="always")) == DONE
    assert office.paths == ["/notes/101"]
