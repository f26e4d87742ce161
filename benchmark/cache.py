"""Downloads that outlive a run: npm packages and Python environments."""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import ssl
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath

import httpx
from filelock import FileLock

from anchor import AnchorError

CACHE_SETTING = "ANCHOR_CACHE"
PYTHON_SETTING = "ANCHOR_APPS_PYTHON"
REGISTRY_SETTING = "NPM_CONFIG_REGISTRY"
# The old releases import modules that later Pythons removed, such as distutils and cgi.
PYTHON_VERSION = "3.11"
# Written last, so that a folder without it is known to be an interrupted install.
_COMPLETE = ".complete"
_ERROR_TAIL = 1500


def cache_dir() -> Path:
    folder = Path(os.environ.get(CACHE_SETTING) or "~/.cache/anchor-web").expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AnchorError(f"{folder}: the cache cannot be made ({error.strerror}); set {CACHE_SETTING}") from error
    return folder


def npm_package(name: str, version: str) -> Path:
    """Give the folder of an unpacked npm package, without its dependencies. None of its scripts is run."""

    def install(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            _unpack(_npm_archive(name, version, Path(scratch)), folder)

    return cached_folder("npm", f"{name}-{version}", install)


def python_environment(name: str, requirements: Sequence[str]) -> Path:
    """Give the interpreter of a Python 3.11 environment that holds `requirements`."""

    def install(folder: Path) -> None:
        python = str(_interpreter(folder))
        if uv := _find_uv():
            _run(uv, "venv", "--no-project", "--python", _find_python(), str(folder))
            _run(uv, "pip", "install", "--python", python, *requirements)
        else:
            _run(_find_python(), "-m", "venv", str(folder))
            _run(python, "-m", "pip", "install", *requirements)

    digest = hashlib.sha256("\n".join(sorted(requirements)).encode()).hexdigest()[:8]
    folder = cached_folder("environments", f"{name}-{digest}", install, lambda made: _interpreter(made).exists())
    return _interpreter(folder)


def cached_folder(
    kind: str, name: str, build: Callable[[Path], None], usable: Callable[[Path], bool] = Path.is_dir
) -> Path:
    """Build a folder once, however many processes ask at the same time. `build` is given a path that is free."""
    folder = cache_dir() / kind / re.sub(r"[^\w.@-]", "+", name)
    folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not ((folder / _COMPLETE).exists() and usable(folder)):
            shutil.rmtree(folder, ignore_errors=True)
            # Built in place and not renamed, because an environment's scripts hold its path.
            build(folder)
            (folder / _COMPLETE).touch()
    return folder


def _run(*command: str, cwd: Path | None = None) -> None:
    done = subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise AnchorError(f"`{' '.join(command)}` failed:\n{(done.stderr or done.stdout).strip()[-_ERROR_TAIL:]}")


def _interpreter(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _find_uv() -> str | None:
    return shutil.which("uv", path=sysconfig.get_path("scripts")) or shutil.which("uv")


def _find_python() -> str:
    if setting := os.environ.get(PYTHON_SETTING):
        if _is_wanted_python(setting):
            return setting
        raise AnchorError(f"{setting} is not Python {PYTHON_VERSION}; correct {PYTHON_SETTING}")
    for candidate in _python_candidates():
        if _is_wanted_python(candidate):
            return candidate
    raise AnchorError(
        f"the benchmark's old applications need Python {PYTHON_VERSION}, and none was found. "
        f"Run `uv python install {PYTHON_VERSION}`, or set {PYTHON_SETTING} to the path of one"
    )


def _python_candidates() -> Iterator[str]:
    yield sys.executable
    # Every folder is tried, since a version manager's shim may come first and lead nowhere.
    for folder in os.get_exec_path():
        if found := shutil.which(f"python{PYTHON_VERSION}", path=folder):
            yield found
    if uv := _find_uv():
        yield subprocess.run([uv, "python", "find", PYTHON_VERSION], capture_output=True, text=True).stdout.strip()


def _is_wanted_python(command: str) -> bool:
    try:
        answer = subprocess.run([command, "--version"], capture_output=True, text=True)
    except OSError:
        return False
    return answer.stdout.startswith(f"Python {PYTHON_VERSION}.")


def _npm_archive(name: str, version: str, scratch: Path) -> Path:
    if npm := shutil.which("npm"):
        _run(npm, "pack", "--ignore-scripts", "--loglevel=error", f"{name}@{version}", cwd=scratch)
        return next(scratch.glob("*.tgz"))
    archive = scratch / "package.tgz"
    archive.write_bytes(_download(name, version))
    return archive


def _download(name: str, version: str) -> bytes:
    registry = _configured_registry()
    try:
        with httpx.Client(follow_redirects=True, timeout=120, verify=ssl.create_default_context()) as client:
            listing = client.get(f"{registry}/{name.replace('/', '%2f')}").raise_for_status().json()
            release = listing["versions"][version]["dist"]
            content = client.get(release["tarball"]).raise_for_status().content
    except KeyError as error:
        raise AnchorError(f"{registry} has no release {version} of {name}") from error
    except (httpx.HTTPError, ValueError) as error:
        raise AnchorError(f"{name}@{version} could not be fetched from {registry}: {error}") from error
    if "integrity" in release:
        algorithm, _, wanted = release["integrity"].partition("-")
        intact = base64.b64encode(hashlib.new(algorithm, content).digest()).decode() == wanted
    else:
        intact = hashlib.sha1(content).hexdigest() == release.get("shasum")
    if not intact:
        raise AnchorError(f"{name}@{version} from {registry} does not match its checksum; try again")
    return content


def _configured_registry() -> str:
    if setting := os.environ.get(REGISTRY_SETTING) or os.environ.get(REGISTRY_SETTING.lower()):
        return setting.rstrip("/")
    for file in (Path(".npmrc"), Path.home() / ".npmrc"):
        text = file.read_text("utf-8-sig", errors="replace") if file.is_file() else ""
        if found := re.search(r"""^\s*registry\s*=\s*["']?([^\s"']+)""", text, re.MULTILINE):
            return found[1].rstrip("/")
    raise AnchorError(f"npm was not found. Install Node.js, or set {REGISTRY_SETTING} to an npm registry's address")


def _unpack(archive: Path, folder: Path) -> None:
    """Take plain files only, without the archive's top folder, and nothing that would land outside."""
    folder.mkdir()
    with tarfile.open(archive) as tar:
        for member in tar:
            target = folder.joinpath(*PurePosixPath(member.name).parts[1:]).resolve()
            if member.isfile() and folder in target.parents and (source := tar.extractfile(member)):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(source.read())
