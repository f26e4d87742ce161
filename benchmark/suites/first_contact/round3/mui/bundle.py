"""Bundles the back office in app/ with one release of MUI."""

from __future__ import annotations

import hashlib
import shutil
import subprocess
from pathlib import Path

from anchor import AnchorError
from benchmark.cache import cached_folder

_SOURCE = Path(__file__).parent / "app"
_ESBUILD = "esbuild@0.28.2"
_EMOTION = "@emotion/react@11.14.0 @emotion/styled@11.14.1"
_PACKAGES = {
    "4.12.4": "@material-ui/core@4.12.4 @material-ui/lab@4.0.0-alpha.61 react@16.14.0 react-dom@16.14.0",
    "5.18.0": f"@mui/material@5.18.0 {_EMOTION} react@18.3.1 react-dom@18.3.1",
    "7.3.11": f"@mui/material@7.3.11 {_EMOTION} react@19.3.1 react-dom@19.3.1",
    "9.6.0": f"@mui/material@9.6.0 {_EMOTION} react@19.3.1 react-dom@19.3.1",
}
RELEASES = tuple(_PACKAGES)
_ERROR_TAIL = 1500


def bundle(release: str) -> Path:
    """Give a folder that holds index.html and main.js. It is built again when a source or a package changes."""
    packages = [_ESBUILD, *_PACKAGES[release].split()]
    sources = sorted(_SOURCE.iterdir())

    def build(folder: Path) -> None:
        work = folder / "work"
        shutil.copytree(_SOURCE, work)
        (work / "package.json").write_text("{}")
        _npm(work, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", *packages)
        kit = "kit4.js" if release.startswith("4.") else "kit5.js"
        options = ("--bundle", "--minify", "--jsx=automatic", f"--alias:kit=./{kit}", "--outfile=../main.js")
        _npm(work, "exec", "--no", "--", "esbuild", "main.jsx", *options)
        shutil.copy(work / "index.html", folder)
        shutil.rmtree(work)

    digest = hashlib.sha256(b"\0".join([" ".join(packages).encode(), *map(Path.read_bytes, sources)])).hexdigest()
    return cached_folder("bundles", f"mui-{release}-{digest[:8]}", build)


def _npm(folder: Path, *arguments: str) -> None:
    if not (npm := shutil.which("npm")):
        raise AnchorError("npm was not found, and the MUI family is built with it. Install Node.js 20 or later")
    command = [npm, "--no-update-notifier", *arguments]
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise AnchorError(f"`{' '.join(command)}` failed:\n{(done.stderr or done.stdout).strip()[-_ERROR_TAIL:]}")
