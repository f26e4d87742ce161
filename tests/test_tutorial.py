"""Runs the commands of docs/tutorial.md, and compares what they print with what the page shows."""

import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]
PROGRAMS = {"anchor": [sys.executable, "-m", "anchor"], "python": [sys.executable]}
# Unbuffered, so that standard output and standard error come in the order that a terminal shows.
ENVIRONMENT = {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


def transcript(name):
    """Each command of the page's console blocks, with the output that is shown for it."""
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.DOTALL)
    return [tuple(entry.split("\n", 1)) for entry in re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return str(probe.getsockname()[1])


class Terminal(ExitStack):
    """As much of a shell as the page uses."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.statuses = folder, []

    def enter(self, command):
        program, *arguments = shlex.split(command)
        if program == "cd":
            self.folder /= arguments[0]
            return ""
        in_background = arguments[-1] == "&"
        process = subprocess.Popen(
            [*PROGRAMS.get(program, [program]), *arguments[: -1 if in_background else None]],
            cwd=self.folder,
            env=os.environ | ENVIRONMENT | {"TMPDIR": str(self.folder.parent)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.enter_context(process)
        self.callback(process.kill)
        if in_background:
            return process.stdout.readline()
        printed = process.communicate()[0]
        if arguments[0] == "run":
            self.statuses.append(process.returncode)
        return re.sub(r"^ *\d+%\|.*\n|\A\n", "", printed, flags=re.MULTILINE)


def test_each_command_prints_what_the_tutorial_shows(tmp_path):
    port = free_port()
    for file in shutil.copytree(ROOT / "examples/club", tmp_path / "clone/examples/club").glob("*.py"):
        file.write_text(file.read_text(encoding="utf-8").replace("8000", port), encoding="utf-8")
    with Terminal(tmp_path / "clone") as terminal:
        for command, shown in transcript("docs/tutorial.md"):
            printed = terminal.enter(command).replace(f"localhost:{port}", "localhost:8000")
            assert re.fullmatch(".+".join(map(re.escape, shown.split("…"))), printed), f"$ {command}\n{printed}"
        club = httpx.get(f"http://127.0.0.1:{port}/members", trust_env=False).text
    assert terminal.statuses == [0, 1, 0, 1]
    assert re.findall("<tr><td>(.*?)<", club) == ["Ada Quinn", "Bo Lind", "João Lima", "Di Park"]
    assert "Charges: 0" in club


def test_the_heal_in_the_readme_is_the_tutorials():
    shown, tested = transcript("README.md"), transcript("docs/tutorial.md")
    assert [entry for entry in shown if entry not in tested] == []
    assert any("repaired:" in output for _, output in shown)
