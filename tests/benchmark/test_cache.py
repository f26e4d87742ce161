import hashlib
import io
import json
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from anchor import AnchorError
from benchmark import cache
from benchmark.serving import serve_folder


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHOR_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """A registry on loopback that holds widget 1.0.0, on a machine without npm."""
    folder = tmp_path / "registry"
    folder.mkdir()
    with tarfile.open(folder / "widget.tgz", "w:gz") as archive:
        for name in ("package/dist/widget.js", "package/../escaped.js"):
            member = tarfile.TarInfo(name)
            member.size = 2
            archive.addfile(member, io.BytesIO(b"42"))
    server = serve_folder(folder)
    checksum = hashlib.sha1((folder / "widget.tgz").read_bytes()).hexdigest()
    release = {"dist": {"tarball": f"{server.url}/widget.tgz", "shasum": checksum}}
    (folder / "widget").write_text(json.dumps({"versions": {"1.0.0": release}}))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("NPM_CONFIG_REGISTRY", server.url)
    yield folder
    server.close()


def test_without_npm_a_package_comes_from_the_configured_registry_once(registry):
    folder = cache.npm_package("widget", "1.0.0")
    (registry / "widget.tgz").unlink()
    assert cache.npm_package("widget", "1.0.0") == folder
    assert (folder / "dist/widget.js").read_text() == "42"


def test_an_archive_writes_nothing_outside_its_folder(registry):
    cache.npm_package("widget", "1.0.0")
    assert not list(cache.cache_dir().rglob("escaped.js"))


def test_a_damaged_download_is_refused(registry):
    (registry / "widget.tgz").write_bytes(b"cut short")
    with pytest.raises(AnchorError, match="checksum"):
        cache.npm_package("widget", "1.0.0")


def test_a_missing_release_is_named(registry):
    with pytest.raises(AnchorError, match=r"no release 2\.0\.0 of widget"):
        cache.npm_package("widget", "2.0.0")


def test_an_interrupted_install_starts_again_from_nothing():
    def interrupted(folder):
        folder.mkdir()
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.cached_folder("kind", "name", interrupted)
    folder = cache.cached_folder("kind", "name", lambda folder: (folder / "whole").mkdir(parents=True))
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]


def test_workers_that_ask_together_share_one_install():
    builds = []

    def build(folder):
        builds.append(folder)
        folder.mkdir()

    with ThreadPoolExecutor(4) as pool:
        folders = set(pool.map(lambda _: cache.cached_folder("kind", "name", build), range(4)))
    assert builds == list(folders)


def test_a_wrong_python_setting_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ANCHOR_APPS_PYTHON", str(tmp_path / "absent"))
    with pytest.raises(AnchorError, match=r"is not Python 3\.11; correct ANCHOR_APPS_PYTHON"):
        cache.python_environment("old", ["six==1.16.0"])


@pytest.mark.slow
def test_without_uv_an_environment_is_made_by_pip(monkeypatch):
    monkeypatch.setattr(cache, "_find_uv", lambda: None)
    python = cache.python_environment("old", ["six==1.16.0"])
    assert subprocess.check_output([python, "-c", "import six; print(six.__version__)"], text=True) == "1.16.0\n"
