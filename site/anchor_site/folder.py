"""The output folder, which may also hold the rows and other people's files."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from anchor.core.errors import AnchorError

ASSETS = "report-files"
# Only files with these names are ever removed.
_OUR_PAGES = re.compile(r"(failures|charts|changes)-\d+\.html")
_OUR_ASSETS = re.compile(r"(search|cards)-\d+\.js|[0-9a-f]{16}\.\w+")
_IMAGES = (".png", ".jpg", ".jpeg", ".webp")


class Folder:
    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self._path = path.resolve()
        self._inputs = {file.resolve() for file in inputs}
        self._in_use: set[Path] = set()
        (self._path / ASSETS).mkdir(parents=True, exist_ok=True)

    def write(self, name: str, text: str) -> None:
        path = self._path / name
        if path.resolve() in self._inputs:
            raise AnchorError(f"{path}: the report would overwrite these rows; rename the file or choose another --out")
        # JSON can hold half of a surrogate pair, which UTF-8 cannot.
        path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
        self._in_use.add(path)

    def include(self, file: Path, suffix: str) -> str:
        """Return a link to the file, copying it in unless it is here already."""
        path = file.resolve()
        if not path.is_relative_to(self._path):
            with file.open("rb") as content:
                path = self._path / ASSETS / (hashlib.file_digest(content, "sha256").hexdigest()[:16] + suffix)
            if path not in self._in_use and path not in self._inputs:
                shutil.copyfile(file, path)
        self._in_use.add(path)
        return quote(path.relative_to(self._path).as_posix())

    def screenshot(self, folder: Path, name: str) -> str | None:
        """Rows may come from anyone, so they can only name an image under their own folder."""
        try:
            path = (folder / name).resolve()
            usable = path.is_relative_to(folder.resolve()) and path.suffix.lower() in _IMAGES and path.is_file()
        except (OSError, ValueError):
            return None
        return self.include(path, path.suffix.lower()) if usable else None

    def remove_stale(self) -> None:
        """Remove what an earlier report left here, so that it is not published with this one."""
        kept = self._in_use | self._inputs
        for folder, ours in ((self._path, _OUR_PAGES), (self._path / ASSETS, _OUR_ASSETS)):
            for path in folder.iterdir():
                if ours.fullmatch(path.name) and path not in kept:
                    path.unlink()
