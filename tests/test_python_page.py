"""The examples and the tables of docs/python.md."""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from attrs import fields_dict

import anchor
from tests.batch.desk import PASSWORD, copy_automations, open_desk

TEXT = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", TEXT, re.DOTALL)
SUBMITTED = [["Ada Quinn"], ["Bo Lind"], ["Cy Moss", "admin"], ["Di Park"], ["Ed Roy"]]


@pytest.mark.parametrize(("example", "names"), list(zip(EXAMPLES, SUBMITTED, strict=True)), ids=range(len(EXAMPLES)))
def test_the_example_does_its_work(example, names, tmp_path):
    copy_automations(tmp_path)
    shutil.copy(Path(__file__).with_name("conftest.py"), tmp_path)
    runner = ["-m", "pytest", "-p", "no:hypothesispytest"] if "def test_" in example else []
    with open_desk() as desk:
        desk.refused, desk.needs_login = {"admin"}, "login.toml" in example
        (tmp_path / "example.py").write_text(example.replace("http://localhost:8000", desk.url))
        environment = {**os.environ, "ANCHOR_SECRET_PASSWORD": PASSWORD}
        subprocess.run([sys.executable, *runner, "example.py"], cwd=tmp_path, env=environment, check=True)
    assert desk.names() == names


def test_the_page_names_every_argument_field_and_method():
    names = {*inspect.signature(anchor.run).parameters, *inspect.signature(anchor.Steps).parameters}
    names |= {*fields_dict(anchor.Result), *fields_dict(anchor.BrowserOptions)}
    names |= {name for name in vars(anchor.Steps) if not name.startswith("_")}
    assert [name for name in names if not re.search(rf"`{name}[`(]", TEXT)] == []
