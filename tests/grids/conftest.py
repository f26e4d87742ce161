import pytest
import tomli_w

import anchor
from tests.grids.server import Depot


@pytest.fixture(scope="session")
def _depot():
    depot = Depot()
    yield depot
    depot.server.close()


@pytest.fixture
def depot(_depot):
    _depot.saved, _depot.delay = [], 0
    return _depot


@pytest.fixture
def run(depot, shared_context, tmp_path):
    """Run steps on the depot's page. Runs in one test share a lock."""
    page = shared_context.new_page()

    def run(*steps, **options):
        path = tmp_path / "task.toml"
        path.write_text(tomli_w.dumps({"url": depot.url, "steps": steps}), encoding="utf-8")
        return anchor.run(path, page=page, **options)

    yield run
    page.close()


@pytest.fixture
def read(run):
    """Give what one `extract` step reads, or its error code."""

    def read(kind, target="Stock", timeout=10, **more):
        step = {"action": "extract", "read": kind, "output": "found", **({"target": target} if target else {}), **more}
        result = run(step, timeout=timeout)
        print(result.error)  # Shown if the test fails.
        return result.outputs["found"] if result else result.code

    return read
