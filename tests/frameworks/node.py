"""Installs, bundles and starts the application in app/."""

import hashlib
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from benchmark.cache import cached_folder

APP = Path(__file__).parent / "app"


@contextmanager
def serving():
    """Give the address of a running server."""
    command = [_program("node"), _bundles() / "server.cjs"]
    # With an APOLLO_KEY, Apollo Server would send usage reports to its makers.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("APOLLO_")}
    # Leaving the block closes the server's standard input, which ends it.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as server:
        port = server.stdout.readline()
        assert port, "the server did not start; see its error output"
        yield f"http://127.0.0.1:{int(port)}"


def _packages():
    def install(folder):
        folder.mkdir()
        shutil.copy(APP / "package.json", folder)
        options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--legacy-peer-deps"]
        subprocess.run([_program("npm"), "install", *options], cwd=folder, check=True)

    return cached_folder("npm", f"frameworks-{_digest([APP / 'package.json'])}", install) / "node_modules"


def _bundles():
    def build(folder):
        environment = {**os.environ, "NODE_PATH": str(_packages())}
        subprocess.run([_program("node"), APP / "build.cjs", folder], env=environment, check=True)

    return cached_folder("bundles", f"frameworks-{_digest(sorted(APP.rglob('*.*')))}", build)


def _digest(files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]


def _program(name):
    path = shutil.which(name)
    assert path, f"{name} was not found; these tests need Node.js 20 or later"
    return path
