"""Starts the release that PLAIN_RELEASE names, and notes what each test has really changed in it."""

import os
from contextlib import closing

import pytest

from anchor.browser.launch import QUIET_FLAGS, find_browser
from benchmark.suites.apps import FAMILIES
from benchmark.suites.apps.changes import audit, differences


@pytest.fixture(scope="session")
def browser_type_launch_args(playwright):
    return {"executable_path": find_browser(playwright), "args": list(QUIET_FLAGS)}


@pytest.fixture(scope="module")
def release(request):
    family = FAMILIES[request.path.stem.removeprefix("test_")]
    with closing(family.start(os.environ.get("PLAIN_RELEASE", family.releases[0]))) as application:
        yield application


@pytest.fixture
def app(release, page, request):
    """The application's records are the judge. The test does not see the verdict."""
    release.reset()
    before = release.records()
    page.set_default_timeout(5000)
    yield release
    page.wait_for_timeout(200)
    if hasattr(release, "read"):
        release.read(page)
    made, wanted = differences(before, release.records()), request.node.get_closest_marker("changes").args
    found = audit(made, wanted)
    request.node.user_properties += [
        *(("missing", change) for change in wanted if change not in made),
        *(("wrong", change) for change in (*found.wrong, *found.duplicate)),
    ]
