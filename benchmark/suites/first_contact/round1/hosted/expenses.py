"""A Streamlit application in which staff claim expenses, and the office approves and pays them."""

import sqlite3
from contextlib import closing
from typing import Any

import streamlit as st
from shared import hosting

EMPLOYEES = ("Ana Lima", "Ana Lima Costa", "Ben Okafor", "Chen Wei")
WIDTHS = (4, 3, 2, 2, 2)


def sql(statement: str, *values: object) -> list[tuple[Any, ...]]:
    with closing(sqlite3.connect(hosting.DATABASE)) as connection, connection:
        return connection.execute(statement, values).fetchall()


def approve(key: int, name: str) -> None:
    sql("UPDATE claim SET status = 'Approved' WHERE id = ?", key)
    st.session_state["notice"] = f"Approved: {name}"


def claims() -> None:
    notice = st.empty()
    if "notice" in st.session_state:
        notice.success(st.session_state.pop("notice"))
    for column, heading in zip(st.columns(WIDTHS), ("Description", "Employee", "Amount", "Status"), strict=False):
        column.markdown(f"**{heading}**")
    for key, name, employee, amount, status in sql("SELECT id, name, employee, amount, status FROM claim"):
        *cells, action = st.columns(WIDTHS)
        for cell, value in zip(cells, (name, employee, amount, status), strict=True):
            cell.write(str(value))
        if status == "Pending":
            action.button("Approve", key=f"approve-{key}", on_click=approve, args=(key, name))


def new_claim() -> None:
    with st.form("new", clear_on_submit=True):
        name = st.text_input("Description")
        employee = st.selectbox("Employee", EMPLOYEES)
        amount = st.number_input("Amount", min_value=0, step=1)
        receipt = st.checkbox("I have the receipt")
        submitted = st.form_submit_button("Submit claim")
    if submitted and not (name and amount):
        st.error("A claim needs a description and an amount.")
    elif submitted:
        sql("INSERT INTO claim VALUES (NULL, ?, ?, ?, ?, 'Pending')", name, employee, amount, receipt)
        st.success(f"Submitted: {name}")


def edit_claim() -> None:
    names = dict(sql("SELECT id, name FROM claim"))
    key = st.selectbox("Claim", list(names), format_func=names.get)
    [(name, employee, amount)] = sql("SELECT name, employee, amount FROM claim WHERE id = ?", key)
    with st.form(f"edit-{key}"):
        st.caption(f"Claimed by {employee}")
        name = st.text_input("Description", name, key=f"name-{key}")
        amount = st.number_input("Amount", min_value=0, value=amount, step=1, key=f"amount-{key}")
        submitted = st.form_submit_button("Save changes")
    if submitted:
        sql("UPDATE claim SET name = ?, amount = ? WHERE id = ?", name, amount, key)
        st.success(f"Saved: {name}")


def payouts() -> None:
    employee = st.selectbox("Employee", EMPLOYEES)
    totals = dict(sql("SELECT status, SUM(amount) FROM claim WHERE employee = ? GROUP BY status", employee))
    for column, status in zip(st.columns(2), ("Pending", "Approved"), strict=True):
        column.metric(f"{status} total", totals.get(status, 0))
    with st.form("payout", clear_on_submit=True):
        st.caption(f"Payout to {employee}")
        amount = st.number_input("Amount to pay", min_value=0, step=1)
        submitted = st.form_submit_button("Record payout")
    if submitted:
        sql("INSERT INTO payout VALUES (NULL, ?, ?)", employee, amount)
        st.success(f"Paid {amount} to {employee}")


PAGES = {"Claims": claims, "New claim": new_claim, "Edit claim": edit_claim, "Payouts": payouts}

st.set_page_config(page_title="Expenses", layout="wide")
page = st.sidebar.radio("Go to", list(PAGES))
st.title(page)
PAGES[page]()
