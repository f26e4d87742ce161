"""Installs the component libraries that need a bundler, and bundles the pages in kits/ with them."""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from benchmark.cache import cached_folder

KITS = Path(__file__).with_name("kits")


def bundle(kit, kits=KITS):
    """Give a folder that holds the kit's script and style sheet. It is built again when a source changes."""
    source = kits / f"{kit}.jsx"

    def build(folder):
        modules = _packages(kits)
        options = ["--bundle", "--minify", "--jsx=automatic", "--log-level=error", f"--outdir={folder}"]
        fonts = [f"--loader:.{kind}=empty" for kind in ("woff", "woff2")]
        command = [modules / ".bin/esbuild", source, *options, *fonts]
        subprocess.run(command, env={**os.environ, "NODE_PATH": str(modules)}, check=True)
        (folder / f"{kit}.css").touch()

    shared = [*sorted(kits.glob("*form.jsx")), *kits.glob("common.js"), kits / "package.json"]
    return cached_folder("bundles", f"{kit}-{_digest(source, *shared)}", build)


def _packages(kits):
    def install(folder):
        folder.mkdir()
        shutil.copy(kits / "package.json", folder)
        options = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--legacy-peer-deps"]
        subprocess.run([shutil.which("npm") or "npm", "install", "--prefer-offline", *options], cwd=folder, check=True)

    return cached_folder("npm", f"kits-{_digest(kits / 'package.json')}", install) / "node_modules"


def _digest(*files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
