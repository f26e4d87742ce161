"""The tabs of the stock room, in Dash's own components."""

import dash
import stock

if dash.__version__.startswith("1."):
    import dash_core_components as dcc
    import dash_html_components as html
    import dash_table
else:
    from dash import dash_table, dcc, html

GAP = {"margin": "12px 0", "maxWidth": 360}
CARD = {"display": "inline-block", "border": "1px solid #ccc", "padding": "0 24px 12px", "marginRight": 12}
CELL = {"padding": "6px 18px", "textAlign": "left", "borderBottom": "1px solid #ddd"}


def layout():
    tabs = [dcc.Tab(label=label, value=label) for label in PAGES]
    return html.Div(
        [html.H1("Stock room"), dcc.Tabs(tabs, id="tabs", value="Products"), html.Div(id="page")],
        style={"fontFamily": "sans-serif", "maxWidth": 960, "margin": "auto"},
    )


def options(names):
    return [{"label": name, "value": name} for name in names]


def field(label, control):
    return html.Div([html.Label(label, htmlFor=control.id, style={"display": "block"}), control], style=GAP)


def product_rows():
    return stock.run("SELECT name, category, printf('%.2f', price) AS price, stock FROM product ORDER BY name")


def products():
    rows = product_rows()
    columns = [{"id": key, "name": key.title()} for key in ("name", "category", "price", "stock")]
    return [
        html.H2("All products"),
        dash_table.DataTable(id="products", columns=columns, data=rows, sort_action="native"),
        html.H2("Change a price"),
        field("Product", dcc.Dropdown(id="product", options=options(row["name"] for row in rows))),
        field("New price", dcc.Input(id="new-price", type="number")),
        html.Button("Save price", id="save-price"),
        html.P(id="price-message"),
    ]


def new_product():
    return [
        html.H2("Add to the catalogue"),
        field("Name", dcc.Input(id="name", type="text")),
        field("Category", dcc.Dropdown(id="category", options=options(stock.CATEGORIES))),
        field("Price", dcc.Input(id="price", type="number")),
        dcc.Checklist(id="handling", options=options(["Fragile"]), value=[], style=GAP),
        html.Button("Add product", id="add"),
        html.P(id="add-message"),
    ]


def orders():
    def line(order):
        button = html.Button(
            "Approve", id={"type": "approve", "order": order["id"]}, disabled=order["status"] != "Open"
        )
        status = html.Span(order["status"], id={"type": "status", "order": order["id"]})
        cells = (order["customer"], order["product"], order["quantity"], status, button)
        return html.Tr([html.Td(cell, style=CELL) for cell in cells])

    head = html.Tr([html.Th(text, style=CELL) for text in ("Customer", "Product", "Quantity", "Status", "")])
    lines = [line(order) for order in stock.run("SELECT * FROM orders")]
    return [html.H2("Customer orders"), html.Table([html.Thead(head), html.Tbody(lines)], id="orders")]


def insurance():
    choice = dcc.Dropdown(id="insured", options=options(stock.CATEGORIES), value=stock.CATEGORIES[0], clearable=False)
    return [
        field("Category", choice),
        html.H2(id="figures-title"),
        html.Div([html.H4("Units in stock"), html.Div(id="units")], style=CARD),
        html.Div([html.H4("Stock value"), html.Div(id="worth")], style=CARD),
        field("Amount to insure", dcc.Input(id="amount", type="number")),
        html.Button("Declare", id="declare"),
        html.P(id="declare-message"),
    ]


PAGES = {"Products": products, "New product": new_product, "Orders": orders, "Insurance": insurance}
