"""`extract` reads the table, list or value that was named, and all of it."""

import pytest

from tests.grids.server import stock

PARTS, RETURNS = stock(3, 2), [{"Part": "Hinge", "Week 1": "4"}, {"Part": "Latch", "Week 1": "9"}]
NAMES = [row["Part"] for row in PARTS]
slow = pytest.mark.slow


def table(rows, attributes=""):
    head = "".join(f"<th>{name}" for name in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{text}" for text in row.values()) for row in rows)
    return f"<table {attributes}><thead><tr>{head}<tbody>{body}</table>"


def cards(names, around="{}"):
    return "".join(around.format(f"<div class=card><h3>{name}</h3><p>In stock</p></div>") for name in names)


def in_stock(names):
    return [f"{name} In stock" for name in names]


@pytest.mark.parametrize("selector", ["#bins", ".bin", pytest.param("table", marks=slow)])
def test_a_selector_gives_every_record_when_each_has_a_table(depot, read, selector):
    depot.page = "<div id=bins>" + "".join(f"<div class=bin>{table([row])}</div>" for row in PARTS)
    assert read("table", None, selector=selector) == PARTS


@pytest.mark.parametrize("selector", ["#bins", "section"])
def test_a_selector_gives_the_cards_and_not_the_list_inside_one(depot, read, selector):
    depot.page = "<div id=bins>" + "".join(f"<section><h3>{n}</h3><ul><li>In<li>stock</ul></section>" for n in NAMES)
    assert read("list", selector=selector) == in_stock(NAMES)


def test_a_selector_that_picks_different_tables_is_ambiguous(depot, read):
    depot.page = table(PARTS) + table([{"Shop": "Quay", "Town": "Ness"}])
    assert read("table", None, selector="table") == "ambiguous_target"


def test_a_selector_that_has_drifted_gives_way_to_the_name(depot, read):
    depot.page = f"<h2>Stock</h2>{table(PARTS)}"
    assert read("table", selector="table:first-of-type") == PARTS
    depot.page = f"<h2>Returns</h2>{table(RETURNS)}<h2>Stock</h2>{table(PARTS)}"
    assert read("table", selector="table:first-of-type") == PARTS


@pytest.mark.parametrize(
    "page",
    [
        f"<h1>Stock</h1><aside><h3>Returns</h3>{table(RETURNS)}</aside>{table(PARTS)}",
        f"<h1>Stock</h1><div><h3>Returns</h3>{table(RETURNS)}</div>{table(PARTS)}",
        f"<div><div><h2>Stock</h2><button>Add</button></div><div>{table(PARTS)}</div></div>{table(RETURNS)}",
        pytest.param(f"<h1>Stock</h1><h2>This week</h2>{table(PARTS)}", marks=slow),
    ],
    ids=["side panel", "panel", "toolbar", "subheading"],
)
def test_a_heading_names_its_own_table(depot, read, page):
    depot.page = page
    assert read("table") == PARTS


@pytest.mark.parametrize(
    "page",
    [
        f"<div><h2>Stock</h2><p>The shelves are bare.</p></div><div><h3>Returns</h3>{table(RETURNS)}</div>",
        f"<h2>Stock</h2><p>No parts</p><h3>Returns</h3>{table(RETURNS)}",
        f"<h2>Stock</h2><p>The shelves are bare.</p><h3>Returns</h3>{table(RETURNS)}",
        f"<h1>Stock</h1><div>Sold out</div><h2>Returns</h2>{table(RETURNS)}",
        f"<section><h2>Stock</h2><img alt=Bare></section><section><h2>Returns</h2>{table(RETURNS)}</section>",
    ],
    ids=["panels", "denial", "sentence", "page heading", "sections"],
)
@slow
def test_the_next_table_is_not_read_for_one_that_is_gone(depot, read, page):
    depot.page = page.replace("Stock</h1>", f"Stock</h1>{table(PARTS)}").replace("k</h2>", f"k</h2>{table(PARTS)}")
    assert read("table") == PARTS
    depot.page = page
    assert read("table") in ("target_not_found", "extract_failed")


@pytest.mark.parametrize(
    "shelf",
    [
        cards(NAMES, "<div class=column><div>{}</div></div>"),
        f"<div class=row>{cards(NAMES[:2])}</div><div class=row>{cards(NAMES[2:])}</div>",
        pytest.param(cards(NAMES[:2]) + cards(NAMES[2:], "<div class=featured>{}</div>"), marks=slow),
        pytest.param(cards(NAMES, "<a href=/part>{}</a>"), marks=slow),
        pytest.param(f"<ul>{cards(NAMES, '<li>{}</li>')}</ul>", marks=slow),
    ],
    ids=["wrapped", "rows", "one wrapped", "links", "list"],
)
def test_cards_are_read_one_by_one_after_they_were_wrapped(depot, read, shelf):
    depot.page = f"<h1>Stock</h1><div>{cards(NAMES)}</div>"
    assert read("list") == in_stock(NAMES)
    depot.page = f"<h1>Stock</h1><div>{shelf}</div>"
    assert read("list") == in_stock(NAMES)


@pytest.mark.parametrize(
    "hiding", ["hidden", "aria-hidden=true style='position: fixed; left: 100%'", "inert style='opacity: 0'"]
)
def test_the_shown_value_is_read_and_not_that_of_a_closed_form(depot, read, hiding):
    form = f"<form {hiding}><label for=bin>Bin</label><input id=bin value=old></form>"
    depot.page = f"{form}<div><label for=bin>Bin</label><p>A-7</p></div>"
    assert read("text", "Bin") == "A-7"


def test_headers_that_span_rows_and_columns_name_their_columns(depot, read):
    head = "<tr><th rowspan=2>Part<th colspan=2>2025<th colspan=2>2026<tr><th>In<th>Lost<th>In<th>Out"
    depot.page = f"<h1>Stock</h1><table><thead>{head}<tbody><tr><td>Hinge<td>1<td>2<td>3<td>4</table>"
    assert read("table") == [{"Part": "Hinge", "2025 In": "1", "Lost": "2", "2026 In": "3", "Out": "4"}]


def test_a_button_that_a_plain_table_has_scrolled_past_is_pressed(depot, run):
    def cell(name):
        return f"<td><button onclick='fetch(`/`, {{method: `POST`, body: `\"{name}\"`}})'>{name}</button>"

    row = f"<tr><td>Hinge{cell('Count')}<td style='min-width: 4000px'>Brass{cell('Order')}"
    depot.page = f"<div style='overflow: auto'><table>{row}</table></div>"
    steps = ({"action": "click", "target": name, "within": "Hinge"} for name in ("Order", "Count"))
    assert (run(*steps).error, depot.saved) == (None, ["Order", "Count"])


GROWING = """<h1>Stock</h1><ul id=parts></ul><p id=foot></p><footer style="height: 2000px"></footer><script>
async function more(size) {
  const rows = await (await fetch(`/rows?from=${parts.children.length}&to=${parts.children.length + size}`)).json();
  parts.insertAdjacentHTML("beforeend", rows.map((row) => `<li>${row.Part}`).join(""));
  return rows.length === size;
}
"""


@pytest.mark.parametrize(
    "script",
    [
        "more(250); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 5 && more(250)",
        "more(250); foot.innerHTML = '<button>Show more</button>';"
        "foot.onclick = async () => foot.hidden = !await more(250)",
    ],
    ids=["at the very end", "show more"],
)
def test_a_long_list_that_grows_is_read_once_and_whole(depot, read, script):
    depot.rows, depot.page = stock(600), f"{GROWING}{script}</script>"
    assert read("list") == [row["Part"] for row in depot.rows]


@slow
def test_a_list_that_never_stops_saying_that_it_loads_is_a_failure(depot, read):
    depot.rows, depot.page = stock(9), f"{GROWING}more(5); foot.textContent = 'Loading more…'</script>"
    assert read("list", timeout=2) == "extract_failed"


def test_an_item_that_reads_loading_is_data_among_others(depot, read):
    depot.page = "<h1>Stock</h1><ul><li>Packing<li>Loading<li>—<li>Shipped</ul>"
    assert read("list") == ["Packing", "Loading", "—", "Shipped"]


def test_a_box_that_keeps_room_for_rows_and_never_draws_them_is_a_failure(depot, read):
    rows = "<ul style='height: 3000px'><li>Hinge<li>Latch</ul>"
    depot.page = f"<h1>Stock</h1><div style='height: 200px; overflow: auto'>{rows}</div>"
    assert read("list") == "extract_failed"


def test_a_reworded_column_keeps_its_key_on_every_later_run(depot, read):
    rows = [{"Part": "Hinge", "Unit price": "4"}]
    depot.page = f"<h1>Stock</h1>{table(rows)}"
    assert read("table") == rows
    depot.page = depot.page.replace("Unit price", "Unit Price:")
    assert [read("table"), read("table")] == [rows, rows]


def test_a_box_that_misses_a_scroll_is_scrolled_again(depot, read):
    depot.page = """<h1>Stock</h1><div id=box style="height: 200px; overflow: auto">
      <ul id=parts style="height: 600px; margin: 0; position: relative"></ul></div><script>
      let events = 0;
      const item = (n) => `<li style="position: absolute; top: ${20 * n}px; height: 20px">Part ${n + 1}`;
      const inView = (n) => 20 * n + 20 > box.scrollTop && 20 * n < box.scrollTop + 200;
      const draw = () => (parts.innerHTML = [...Array(30).keys()].filter(inView).map(item).join(""));
      box.onscroll = () => ++events !== 2 && draw();
      draw()</script>"""
    assert read("list") == [row["Part"] for row in stock(30)]
