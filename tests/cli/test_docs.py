"""The examples in the pages on commands, batches and the file format."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from attrs import fields_dict

import anchor
from anchor.automation.steps import Action
from anchor.cli import main
from tests.batch.desk import PASSWORD, copy_automations, open_desk
from tests.cli.commands_page import PAGE, expected_page

ROOT = Path(__file__).parents[2]


def page_text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page_text(name), re.DOTALL)


def test_the_commands_page_matches_the_parser():
    assert PAGE.read_text(encoding="utf-8") == expected_page(), "run: python -m tests.cli.commands_page"


def test_the_format_page_names_every_key_and_action():
    keys = {*fields_dict(anchor.Automation), *fields_dict(anchor.Step), *fields_dict(anchor.Expect), *get_args(Action)}
    assert {key for key in keys if f"`{key}`" not in page_text("automations.md")} == {"path"}


def test_the_format_pages_example_runs(tmp_path, page):
    for name, text in zip(("add.toml", "login.toml"), blocks("automations.md", "toml"), strict=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
    with open_desk() as desk:
        desk.needs_login = True
        params = {"base": desk.url, "name": "Ada", "note": "", "password": PASSWORD}
        first, second = (anchor.run(tmp_path / "add.toml", page=page, params=params) for _ in range(2))
    assert (first.error, first.outputs, second.skipped) == (None, {"number": "1"}, True)
    assert desk.posts == [{"name": "Ada", "zip": "00000", "note": "none", "save": ""}]


def test_the_batch_pages_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy_automations(tmp_path)
    Path("members.csv").write_text(*blocks("batch.md", "csv"), encoding="utf-8")
    with open_desk() as desk:
        commands, program = (
            blocks("batch.md", language)[0].replace("http://localhost:8000", desk.url) for language in ("sh", "python")
        )
        assert [main(shlex.split(line)[1:]) for line in commands.splitlines()] == [0, 0, 0]
        subprocess.run([sys.executable, "-c", program], check=True)
    assert desk.names() == ["Ada Quinn", "João Lima"]


@pytest.mark.parametrize("example", sorted((ROOT / "examples" / "shop").glob("*.toml")), ids=lambda path: path.name)
def test_the_example_automations_are_valid(example):
    assert main(["check", str(example)]) == 0
