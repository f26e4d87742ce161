import pytest

import anchor
from tests.batch.desk import copy_automations, open_desk
from tests.batch.scripted import Scripted


@pytest.fixture
def desk():
    with open_desk() as desk:
        yield desk


@pytest.fixture
def automation(tmp_path):
    return copy_automations(tmp_path)


@pytest.fixture
def rows(tmp_path):
    return tmp_path / "rows.csv"


@pytest.fixture
def runner(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr("anchor.batch.run.PageRunner", lambda *_: scripted)
    return scripted


@pytest.fixture
def batch(automation, rows, runner):
    """Runs the batch with the scripted runner."""

    def batch(file=rows, params=(), **options):
        return anchor.run_batch(automation, file, params={"base": "http://127.0.0.1", **dict(params)}, **options)

    return batch
