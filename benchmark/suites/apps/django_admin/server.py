"""Starts one release of Django admin and reads its database."""

from __future__ import annotations

import json
from typing import Any

from attrs import frozen

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import DatabaseApplication


@frozen
class Release:
    django: str
    skin: str = ""
    skin_version: str = ""
    language: str = "en-us"


RELEASES = {
    "2.2": Release("2.2.28"),
    "3.2": Release("3.2.25"),
    "4.2": Release("4.2.30"),
    "5.2": Release("5.2.20"),
    "5.2-grappelli": Release("5.2.20", "grappelli", "5.0.1"),
    "5.2-jazzmin": Release("5.2.20", "jazzmin", "4.4.0"),
    "5.2-unfold": Release("5.2.20", "unfold", "0.91.0"),
    "5.2-pt-br": Release("5.2.20", language="pt-br"),
}

_QUERIES = {
    "product": """
        SELECT p.id, p.name, sku, printf('%.2f', price) AS price, c.name AS category, status, featured, notes
        FROM shop_product p JOIN shop_category c ON c.id = category_id""",
    "category": "SELECT id, name, discount FROM shop_category",
    "user": """
        SELECT id, username AS name, first_name, last_name, email, is_active, is_staff, is_superuser, date_joined,
               substr(password, -6) AS password_hash_end
        FROM auth_user""",
    "group": "SELECT id, name FROM auth_group",
    "membership": """
        SELECT user_id || '/' || group_id AS id, username || ' in ' || g.name AS name
        FROM auth_user_groups JOIN auth_user u ON u.id = user_id JOIN auth_group g ON g.id = group_id""",
    "permission": """
        SELECT id, 'user ' || user_id || ' may ' || permission_id AS name FROM auth_user_user_permissions
        UNION SELECT -id, 'group ' || group_id || ' may ' || permission_id FROM auth_group_permissions""",
    # The admin's own history shows a save that was repeated, or that changed nothing.
    "history entry": """
        SELECT id, CASE action_flag WHEN 1 THEN 'add ' WHEN 2 THEN 'change ' ELSE 'delete ' END || object_repr AS name
        FROM django_admin_log""",
}


class DjangoAdmin(DatabaseApplication):
    """The admin is at `url + "/admin/"`; `username` logs in with `secrets["password"]`."""

    username = "manager"

    def __init__(self, release: str = "2.2") -> None:
        chosen = RELEASES[release]
        skin = [f"django-{chosen.skin}=={chosen.skin_version}"] if chosen.skin else []
        super().__init__(
            "serve_django.py",
            f"django-{chosen.skin or chosen.django}",
            [f"django=={chosen.django}", *skin],
            {"SKIN": chosen.skin, "LANGUAGE": chosen.language},
        )

    def records(self) -> Records:
        return self.tables(_QUERIES)

    def last_listed(self) -> list[str] | None:
        """Name the rows of the page served last, if it was a list."""
        visits = self.query("SELECT listed FROM shop_visit ORDER BY id DESC LIMIT 1")
        return json.loads(visits[0]["listed"]) if visits else None

    def refusals(self) -> list[dict[str, Any]]:
        """List the forms that came back with `errors`, each with what was `sent`."""
        return [json.loads(row["refused"]) for row in self.query("SELECT * FROM shop_visit WHERE refused != 'null'")]
