"""Makes sure that a browser starts: one that is here, else Playwright's download, else Debian's packages."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys

from anchor import AnchorError, open_page
from anchor.browser.launch import BROWSER_SETTING

# The headless shell opens a page in a third of the time; the whole browser is for `--headed` and recording.
DEBIAN_PACKAGES = ("chromium", "chromium-headless-shell")


def main() -> int:
    problem = _why_none_starts()
    # No download can mend a setting that is wrong.
    installers = () if os.environ.get(BROWSER_SETTING) else (_download, _install_from_debian)
    for install in installers:
        if problem and install():
            problem = _why_none_starts()
    if problem:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problem else 0


def _why_none_starts() -> str | None:
    try:
        with open_page():
            return None
    except AnchorError as error:
        return str(error)


def _download() -> bool:
    libraries = ["--with-deps"] if _can_use_apt() else []
    return _succeeds(sys.executable, "-m", "playwright", "install", *libraries, "chromium")


def _install_from_debian() -> bool:
    if not (_can_use_apt() and _succeeds("apt-get", "update", "-qq")):
        return False
    install = ("apt-get", "install", "-qq", "--yes", "--no-install-recommends")
    # Older releases of Debian have no package of the headless shell.
    return _succeeds(*install, *DEBIAN_PACKAGES) or _succeeds(*install, DEBIAN_PACKAGES[0])


def _can_use_apt() -> bool:
    return bool(shutil.which("apt-get")) and os.geteuid() == 0


def _succeeds(*command: str) -> bool:
    print("Getting a browser:", *command, file=sys.stderr, flush=True)
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, check=False).returncode == 0


if __name__ == "__main__":
    sys.exit(main())
