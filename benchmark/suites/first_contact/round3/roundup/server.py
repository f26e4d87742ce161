"""Starts one release of Roundup with one of its templates, and reads its database."""

from __future__ import annotations

from benchmark.suites.apps.changes import Records
from benchmark.suites.first_contact.round3.programs import Program

RELEASES = ("2.0.0-classic", "2.6.0-classic", "2.6.0-jinja2", "2.6.0-responsive")

_QUERIES = {
    # The statuses that Roundup sets by itself all read as "open".
    "issue": """
        SELECT issue.id, _title AS name, _priority._name AS priority, _user._username AS assignee,
            CASE WHEN _status._name NOT IN ('new', 'unread', 'chatting') THEN _status._name ELSE 'open' END AS status
        FROM _{issue} AS issue
        LEFT JOIN _priority ON _priority.id = issue._priority
        LEFT JOIN _status ON _status.id = issue._status
        LEFT JOIN _user ON _user.id = issue._{assignee}
        WHERE NOT issue.__retired__""",
    # Named by the issue's number, which a new title leaves alone.
    "note on": """
        SELECT _msg.id, 'issue ' || nodeid || ' by ' || _username AS name, _summary AS text
        FROM {issue}_messages JOIN _msg ON _msg.id = linkid LEFT JOIN _user ON _user.id = _msg._author""",
    "user": """
        SELECT id, _username AS name, _realname AS realname, _phone AS phone, _address AS email, _roles AS roles,
            _organisation AS organisation, _timezone AS timezone
        FROM _user WHERE NOT __retired__""",
    "keyword": "SELECT id, _name AS name FROM _keyword",
    "query": "SELECT id, _name AS name FROM _query",
}
_RESPONSIVE_QUERIES = {
    "task": "SELECT id, _title AS name FROM _task",
    "milestone": "SELECT id, _title AS name FROM _milestone",
}


class Roundup(Program):
    username = "admin"

    def __init__(self, release: str) -> None:
        version, _, template = release.partition("-")
        # Each template brings its own schema.
        issue, assignee, queries = "issue", "assignedto", _QUERIES
        if template == "responsive":
            issue, assignee, queries = "bug", "assignee", _QUERIES | _RESPONSIVE_QUERIES
        self._queries = {kind: sql.format(issue=issue, assignee=assignee) for kind, sql in queries.items()}
        requirements = [f"roundup=={version}", "jinja2<4"]
        super().__init__(
            "serve_roundup.py", f"roundup-{version}", requirements, TEMPLATE=template, ISSUE=issue, ASSIGNEE=assignee
        )

    def records(self) -> Records:
        return self.tables(self._queries)
