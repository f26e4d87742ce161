"""The origins and the folder that a server was started with. An agent, or a page that misleads it, gets no further."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from anchor.automation.steps import Step
from anchor.browser.failures import Stop
from anchor.core.errors import AnchorError
from anchor.writes.addresses import origin
from anchor.writes.request import Sent

CODE = "out_of_bounds"


class OutOfBounds(AnchorError):
    """An address or a path that the server was not started with."""


def web_origin(address: str) -> str | None:
    """None unless it is a whole http or https address, whose host a browser reads as Python does."""
    try:
        parts = urlsplit(address)
        parts.port  # noqa: B018 - reading it raises unless it is a number.
        if parts.scheme not in ("http", "https") or not parts.hostname or "\\" in parts.netloc:
            return None
        scheme, _, host = origin(address).partition("://")
        return f"{scheme}://{host.encode('idna').decode()}"
    except ValueError:
        return None


class Bounds:
    def __init__(self, origins: Iterable[str], folder: Path, private: Iterable[Path] = ()) -> None:
        """With no `origins`, the first that is opened is the only one. `private` paths hold the browser's logins."""
        self.origins = list(dict.fromkeys(map(_given_origin, origins)))
        self.folder = folder.resolve()
        self._private = [each.resolve() for each in private]
        self._is_provisional = not self.origins
        if not self.folder.is_dir():
            raise AnchorError(f"--folder: there is no folder {folder}")

    def allows(self, address: str) -> bool:
        return web_origin(address) in self.origins

    def admit(self, address: str) -> None:
        """Raise unless the address may be opened."""
        if (wanted := web_origin(address)) is None:
            raise OutOfBounds(f"{address!r} is not a whole address that begins with https:// or http://")
        if self._is_provisional and not self.origins:
            self.origins.append(wanted)
        if wanted not in self.origins:
            raise OutOfBounds(self.refusal(wanted))

    def settle(self, shown: str) -> None:
        """Call with the page's address after each tool. A first address that never opened, as a typo, binds nothing."""
        if self._is_provisional and self.allows(shown):
            self._is_provisional = False
        elif self._is_provisional:
            self.origins.clear()

    def refusal(self, site: str) -> str:
        return (
            f"{site} is not opened, as this server keeps to {', '.join(self.origins)}. "
            "Its user can allow more by starting it with --origin, once for each origin"
        )

    def path(self, given: str | Path) -> Path:
        """The file or folder, with links followed."""
        try:
            path = Path(os.path.realpath(self.folder / given))
        except (OSError, ValueError):
            raise OutOfBounds(f"{str(given)!r} is not a path") from None
        if not path.is_relative_to(self.folder):
            raise OutOfBounds(f"{given} is outside {self.folder}, the folder that this server was started with")
        # A project's folder keeps its keys and its hooks in .env, .git and the like.
        if any(part.startswith(".") for part in path.relative_to(self.folder).parts):
            raise OutOfBounds(f"{given} is hidden, and this server leaves hidden files and folders alone")
        if any(map(path.is_relative_to, self._private)):
            raise OutOfBounds(f"{given} holds the browser's logins")
        return path

    def admit_step(self, step: Step, here: str) -> None:
        """The step has its values. `here` is the page's address."""
        values = step.value if isinstance(step.value, tuple) else (step.value or "",)
        if step.action == "goto":
            try:
                self.admit(urljoin(here, values[0]))
            except ValueError:
                raise OutOfBounds(f"{values[0]!r} is not an address") from None
        elif step.action in ("upload", "download"):
            for value in values:
                self.path(value)

    def check_step(self, step: Step, here: str) -> None:
        try:
            self.admit_step(step, here)
        except OutOfBounds as error:
            raise Stop("out_of_bounds", str(error)) from None

    def objection(self, sent: Sent) -> str | None:
        is_outside = sent.kind == "document" and not self.allows(sent.url)
        return self.refusal(origin(sent.url)) if is_outside else None


def _given_origin(text: str) -> str:
    found = web_origin(text)
    if found is None or urlsplit(text).path.strip("/") or urlsplit(text).query or "*" in text:
        raise AnchorError(f"--origin: {text!r} is not an origin; give a scheme and a host, as in https://example.com")
    return found
