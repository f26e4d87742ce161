"""Shows ANCHOR beside plain Playwright on Django's admin, before and after an upgrade. `make run` runs this."""

from __future__ import annotations

import argparse
import shutil
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Error, Page, expect

import anchor
from benchmark import run as benchmark
from benchmark.runner.results import new_folder
from benchmark.suites.apps.changes import added, differences
from benchmark.suites.apps.django_admin.server import DjangoAdmin

TASK = "add-to-group.toml"
# Playwright's default is 30 s, and waiting longer does not bring a control back.
PATIENCE_MS = 3_000
SAMPLE = "--suite resilience --executors script anchor --task e-orders-01 e-docs-01 --level L1 L2 L4"


def with_playwright(page: Page, admin: DjangoAdmin, member: str, group: str) -> None:
    """The task in plain Playwright, written for Django 2.2."""
    page.goto(f"{admin.url}/admin/auth/user/")
    page.get_by_label("Username").fill(admin.username)
    page.get_by_label("Password").fill(admin.secrets["password"])
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name=member, exact=True).click()
    page.locator("#id_groups_from").select_option(label=group)
    page.get_by_role("link", name="Choose", exact=True).first.click(timeout=PATIENCE_MS)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()


class Demo:
    """Every line that it prints is read from a run's result or from the application's database."""

    def __init__(self, page: Page, folder: Path) -> None:
        self._page = page
        self._folder = folder
        self.as_described = True

    def playwright(self, admin: DjangoAdmin, member: str, group: str, *, works: bool) -> None:
        self._page.context.clear_cookies()
        before = admin.records()
        try:
            with_playwright(self._page, admin, member, group)
            said = "done"
        except (Error, AssertionError) as error:
            said = "failed: " + " ".join(
                line.strip(" -") for line in str(error).splitlines()[:3] if line != "Call log:"
            )
        _say("Playwright", said)
        self._check(differences(before, admin.records()), f"{member} in {group}", said == "done", works)

    def anchor(self, admin: DjangoAdmin, member: str, group: str, *, works: bool) -> None:
        self._page.context.clear_cookies()
        before = admin.records()
        params = {"base": admin.url, "member": member, "group": group, **admin.secrets}
        result = anchor.run(self._folder / TASK, page=self._page, params=params)
        _say("ANCHOR", "done" if result else f"stopped at {result.error}")
        for repair in result.repairs:
            _say("", f"repaired {repair}")
        self._check(differences(before, admin.records()), f"{member} in {group}", bool(result), works)

    def _check(self, changes: list[str], membership: str, said_done: bool, works: bool) -> None:
        # The admin also logs each save, which is no news to the reader.
        changes = [change for change in changes if "history entry" not in change]
        _say("", f"database: {'; '.join(changes) or 'unchanged'}")
        self.as_described &= said_done == works and changes == [added("membership", membership)] * works


def _say(who: str, text: str) -> None:
    print(f"   {who:<12}{text}", flush=True)


def _step(title: str) -> None:
    print(f"\n{title}", flush=True)


def show(folder: Path) -> bool:
    """Go through the three scenes, and tell whether each went as its title says."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in (TASK, "login.toml"):
        shutil.copy(Path(__file__).with_name(name), folder)
    with anchor.open_page() as page:
        demo = Demo(page, folder)
        _step("1. Add a user to a group in the admin of Django 2.2. ANCHOR learns the page as it goes.")
        with closing(DjangoAdmin("2.2")) as admin:
            demo.playwright(admin, "bruno", "Editors", works=True)
            demo.anchor(admin, "carla", "Editors", works=True)
        _step('2. Upgrade to Django 5.2, where the link "Choose" has become a button with another name.')
        with closing(DjangoAdmin("5.2")) as admin:
            demo.playwright(admin, "bruno", "Support", works=False)
            demo.anchor(admin, "bruno", "Support", works=True)
            _step('3. Delete the user "carla", and ask for her again. "carla.dias" looks alike, so stopping is right.')
            admin.query("DELETE FROM auth_user WHERE username = 'carla'")
            demo.anchor(admin, "carla", "Editors", works=False)
    print(f"\nThe task is {folder / TASK}. What ANCHOR learned is in the .lock.json file beside it.")
    return demo.as_described


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new folder for its files (default: one in out/)")
    folder = parser.parse_args(arguments).out or new_folder()
    try:
        if (folder / TASK).exists():
            raise anchor.AnchorError(f"{folder} holds an earlier demonstration; use another --out")
        print("The first run installs two releases of Django. Everything runs on this machine.", flush=True)
        if not show(folder):
            print("\nerror: a scene did not go as its title says; see the lines above", file=sys.stderr)
            return 1
    except (anchor.AnchorError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    _step(
        "4. A small sample of a suite that ANCHOR was tuned on. `script` is plain Playwright; `make bench` runs more."
    )
    return benchmark.main([*SAMPLE.split(), "--out", str(folder)])


if __name__ == "__main__":
    sys.exit(main())
