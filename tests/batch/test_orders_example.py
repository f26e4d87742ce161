"""The worked example of docs/flow.md."""

import runpy
import shlex
import shutil
from contextlib import closing

from anchor.cli import main
from benchmark.serving import Server
from tests.batch.desk import read_rows
from tests.cli.test_docs import ROOT, blocks

EXAMPLE = ROOT / "examples" / "orders"


def test_the_example_enters_each_order_once_and_its_lock_holds_no_row(tmp_path, monkeypatch, capsys):
    shown = blocks("flow.md", "csv") + blocks("flow.md", "toml")
    assert shown == [(EXAMPLE / name).read_text(encoding="utf-8") for name in ("orders.csv", "enter-order.toml")]
    monkeypatch.chdir(shutil.copytree(EXAMPLE, tmp_path / "orders"))
    desk = runpy.run_path("desk.py")
    with closing(Server(desk["Desk"])) as server:
        command = shlex.split(blocks("flow.md", "sh")[0].replace("http://localhost:8000", server.url))[1:]
        assert [main(command), main(command)] == [0, 0], capsys.readouterr()
    assert desk["orders"] == [
        "Quay Bakery: 12 Flour, 3 Yeast", "Mill Cafe: 5 Butter", "Mill Cafe: 2 Cocoa, 6 Honey, 40 Walnuts",
    ]  # fmt: skip
    assert [row["number"] for row in read_rows(tmp_path / "orders" / "orders.results.csv")] == list("112333")
    assert "3 groups: 3 done (0 run now)" in capsys.readouterr().out
    lock = (tmp_path / "orders" / "enter-order.lock.json").read_text(encoding="utf-8")
    assert not [word for word in ("Quay", "Mill", "Flour", "Yeast", "Butter", "Cocoa", "Honey") if word in lock]
