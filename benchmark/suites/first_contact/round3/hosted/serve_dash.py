"""Serves a small stock room in Dash."""

import dash
import stock
import stock_pages
from dash.dependencies import MATCH, Input, Output, State
from shared import hosting

hosting.end_with_parent()
app = dash.Dash(__name__, title="Stock room", suppress_callback_exceptions=True, compress=False)
app.layout = stock_pages.layout


@app.callback(Output("page", "children"), Input("tabs", "value"))
def show_tab(tab):
    return stock_pages.PAGES[tab]()


@app.callback(
    Output("price-message", "children"),
    Output("products", "data"),
    Input("save-price", "n_clicks"),
    State("product", "value"),
    State("new-price", "value"),
    prevent_initial_call=True,
)
def save_price(clicks, name, price):
    if not name or price is None:
        return "Choose a product and enter a price.", dash.no_update
    stock.run("UPDATE product SET price = ? WHERE name = ?", price, name)
    stock.note_save(name)
    return f"The price of {name} was saved.", stock_pages.product_rows()


@app.callback(
    Output("add-message", "children"),
    Input("add", "n_clicks"),
    *(State(control, "value") for control in ("name", "category", "price", "handling")),
    prevent_initial_call=True,
)
def add_product(clicks, name, category, price, handling):
    if not name or not category or price is None:
        return "Enter a name, a category and a price."
    sql = "INSERT INTO product (name, category, price, stock, fragile) VALUES (?, ?, ?, 0, ?)"
    stock.run(sql, name, category, price, "Fragile" in handling)
    return f"{name} was added."


@app.callback(
    Output({"type": "status", "order": MATCH}, "children"),
    Output({"type": "approve", "order": MATCH}, "disabled"),
    Input({"type": "approve", "order": MATCH}, "n_clicks"),
    State({"type": "approve", "order": MATCH}, "id"),
    prevent_initial_call=True,
)
def approve(clicks, button):
    stock.run("UPDATE orders SET status = 'Approved' WHERE id = ?", button["order"])
    return "Approved", True


@app.callback(*(Output(place, "children") for place in ("figures-title", "units", "worth")), Input("insured", "value"))
def show_figures(category):
    sql = "SELECT total(stock) AS units, total(stock * price) AS worth FROM product WHERE category = ?"
    [sums] = stock.run(sql, category)
    return f"Figures for {category}", f"{sums['units']:.0f}", f"{sums['worth']:.2f}"


@app.callback(
    Output("declare-message", "children"),
    Input("declare", "n_clicks"),
    State("insured", "value"),
    State("amount", "value"),
    prevent_initial_call=True,
)
def declare(clicks, category, amount):
    if amount is None:
        return "Enter an amount."
    stock.run("INSERT INTO declaration (category, amount) VALUES (?, ?)", category, amount)
    return "The declaration was filed."


stock.seed()
hosting.serve(app.server)
