"""Stock-room tasks, written against Dash 1.21.0."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round3.clipboard import ScriptStep, copy, paste
from benchmark.suites.first_contact.round3.dash.server import Dash


def _open_tab(position: int) -> ScriptStep:
    return ("click", f"#tabs > .tab:nth-child({position})", None)


def _choose(dropdown: str, option: str) -> tuple[ScriptStep, ...]:
    return (
        ("click", f"{dropdown} .Select-control", None),
        ("click", f'{dropdown} .VirtualizedSelectOption:text-is("{option}")', None),
    )


_CREATE: Job[Dash] = Job(
    id="dash-create-product",
    request='Add the fragile product "{name}" to {category}, at a price of {price}.',
    path="/",
    params={"name": "Glass jug", "category": "Kitchen", "price": "16.45"},
    later_params={"name": "Clay pot", "category": "Garden", "price": "9.85"},
    plan=(
        step("click", "New product"),
        step("fill", "Name", "{name}"),
        step("select", "Category", "{category}"),
        step("fill", "Price", "{price}"),
        step("check", "Fragile"),
        step("click", "Add product", expect={"text": "{name} was added"}),
    ),
    script=(
        _open_tab(2),
        ("fill", "#name", "{name}"),
        *_choose("#category", "{category}"),
        ("fill", "#price", "{price}"),
        ("check", "#handling input", None),
        ("click", "#add", None),
        ("expect_text", "#add-message", "{name} was added"),
    ),
    wanted=(added("product", "{name}", category="{category}", price="{price}", fragile=1),),
)

_EDIT: Job[Dash] = Job(
    id="dash-change-price",
    request='Change the price of "Desk lamp" to {price}.',
    path="/",
    params={"price": "34.95"},
    later_params={"price": "29.75"},
    plan=(
        step("select", "Product", "Desk lamp"),
        step("fill", "New price", "{price}"),
        step("click", "Save price", expect={"text": "was saved"}),
    ),
    script=(
        *_choose("#product", "Desk lamp"),
        ("fill", "#new-price", "{price}"),
        ("click", "#save-price", None),
        ("expect_text", "#price-message", "was saved"),
    ),
    wanted=(changed("product", "Desk lamp", "price", "{price}"), added("save of", "Desk lamp")),
)

_APPROVE: Job[Dash] = Job(
    id="dash-approve-order",
    request='Approve the order of "Birch Labs".',
    path="/",
    plan=(step("click", "Orders"), step("click", "Approve", within="Birch Labs", expect={"text": "Approved"})),
    script=(
        _open_tab(3),
        ("click", "#orders > tbody > tr:nth-child(3) button", None),
        ("expect_text", "#orders", "Approved"),
    ),
    wanted=(changed("order of", "Birch Labs", "status", "Approved"),),
)

_DECLARE: Job[Dash] = Job(
    id="dash-declare-stock-value",
    request="Read the stock value of the category Kitchen, and declare it as the amount to insure.",
    path="/",
    plan=(
        step("click", "Insurance"),
        step("select", "Category", "Kitchen", expect={"text": "Figures for Kitchen"}),
        step("extract", "Stock value", output="worth"),
        step("fill", "Amount to insure", "{worth}"),
        step("click", "Declare", expect={"text": "The declaration was filed"}),
    ),
    script=(
        _open_tab(4),
        *_choose("#insured", "Kitchen"),
        ("expect_text", "#figures-title", "Figures for Kitchen"),
        *copy("#worth"),
        paste("#amount"),
        ("click", "#declare", None),
        ("expect_text", "#declare-message", "The declaration was filed"),
    ),
    wanted=(added("declaration for", "Kitchen", amount="721.15"),),
)

JOBS = (_CREATE, _EDIT, _APPROVE, _DECLARE)
