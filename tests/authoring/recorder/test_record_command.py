"""`anchor record` as a process of its own, and the examples in docs/recording.md."""

import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import anchor
from anchor.cli import main
from tests.authoring.club.server import serve_club

PAGE = (Path(__file__).parents[3] / "docs" / "recording.md").read_text(encoding="utf-8")
SAMPLES = Path(__file__).parents[1] / "importers" / "samples"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def window(playwright, browser_type_launch_args, tmp_path):
    """A browser that both the command and the test's stand-in for a person can reach."""
    flags = [*browser_type_launch_args["args"], "--remote-debugging-port=0"]
    context = playwright.chromium.launch_persistent_context(
        tmp_path / "profile", **browser_type_launch_args | {"args": flags}
    )
    yield context, "http://127.0.0.1:" + (tmp_path / "profile" / "DevToolsActivePort").read_text().split()[0]
    context.close()


@pytest.mark.parametrize("ending", ["close", pytest.param("interrupt", marks=pytest.mark.slow)])
def test_the_command_in_the_manual_writes_the_file_that_it_shows(window, tmp_path, ending):
    context, address = window
    with serve_club() as club:
        arguments = shlex.split(blocks("sh")[0].replace("http://localhost:8000", club.url))
        with context.expect_page(timeout=60_000) as opened:
            command = subprocess.Popen(
                [sys.executable, "-m", *arguments, "--connect", address],
                cwd=tmp_path,
                text=True,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        try:
            page = opened.value
            page.on("dialog", lambda dialog: dialog.accept())
            button = page.get_by_role("row").filter(has_text="Bo Lind").get_by_role("button")
            button.wait_for()
            with page.expect_navigation():
                button.click()
            page.close() if ending == "close" else command.send_signal(signal.SIGINT)
            said = command.communicate(timeout=60)[0]
        finally:
            command.kill()
    assert (command.returncode, club.writes) == (0, [("/members/13/suspend", {})])
    assert (tmp_path / "suspend.toml").read_text() == blocks("toml")[0]
    assert '"suspend"' in (tmp_path / "suspend.lock.json").read_text()
    assert "anchor run suspend.toml --param base=... --param member=..." in said


@pytest.mark.slow
def test_the_program_in_the_manual_records_its_task(tmp_path):
    with serve_club() as club:
        program = blocks("python")[0].replace("http://localhost:8000", club.url)
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert club.writes == [("/api/notes", {"note": "Back at two"})]
    assert [step.value for step in anchor.load_automation(tmp_path / "note.toml").steps] == ["{note}", None]


def test_the_imports_in_the_manual_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "codegen-python.txt", "script.py")
    shutil.copy(SAMPLES / "devtools.json", "recording.json")
    assert [main(shlex.split(line)[1:]) for line in blocks("sh")[1].splitlines()] == [0, 0]
    assert anchor.load_automation("join.toml").url == "{base}/login"
    assert 'value = "{name}"' in Path("add.toml").read_text(encoding="utf-8")
