"""Web automation that survives page changes and never claims a success that it did not have."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anchor.browser.launch import BrowserOptions as BrowserOptions
    from anchor.browser.launch import open_page as open_page
    from anchor.core.errors import AnchorError as AnchorError
    from anchor.core.executor import Brief as Brief
    from anchor.core.executor import Claim as Claim
    from anchor.core.task import Check as Check
    from anchor.core.task import Task as Task
    from anchor.core.task import WriteAudit as WriteAudit

# Names load on first use, so that `import anchor` does not pay for Playwright.
_HOMES = {
    "AnchorError": "core.errors",
    "Brief": "core.executor",
    "BrowserOptions": "browser.launch",
    "Check": "core.task",
    "Claim": "core.executor",
    "Task": "core.task",
    "WriteAudit": "core.task",
    "open_page": "browser.launch",
}
__all__ = list(_HOMES)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'anchor' has no attribute {name!r}")
        return getattr(import_module(f"anchor.{_HOMES[name]}"), name)
