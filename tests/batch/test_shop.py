"""The automations in examples/shop, on Django admin, judged from its database."""

import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from benchmark.suites.apps.django_admin import DjangoAdmin
from tests.batch.desk import read_rows
from tests.batch.processes import kill_with_children

pytestmark = pytest.mark.slow


@pytest.fixture
def admin(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "examples" / "shop", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with closing(DjangoAdmin("5.2")) as admin:
        monkeypatch.setenv("ANCHOR_SECRET_PASSWORD", admin.secrets["password"])
        yield admin


def command(admin, *arguments):
    return [sys.executable, "-m", "anchor", "run", *arguments, "--param", f"base={admin.url}"]


def entered(admin):
    return admin.query("SELECT name, sku, price, featured FROM shop_product WHERE sku LIKE '0%' ORDER BY sku")


def test_the_examples_enter_products_and_read_them_back(admin, tmp_path):
    subprocess.run(command(admin, "add-product.toml", "--csv", "products.csv"), check=True)
    assert [tuple(product.values()) for product in entered(admin)] == [
        ("Green teapot", "00417", 24.5, 1), ("Cork board", "00418", 18.25, 0), ("Teapot stand, oak", "00419", 7, 0),
    ]  # fmt: skip
    subprocess.run(command(admin, "list-products.toml", "--param", "search=teapot", "--outputs", "o.csv"), check=True)
    names = [
        cell for row in read_rows(tmp_path / "o.csv") for heading, cell in row.items() if heading.lower() == "name"
    ]
    assert names == ["Green teapot", "Teapot stand, oak"]


@pytest.mark.timeout(3600)
def test_500_rows_with_a_kill_halfway_leave_no_duplicate_and_no_row_unaccounted_for(admin, tmp_path):
    lines = [f"Item {number};{number:05};{number}.25;{('Kitchen', 'Office')[number % 2]}\n" for number in range(500)]
    (tmp_path / "many.csv").write_text("Name;SKU;Price;Category\n" + "".join(lines))
    batch = command(admin, "add-product.toml", "--csv", "many.csv", "--key", "SKU")
    with subprocess.Popen(batch) as first:
        while len(entered(admin)) < 250:
            assert first.poll() is None
            time.sleep(0.2)
        kill_with_children(first.pid)

    status = subprocess.run(batch).returncode
    results = {row["SKU"]: row["status"] for row in read_rows(tmp_path / "many.results.csv")}
    unknown = [sku for sku in results if results[sku] == "unknown"]
    assert Counter(results.values()) == Counter(done=500 - len(unknown), unknown=len(unknown))
    assert len(unknown) <= 1
    assert status == (3 if unknown else 0)

    there = {product["sku"] for product in entered(admin)}
    for sku in unknown:
        decision = "--done" if sku in there else "--retry"
        subprocess.run([sys.executable, "-m", "anchor", "settle", "add-product.toml", decision, sku], check=True)
    subprocess.run(batch, check=True)
    assert [(product["name"], product["sku"], product["price"]) for product in entered(admin)] == [
        (f"Item {number}", f"{number:05}", number + 0.25) for number in range(500)
    ]
    # The shop refuses a second product with the same SKU, so a row that was sent twice would show here.
    assert admin.refusals() == []
