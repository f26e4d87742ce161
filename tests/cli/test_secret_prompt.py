from contextlib import nullcontext

import pytest

from anchor import Result
from anchor.cli import main
from tests.engine.office import fill, write_automation


@pytest.fixture
def terminal(monkeypatch, tmp_path):
    """Gives the command, the questions that were asked, and the values that a run began with."""
    task = write_automation(tmp_path / "a.toml", [fill("Name", "{name}"), fill("Key", "{key}")], secrets=["key"])
    asked, given = [], []

    async def carry_out(order, *_):
        given.append(order.job.params["key"])
        return Result(status="done")

    monkeypatch.setattr("anchor.cli.prompts.at_terminal", lambda: True)
    monkeypatch.setattr("anchor.cli.prompts.getpass", lambda prompt, stream: asked.append(prompt) or "Wren7Cove")
    monkeypatch.setattr("anchor.api.run.Order.carry_out", carry_out)
    return ["run", str(task), "--param", "base=http://127.0.0.1:9"], asked, given


def test_a_missing_secret_is_asked_for_once(terminal, page, monkeypatch):
    monkeypatch.setattr("anchor.api.run.given_or_new_page", lambda *_: nullcontext(page))
    command, asked, given = terminal
    assert (main([*command, "--param", "name=Ada"]), asked, given) == (0, ["The secret key: "], ["Wren7Cove"])


def test_a_batch_asks_unless_the_secret_is_a_column(terminal, tmp_path):
    command, asked, _ = terminal
    for text, questions in (("name,key\nAda,Tern4\n", 0), ("name\nAda\n", 1)):
        (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
        assert (main([*command, "--csv", str(tmp_path / "rows.csv"), "--dry-run"]), len(asked)) == (0, questions)


@pytest.mark.parametrize("more", [["--param", "name=Ada", "--json"], []], ids=["json", "another is missing too"])
def test_nothing_is_asked_where_it_would_not_help(terminal, more):
    command, asked, _ = terminal
    assert (main([*command, *more]), asked) == (2, [])
