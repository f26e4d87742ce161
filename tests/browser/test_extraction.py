import pytest

ORDERS = {"action": "extract", "target": "Orders", "read": "table", "output": "orders"}
TOTAL = {"action": "extract", "target": "Total", "output": "total"}


def orders(count, **more):
    return [{"Order": f"Order {index + 1}", "Total": str(index % 3), **more} for index in range(count)]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def test_texts_cells_and_attributes_are_read_and_can_be_typed(run, site):
    result = run(
        "receipt.html",
        TOTAL,
        {"action": "extract", "target": "Reference", "output": "reference"},
        {"action": "extract", "target": "Price", "within": "Cap", "output": "price"},
        {"action": "extract", "target": "Terms", "attribute": "href", "output": "link"},
        ("fill", "Memo", "{reference} {total}"),
        {"action": "extract", "target": "Memo", "output": "memo"},
        ("click", "Save"),
    )
    assert result.error is None
    wanted = {"total": "12.50", "reference": "A-17", "price": "6.00", "link": "/terms.pdf", "memo": "A-17 12.50"}
    assert (result.outputs, site.saved) == (wanted, [{"memo": "A-17 12.50"}])


@pytest.mark.slow
def test_a_column_heading_is_not_the_label_of_the_next_heading(run):
    result = run("receipt.html", {"action": "extract", "target": "Price"})
    assert (result.status, result.outputs) == ("failed", {})


def test_a_table_needs_no_target_and_a_list_keeps_its_repeats(run):
    tags = {"action": "extract", "target": "Tags", "read": "list"}
    result = run("orders.html", {"action": "extract", "read": "table"}, tags)
    assert (result.error, result.outputs) == (None, {"table": orders(7), "Tags": ["new", "=1+1", "new"]})


def test_a_reworded_label_is_healed_once(run, site):
    run("receipt.html", TOTAL)
    site.swap["receipt.html"] = "receipt_reworded.html"
    healed, again = run("receipt.html", TOTAL), run("receipt.html", TOTAL)
    assert (healed.outputs, len(healed.repairs)) == ({"total": "25.00"}, 1)
    assert (again.outputs, len(again.repairs)) == ({"total": "25.00"}, 0)


def test_another_figure_is_not_read_for_one_that_is_gone(run, site):
    assert run("receipt.html", TOTAL).error is None
    site.swap["receipt.html"] = "receipt_without_total.html"
    result = run("receipt.html", TOTAL)
    assert (result.status, result.outputs) == ("failed", {})


@pytest.mark.parametrize("design", ["more", "pages", "renamed", slow("folded")])
def test_every_row_is_read_after_a_redesign(run, page, design):
    assert run("orders.html", ORDERS).outputs == {"orders": orders(7)}
    page.add_init_script(f"window.design = {design!r}")
    result = run("orders.html", ORDERS)
    assert (result.error, result.outputs) == (None, {"orders": orders(7)})


@pytest.mark.parametrize("design", ["cut", slow("broken"), slow("narrower")])
def test_part_of_a_table_is_a_failure(run, page, design):
    assert run("orders.html", ORDERS).error is None
    page.add_init_script(f"window.design = {design!r}")
    result = run("orders.html", ORDERS)
    assert (result.code, result.outputs) == ("extract_failed", {})


@pytest.mark.parametrize(("address", "count"), [("tabulator.html", 130), slow("tabulator.html?paged", 50)])
def test_a_virtualised_or_paginated_grid_is_read_to_its_end(run, address, count):
    result = run(address, ORDERS)
    assert (result.error, result.outputs) == (None, {"orders": orders(count, Action="Ship")})
