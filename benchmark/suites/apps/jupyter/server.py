"""Starts one release of Jupyter Notebook and reads its folder."""

from __future__ import annotations

import shutil

import httpx

from benchmark.suites.apps.changes import Records
from benchmark.suites.apps.process import HostedApplication

RELEASES = {
    "6.4.13": ("traitlets<5.10", "setuptools<80"),
    "6.5.7": ("setuptools<80",),
    "7.0.8": ("httpx<0.28",),
    "7.6.6": (),
}
# Each file holds one line, by which it is known again after a renaming.
FILES = {
    "archive/minutes.txt": "minutes",
    "budget.csv": "budget",
    "draft.txt": "first draft",
    "draft2.txt": "second draft",
    "notes.txt": "notes",
    "old-notes.txt": "old notes",
}


class Jupyter(HostedApplication):
    """The file browser is at `url + "/tree"`, behind `secrets["password"]`."""

    def __init__(self, release: str) -> None:
        requirements = [f"notebook=={release}", *RELEASES[release]]
        super().__init__("serve_jupyter.py", f"notebook-{release}", requirements, {"RELEASE": release})
        self.files = self.folder / "files"
        self.reset()

    def reset(self) -> None:
        self._stop_kernels()
        for entry in [*self.files.iterdir(), *self.folder.glob("preferences/*/*")]:
            if entry.is_dir():
                shutil.rmtree(entry)
            else:
                entry.unlink()
        for name, text in FILES.items():
            (self.files / name).parent.mkdir(exist_ok=True)
            (self.files / name).write_text(text)

    def records(self) -> Records:
        files: dict[object, dict[str, object]] = {}
        folders: dict[object, dict[str, object]] = {}
        for path in self.files.rglob("*"):
            name = path.relative_to(self.files).as_posix()
            # Jupyter makes checkpoints by itself when a file is merely opened.
            if ".ipynb_checkpoints" in path.parts:
                continue
            if path.is_dir():
                folders[name] = {"name": name}
            else:
                files[name] = {"name": name, "text": path.read_text(errors="replace")}
        return {"file": files, "folder": folders}

    def _stop_kernels(self) -> None:
        headers = {"Authorization": f"token {self.secrets['password']}"}
        with httpx.Client(base_url=self.url, headers=headers, timeout=60, trust_env=False) as client:
            for session in client.get("/api/sessions").raise_for_status().json():
                client.delete(f"/api/sessions/{session['id']}")
