"""Times plain Playwright code on an unchanged Django admin: by itself, inside `anchor.healing`, and while learning."""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path

from playwright.sync_api import Page, expect

import anchor
from benchmark.suites.apps.django_admin.server import DjangoAdmin

_MODES = ("plain", "healing", "learning")


def add_a_product(page: Page, admin: DjangoAdmin) -> None:
    page.goto(admin.url + "/admin/")
    page.get_by_label("Username:").fill(admin.username)
    page.get_by_label("Password:").fill(admin.secrets["password"])
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("link", name="Products", exact=True).click()
    page.get_by_role("link", name="Add product").click()
    page.get_by_label("Name:").fill("Green teapot")
    page.get_by_label("SKU:").fill("TEA-1")
    page.get_by_label("Price:").fill("24.50")
    page.get_by_label("Category:").select_option(label="Kitchen")
    page.get_by_label("Featured").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("body")).to_contain_text("Green teapot")


def seconds_for(mode: str, page: Page, admin: DjangoAdmin, lock: Path) -> float:
    admin.reset()
    page.context.clear_cookies()
    page.goto("about:blank")
    if mode == "learning":
        lock.unlink(missing_ok=True)
    began = time.perf_counter()
    block: AbstractContextManager[object] = nullcontext() if mode == "plain" else anchor.healing(page, lock=lock)
    with block:
        add_a_product(page, admin)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmark.plain.overhead", description=__doc__)
    parser.add_argument("--rounds", type=int, default=20, metavar="N")
    rounds = max(parser.parse_args().rounds, 2)
    times: dict[str, list[float]] = {mode: [] for mode in _MODES}
    with closing(DjangoAdmin("2.2")) as admin, anchor.open_page() as page, tempfile.TemporaryDirectory() as folder:
        lock = Path(folder, "admin.lock.json")
        seconds_for("learning", page, admin, lock)
        for number in range(rounds):
            # They take turns in both orders, so that a change in the machine's load falls on all alike.
            for mode in _MODES[:: 1 if number % 2 else -1]:
                times[mode].append(seconds_for(mode, page, admin, lock))
    for mode, own in times.items():
        low, middle, high = statistics.quantiles([a / b for a, b in zip(own, times["plain"], strict=True)])
        print(f"{mode}: median {statistics.median(own):.2f} s; {middle:.2f}x plain (quartiles {low:.2f} to {high:.2f})")


if __name__ == "__main__":
    main()
