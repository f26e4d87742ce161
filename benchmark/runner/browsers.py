"""A worker's browser, which can reach this machine and nothing else."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import frozen
from playwright.sync_api import Browser, Error, Page, Playwright, sync_playwright

from anchor.browser.launch import BROWSER_SETTING, QUIET_FLAGS, find_browser

# A route would do the same, but it turns the HTTP cache off and costs a round trip for each request.
_LOOPBACK_ONLY = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.?, EXCLUDE ::1",
    "--no-proxy-server",
)
_FLAGS = (*QUIET_FLAGS, *_LOOPBACK_ONLY)
_HEADLESS_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")


def _cheapest_browser(playwright: Playwright) -> str | None:
    """Prefer a headless shell: the full browser builds a window for each context, which triples a row's cost."""
    if not os.environ.get(BROWSER_SETTING):
        if shell := next(filter(None, map(shutil.which, _HEADLESS_SHELLS)), None):
            return shell
        own = Path(playwright.chromium.executable_path)
        if own.exists() and any(any(folder.glob("chromium_headless_shell-*")) for folder in own.parents):
            return None  # Playwright then takes its own shell.
    return find_browser(playwright)


@frozen
class Tab:
    page: Page
    version: str
    cdp_url: str | None = None


class Browsers:
    """Starts one browser on first use, and again only if it has gone."""

    def __init__(self) -> None:
        self._playwright = sync_playwright().start()
        self._browser: Browser | None = None

    @contextmanager
    def fresh_tab(self) -> Iterator[Tab]:
        if not (self._browser and self._browser.is_connected()):
            self._browser = self._playwright.chromium.launch(
                executable_path=_cheapest_browser(self._playwright), args=_FLAGS
            )
        try:
            yield Tab(self._browser.new_context().new_page(), self._browser.version)
        finally:
            # Also those that an executor opened.
            for context in self._browser.contexts:
                with suppress(Error):
                    context.close()

    @contextmanager
    def debuggable_tab(self) -> Iterator[Tab]:
        """Give a browser of its own: only a default context sees the tabs that another connection opens."""
        with tempfile.TemporaryDirectory(prefix="anchor-profile-", ignore_cleanup_errors=True) as profile:
            context = self._playwright.chromium.launch_persistent_context(
                profile,
                executable_path=_cheapest_browser(self._playwright),
                args=[*_FLAGS, "--remote-debugging-port=0"],
            )
            try:
                # With no listener Playwright would dismiss each dialog before the other connection could answer.
                context.on("dialog", lambda dialog: None)
                port = (Path(profile) / "DevToolsActivePort").read_text().split()[0]
                version = context.browser.version if context.browser else ""
                yield Tab(context.pages[0], version, f"http://127.0.0.1:{port}")
            finally:
                with suppress(Error):
                    context.close()

    def close(self) -> None:
        if self._browser:
            with suppress(Error):
                self._browser.close()
        self._playwright.stop()
