"""The pages of the bicycle workshop, in NiceGUI."""

import sqlite3

import bike_store as store
from nicegui import ui


def header() -> None:
    with ui.header().classes("items-center gap-6"):
        ui.label("Spoke & Chain").classes("text-xl")
        ui.link("Jobs", "/").classes(replace="text-white")
        ui.link("Till", "/till").classes(replace="text-white")


def send_at_once(*controls: object) -> None:
    """Release 0.9 holds input back for a moment, so a quick click on a button would overtake it."""
    for control in controls:
        if hasattr(control, "view"):
            control.view.debounce = 0


class JobsPage:
    def __init__(self) -> None:
        self.job: sqlite3.Row | None = None
        header()
        with ui.row().classes("items-center") as self.heading:
            ui.label("Repair jobs").classes("text-2xl")
            ui.button("New job", on_click=lambda: self.edit(None))
        self.cards = ui.column()
        with ui.dialog() as self.editor, ui.card().classes("w-96"):
            self.title = ui.label("").classes("text-lg")
            self.name = ui.input("Customer").classes("w-full")
            self.phone = ui.input("Phone").classes("w-full")
            self.service = ui.select(list(store.PRICES), label="Service").classes("w-full")
            self.express = ui.checkbox("Express")
            send_at_once(self.name, self.phone, self.service, self.express)
            with ui.row():
                ui.button("Save", on_click=self.save)
                ui.button("Cancel", on_click=self.editor.close).props("flat")
        with ui.dialog() as self.confirmation, ui.card():
            self.question = ui.label("")
            with ui.row():
                ui.button("Delete", on_click=self.delete).props("color=negative")
                ui.button("Cancel", on_click=self.confirmation.close).props("flat")
        self.refresh()

    def notify(self, message: str) -> None:
        # In 0.9, a notice made inside a dialog is lost when the dialog closes.
        with self.heading:
            ui.notify(message)

    def refresh(self) -> None:
        self.cards.clear()
        with self.cards:
            for job in store.query("SELECT * FROM job ORDER BY name"):
                self.card(job)
        self.cards.update()

    def card(self, job: sqlite3.Row) -> None:
        with ui.card().classes("py-2"), ui.row().classes("items-center"):
            ui.label(job["name"]).classes("w-40 font-bold")
            ui.label(job["phone"]).classes("w-24")
            ui.label(job["service"] + (" (express)" if job["express"] else "")).classes("w-48")
            ui.label(f"{job['price']:.2f}").classes("w-16 text-right")
            ui.button(on_click=lambda: self.edit(job)).props("flat round icon=edit")
            ui.button(on_click=lambda: self.ask(job)).props("flat round icon=delete")

    def edit(self, job: sqlite3.Row | None) -> None:
        self.job = job
        self.title.set_text("Edit job" if job else "New job")
        self.name.value = job["name"] if job else ""
        self.phone.value = job["phone"] if job else ""
        self.service.value = job["service"] if job else None
        self.express.value = bool(job and job["express"])
        self.editor.open()

    def save(self) -> None:
        if not (self.name.value and self.service.value):
            ui.notify("A job needs a customer and a service")
            return
        key = self.job["id"] if self.job else None
        store.save_job(key, self.name.value, self.phone.value, self.service.value, self.express.value)
        self.editor.close()
        self.refresh()
        self.notify("Job saved")

    def ask(self, job: sqlite3.Row) -> None:
        self.job = job
        self.question.set_text(f"Delete the job for {job['name']}?")
        self.confirmation.open()

    def delete(self) -> None:
        store.query("DELETE FROM job WHERE id = ?", self.job["id"])
        self.confirmation.close()
        self.refresh()
        self.notify("Job deleted")


class TillPage:
    def __init__(self) -> None:
        header()
        ui.label("Today's till").classes("text-2xl")
        with ui.row():
            for takings in store.query("SELECT * FROM takings"):
                with ui.card().classes("w-40"):
                    ui.label(takings["name"]).classes("text-gray-600")
                    ui.label(takings["amount"]).classes("text-2xl")
        with ui.card():
            ui.label("Bank deposits").classes("text-lg")
            with ui.row().classes("items-center"):
                self.reference = ui.input("Reference")
                self.amount = ui.number("Amount")
                send_at_once(self.reference, self.amount)
                ui.button("Record deposit", on_click=self.record)
            self.deposits = ui.column()
        self.refresh()

    def refresh(self) -> None:
        self.deposits.clear()
        with self.deposits:
            for deposit in store.query("SELECT * FROM deposit"):
                ui.label(f"{deposit['name']}: {deposit['amount']}")
        self.deposits.update()

    def record(self) -> None:
        if not (self.reference.value and self.amount.value):
            ui.notify("A deposit needs a reference and an amount")
            return
        store.add_deposit(self.reference.value, self.amount.value)
        self.refresh()
        ui.notify("Deposit recorded")


@ui.page("/")
def jobs() -> None:
    JobsPage()


@ui.page("/till")
def till() -> None:
    TillPage()
