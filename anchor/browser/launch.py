"""Finds a browser and starts it, or connects to one."""

from __future__ import annotations

import asyncio
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

from attrs import frozen
from playwright.async_api import Page as AsyncPage
from playwright.sync_api import Browser, BrowserContext, Error, Page, Playwright, sync_playwright

from anchor.core.errors import AnchorError

BROWSER_SETTING = "ANCHOR_BROWSER"
QUIET_FLAGS = (
    "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
    "--no-first-run",
)  # fmt: skip
# It opens a page in a third of the time, having no window to draw around it.
_HEADLESS_SHELL = "chromium-headless-shell"
_NO_DISPLAY = "there is no display for its window. Use a desktop, or --connect to a browser that is running on one"
_COMMANDS = (
    "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
    "microsoft-edge", "microsoft-edge-stable", "msedge",
)  # fmt: skip
_INSTALL_PATHS = (
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
)


@frozen(kw_only=True)
class BrowserOptions:
    """Which browser a run uses when it is not given a page."""

    executable: str | Path | None = None
    headed: bool = False
    storage_state: str | Path | None = None
    """A file saved by Playwright's `context.storage_state()`."""
    profile: str | Path | None = None
    """A folder that keeps cookies and storage between runs."""
    connect: str | None = None
    """A running browser: its DevTools address, or a Playwright server's `ws://` address."""


def find_browser(playwright: Playwright, executable: str | Path | None = None, *, headed: bool = False) -> str:
    """Take the setting, then Playwright's own Chromium, then Chrome, Chromium or Edge on this machine."""
    if setting := executable or os.environ.get(BROWSER_SETTING):
        if found := shutil.which(setting):
            return str(found)
        raise AnchorError(f"there is no browser at {setting}; correct {BROWSER_SETTING} or --browser")
    shell = () if headed else (_HEADLESS_SHELL,)
    for place in (playwright.chromium.executable_path, *shell, *_COMMANDS, *map(os.path.expandvars, _INSTALL_PATHS)):
        if found := shutil.which(place):
            return found
    raise AnchorError(
        "no browser was found. Run `python -m playwright install chromium`, install Chrome, Chromium or Edge, "
        f"or set {BROWSER_SETTING} to the path of one"
    )


def launch(playwright: Playwright, options: BrowserOptions | None = None, flags: Sequence[str] = ()) -> Browser:
    options = options or BrowserOptions()
    if not options.connect:
        path = find_browser(playwright, options.executable, headed=options.headed)
        return playwright.chromium.launch(
            executable_path=path, headless=not options.headed, handle_sigint=False, args=[*QUIET_FLAGS, *flags]
        )
    if options.connect.startswith("http") or "/devtools/" in options.connect:
        return playwright.chromium.connect_over_cdp(options.connect)
    return playwright.chromium.connect(options.connect, timeout=30_000)


@contextmanager
def open_page(options: BrowserOptions | None = None) -> Iterator[Page]:
    """Give a new page, and afterwards close all that was started for it."""
    options = options or BrowserOptions()
    if options.storage_state and not Path(options.storage_state).is_file():
        raise AnchorError(f"{options.storage_state}: there is no such storage state file")
    if options.profile and (options.storage_state or options.connect):
        raise AnchorError("a profile cannot be combined with a storage state or a running browser")
    if _is_in_event_loop():
        raise AnchorError(
            "a browser cannot be started here, where asyncio or another Playwright is running: in a coroutine or a "
            "notebook use `await anchor.run_async(...)`, and beside Playwright pass its page as `page=`"
        )
    with sync_playwright() as playwright, ExitStack() as stack:
        try:
            page = _open_context(playwright, options, stack).new_page()
        except (Error, ValueError) as error:
            cause = _NO_DISPLAY if "Missing X server" in str(error) else error
            raise AnchorError(f"the browser could not be opened: {cause}") from error
        stack.callback(_close, page)
        yield page


def require_sync_page(page: object) -> None:
    if not isinstance(page, Page):
        kind = f"{type(page).__module__.split('._')[0]}.{type(page).__name__}"
        raise AnchorError(
            f"page must be a playwright.sync_api.Page, not {kind}; "
            "for asyncio there are anchor.run_async and anchor.AsyncSteps"
        )


def require_async_page(page: object) -> None:
    if not isinstance(page, AsyncPage):
        kind = f"{type(page).__module__.split('._')[0]}.{type(page).__name__}"
        raise AnchorError(
            f"page must be a playwright.async_api.Page, not {kind}; "
            "for a sync page there are anchor.run and anchor.Steps"
        )


def _is_in_event_loop() -> bool:
    try:
        return asyncio.get_running_loop().is_running()
    except RuntimeError:
        return False


def _open_context(playwright: Playwright, options: BrowserOptions, stack: ExitStack) -> BrowserContext:
    if options.profile:
        path = find_browser(playwright, options.executable, headed=options.headed)
        context = playwright.chromium.launch_persistent_context(
            options.profile, executable_path=path, headless=not options.headed, handle_sigint=False, args=QUIET_FLAGS
        )
        stack.callback(_close, context)
        return context
    browser = launch(playwright, options)
    stack.callback(_close, browser)
    # A running browser's own context holds the logins that people connect to it for.
    if browser.contexts and not options.storage_state:
        return browser.contexts[0]
    try:
        return browser.new_context(storage_state=options.storage_state)
    except (Error, ValueError) as error:
        if options.storage_state is None:
            raise
        raise AnchorError(
            f"{options.storage_state}: this is not a storage state saved by Playwright: {error}"
        ) from error


def _close(opened: Browser | BrowserContext | Page) -> None:
    with suppress(Error):
        opened.close()


def given_or_new_page(page: Page | None, options: BrowserOptions | None) -> AbstractContextManager[Page]:
    """The caller's page, which stays open, or one in a browser of its own."""
    if page is None:
        return open_page(options)
    if options is not None:
        raise AnchorError("give a page or `browser`, not both: a page has its browser already")
    return nullcontext(page)
