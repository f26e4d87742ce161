"""Downloads a model's weights from Hugging Face and prepares them.

The hub's own client throws away a file that it was stopped in, and these have gigabytes. So it only finds them.
"""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen
from filelock import FileLock
from tqdm import tqdm

from anchor.core.errors import AnchorError
from anchor.models.local.catalogue import CACHE_SETTING, RECIPES, fetched_path, require

_SMALL_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja")
_PREPARED_SHARE = {"Q4_0": 0.32, "Q8_0": 0.56}
"""The prepared file's size beside that of the weights, with a little to spare."""
_SHA256_DIGITS = 64
_STALLED_SECONDS = 120


@frozen
class _File:
    name: str
    url: str
    size: int
    etag: str
    """For a large file, its SHA-256."""


def fetch(name: str, *, progress: bool = False) -> Path:
    """Give the path of the prepared model. It exists only once it is whole; a download that was stopped is resumed."""
    target = fetched_path(name)
    if target.exists():
        return target
    require("huggingface_hub", "gguf")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _make(name, target, progress)
    except OSError as error:
        raise AnchorError(f"{name} could not be saved: {error}. Set {CACHE_SETTING} to use another folder") from error
    return target


def _make(name: str, target: Path, progress: bool) -> None:
    from anchor.models.local.convert import convert

    recipe = RECIPES[name]
    revision, files = _listing(recipe.repository)
    folder = target.with_suffix(".download") / revision
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = folder / target.name
    unfinished.unlink(missing_ok=True)
    total, present = sum(file.size for file in files), sum(_size(folder / file.name) for file in files)
    needed, free = total - present + total * _PREPARED_SHARE[recipe.quantization], shutil.disk_usage(folder).free
    if needed > free:
        raise AnchorError(
            f"preparing {name} needs {needed / 1e9:.1f} GB in {target.parent}, which has {free / 1e9:.1f} GB free. "
            f"Make room, or set {CACHE_SETTING} to another folder"
        )
    with tqdm(desc="Downloading", total=total, initial=present, unit="B", unit_scale=True, disable=not progress) as bar:
        for file in files:
            for size in _download(file, folder / file.name):
                bar.update(size)
    convert(folder, unfinished, recipe, progress=progress)
    with unfinished.open("r+b") as written:
        os.fsync(written.fileno())
    unfinished.replace(target)
    shutil.rmtree(folder.parent)


def _listing(repository: str) -> tuple[str, list[_File]]:
    """The newest revision and its files, so that a resumed download never mixes two revisions."""
    from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url

    files = []
    with _reaching(repository):
        info = HfApi().model_info(repository)
        for name in (sibling.rfilename for sibling in info.siblings or ()):
            if name in _SMALL_FILES or (name.endswith(".safetensors") and Path(name).name == name):
                url = hf_hub_url(repository, name, revision=info.sha)
                about = get_hf_file_metadata(url)
                files.append(_File(name, url, about.size or 0, about.etag or ""))
    return Path(str(info.sha)).name, files


def _download(file: _File, path: Path) -> Iterator[int]:
    """Add what `path` lacks, and give the size of each piece as it arrives."""
    if _size(path) < file.size:
        with path.open("ab") as output:
            for piece in _pieces(file, _size(path)):
                yield output.write(piece)
    if _size(path) < file.size:
        raise AnchorError(f"the download of {file.name} ended early. Run the command again to resume")
    with path.open("rb") as saved:
        is_intact = len(file.etag) != _SHA256_DIGITS or hashlib.file_digest(saved, "sha256").hexdigest() == file.etag
    if not is_intact or _size(path) > file.size:
        path.unlink()
        raise AnchorError(f"{file.name} arrived damaged and was removed. Run the command again")


def _pieces(file: _File, start: int) -> Iterator[bytes]:
    from huggingface_hub import get_session

    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"}
    with (
        _reaching(file.name),
        get_session().stream("GET", file.url, headers=headers, follow_redirects=True, timeout=_STALLED_SECONDS) as sent,
    ):
        sent.raise_for_status()
        repeated = 0 if sent.status_code == 206 else start  # A mirror may ignore `Range`.
        for piece in sent.iter_bytes():
            yield piece[repeated:]
            repeated = max(repeated - len(piece), 0)


@contextmanager
def _reaching(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub's releases use different HTTP libraries, each with its own errors.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise AnchorError(f"{what} could not be downloaded: {cause}. Run the command again to resume") from error


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
