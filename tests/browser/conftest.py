import re

import pytest
import tomli_w

import anchor
from tests.browser.bundles import bundle
from tests.browser.site import Site


@pytest.fixture(scope="session")
def _site():
    site = Site()
    yield site
    site.server.close()


@pytest.fixture
def site(_site):
    _site.saved.clear()
    _site.swap.clear()
    return _site


@pytest.fixture
def page(shared_context):
    yield shared_context.new_page()
    for each in shared_context.pages:
        each.close()


@pytest.fixture
def run(site, page, tmp_path):
    """Run steps on one of the pages. A step is a dict, or (action, target, value). Runs in one test share a lock."""

    def run(name, *steps, params=None, **options):
        # A first build takes longer than a page may take to open.
        if kit := re.match(r"kit\.html\?kit=(\w+)", name):
            bundle(kit[1])
        keys = ("action", "target", "value")
        written = [step if isinstance(step, dict) else dict(zip(keys, step, strict=False)) for step in steps]
        path = tmp_path / "task.toml"
        path.write_text(tomli_w.dumps({"url": "{base}/" + name, "steps": written}), encoding="utf-8")
        return anchor.run(path, page=page, params={"base": site.url, **(params or {})}, **options)

    return run


@pytest.fixture
def save(run, site):
    """Run steps, click Save, and give the fields of the one write that the server got."""

    def save(name, *steps, **options):
        site.saved.clear()
        result = run(name, *steps, ("click", "Save"), **options)
        assert result.status == "done", result.error
        [fields] = site.saved
        return fields

    return save
