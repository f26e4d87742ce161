"""Customer-desk tasks, written against Flask-Admin 1.5.8 with Bootstrap 2."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.apps.flask_admin.server import FlaskAdmin

_OPEN_CUSTOMERS = ("click", 'a[href="/admin/customer/"]', None)
_SAVE = ("click", "input[value=Save]", None)


def _row(position: int, inside: str) -> str:
    return f"table.model-list > tbody > tr:nth-child({position}) {inside}"


_CREATE: Job[FlaskAdmin] = Job(
    id="flask-create-customer",
    request='Create the customer "{name}" ({email}) of {city}, who works at {company} and gets the newsletter.',
    path="/admin/",
    params={"name": "Farid Haddad", "email": "farid@example.test", "city": "Lyon", "company": "Birch Labs"},
    later_params={"name": "Gita Rao", "email": "gita@example.test", "city": "Pune", "company": "Alder Freight"},
    plan=(
        step("click", "Customers"),
        step("click", "Create"),
        step("fill", "Name", "{name}"),
        step("fill", "Email", "{email}"),
        step("fill", "City", "{city}"),
        step("select", "Company", "{company}"),
        step("check", "Newsletter"),
        step("click", "Save", expect={"text": "{name}"}),
    ),
    script=(
        _OPEN_CUSTOMERS,
        ("click", 'a[title="Create New Record"]', None),
        ("fill", "#name", "{name}"),
        ("fill", "#email", "{email}"),
        ("fill", "#city", "{city}"),
        ("click", "#s2id_company > a", None),
        ("fill", "#select2-drop input", "{company}"),
        ("press", "#select2-drop input", "Enter"),
        ("check", "#newsletter", None),
        _SAVE,
        ("expect_text", "body", "{name}"),
    ),
    wanted=(
        added("customer", "{name}", email="{email}", city="{city}", company="{company}", newsletter=1),
        added("save of", "{name}"),
    ),
)

_EDIT: Job[FlaskAdmin] = Job(
    id="flask-edit-customer",
    request='Change the email of the customer "Ana Lima" to {email}.',
    path="/admin/",
    params={"email": "ana.lima@example.test"},
    later_params={"email": "lima@example.test"},
    plan=(
        step("click", "Customers"),
        step("click", "Edit Record", within="Ana Lima"),
        step("fill", "Email", "{email}"),
        step("click", "Save"),
    ),
    script=(
        _OPEN_CUSTOMERS,
        ("click", _row(1, 'a[title="Edit Record"]'), None),
        ("fill", "#email", "{email}"),
        _SAVE,
        ("expect_text", "body", "{email}"),
    ),
    wanted=(changed("customer", "Ana Lima", "email", "{email}"), added("save of", "Ana Lima")),
)

_EDIT_IN_LIST: Job[FlaskAdmin] = Job(
    id="flask-edit-in-list",
    request='In the list of customers, change the city of "Chen Wei" to {city}.',
    path="/admin/",
    params={"city": "Lisbon"},
    later_params={"city": "Madrid"},
    plan=(
        step("click", "Customers"),
        step("click", "Porto", within="Chen Wei"),
        step("fill", "textbox", "{city}", within="Chen Wei"),
        step("press", "textbox", "Enter", within="Chen Wei", expect={"text": "{city}"}),
    ),
    script=(
        _OPEN_CUSTOMERS,
        ("click", _row(4, "td.col-city > a.editable"), None),
        ("fill", ".editable-input > input", "{city}"),
        ("press", ".editable-input > input", "Enter"),
        ("expect_text", "body", "{city}"),
    ),
    wanted=(changed("customer", "Chen Wei", "city", "{city}"), added("save of", "Chen Wei")),
)

_DELETE: Job[FlaskAdmin] = Job(
    id="flask-delete-customer",
    request='Delete the customer "Dara Singh".',
    path="/admin/",
    plan=(step("click", "Customers"), step("click", "Delete record", within="Dara Singh", dialog="accept")),
    script=(
        _OPEN_CUSTOMERS,
        ("click", _row(5, "form > button"), None, {"dialog": "accept"}),
        ("expect_no_text", "body", "dara@example.test"),
    ),
    wanted=(removed("customer", "Dara Singh"),),
)

JOBS = (_CREATE, _EDIT, _EDIT_IN_LIST, _DELETE)
