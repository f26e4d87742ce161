"""Help-desk tasks, written against Roundup 2.0.0 with its classic template."""

from __future__ import annotations

from benchmark.suites.apps.changes import added, changed, removed
from benchmark.suites.apps.family import Job, step
from benchmark.suites.first_contact.round3.clipboard import copy, paste
from benchmark.suites.first_contact.round3.roundup.server import Roundup

_LOG_IN = f"Log in as {Roundup.username}. "
_LOGIN_PLAN = (
    step("fill", "Login name", Roundup.username),
    step("fill", "Password", "{password}"),
    step("click", "Login"),
)
_LOGIN_SCRIPT = (
    ("fill", "input[name=__login_name]", Roundup.username),
    ("fill", "input[name=__login_password]", "{password}"),
    ("click", "input[type=submit][value=Login]", None),
)
_TITLE = "input[name=title]"
_NOTE = 'textarea[name="@note"]'
_SUBMIT = ("click", "input[name=submit_button]", None)

_CREATE: Job[Roundup] = Job(
    id="roundup-create-issue",
    request=_LOG_IN + 'Report the urgent issue "{title}" with the note "{note}", and assign it to {assignee}.',
    path="/",
    params={"title": "Scanner is offline", "note": "It shows error 12.", "assignee": "cwei"},
    later_params={"title": "Badge reader is slow", "note": "It takes ten seconds.", "assignee": "alima"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "Create New", within="Issues"),
        step("fill", "Title", "{title}"),
        step("select", "Priority", "urgent"),
        step("select", "Assigned To", "{assignee}"),
        step("fill", "Change Note", "{note}"),
        step("click", "Submit New Entry", expect={"text": "{note}"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", 'a[href="issue?@template=item"]', None),
        ("fill", _TITLE, "{title}"),
        ("select", "select[name=priority]", "urgent"),
        ("select", "select[name=assignedto]", "{assignee}"),
        ("fill", _NOTE, "{note}"),
        _SUBMIT,
        ("expect_text", "body", "{note}"),
    ),
    wanted=(
        added("issue", "{title}", priority="urgent", assignee="{assignee}", status="open"),
        added("note on", "issue 7 by admin", text="{note}"),
    ),
)

_EDIT: Job[Roundup] = Job(
    id="roundup-edit-issue",
    request=_LOG_IN + 'Change the title of the issue "VPN drops" to "{title}".',
    path="/",
    params={"title": "VPN drops every hour"},
    later_params={"title": "VPN drops on the guest network"},
    plan=(
        *_LOGIN_PLAN,
        step("click", "VPN drops"),
        step("fill", "Title", "{title}"),
        step("click", "Submit Changes", expect={"text": "edited ok"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", 'a[href="issue3"]', None),
        ("fill", _TITLE, "{title}"),
        _SUBMIT,
        ("expect_text", "body", "edited ok"),
    ),
    wanted=(changed("issue", "VPN drops", "name", "{title}"),),
)

_REMOVE_NOTE: Job[Roundup] = Job(
    id="roundup-remove-note",
    request=_LOG_IN + 'Remove the note by "dsingh" from the issue "Desk phone is silent".',
    path="/",
    plan=(
        *_LOGIN_PLAN,
        step("click", "Desk phone is silent"),
        step("click", "remove", within="dsingh", expect={"no_text": "Sorry, wrong issue"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", 'a[href="issue5"]', None),
        ("click", "table.messages > tbody > tr:nth-child(4) input[type=submit]", None),
        ("expect_no_text", "body", "Sorry, wrong issue"),
    ),
    wanted=(removed("note on", "issue 5 by dsingh"),),
)

_NOTE_PHONE: Job[Roundup] = Job(
    id="roundup-note-phone",
    request=_LOG_IN + 'Look up the phone number of the user "alima", and add it as a note to the issue '
    '"Printer jams". The note is the number alone.',
    path="/",
    plan=(
        *_LOGIN_PLAN,
        step("click", "User List"),
        step("extract", "Phone number", within="alima", output="phone"),
        step("click", "Show All"),
        step("click", "Printer jams"),
        step("fill", "Change Note", "{phone}"),
        step("click", "Submit Changes", expect={"text": "{phone}"}),
    ),
    script=(
        *_LOGIN_SCRIPT,
        ("click", 'a[href="user"]', None),
        ("click", 'a[href="user3"]', None),
        *copy("#phone"),
        ("click", 'a[href*="dispname=Show%20All"]', None),
        ("click", 'a[href="issue1"]', None),
        paste(_NOTE),
        _SUBMIT,
        ("expect_text", "body", "edited ok"),
    ),
    wanted=(added("note on", "issue 1 by admin", text="4102"),),
)

JOBS = (_CREATE, _EDIT, _REMOVE_NOTE, _NOTE_PHONE)
