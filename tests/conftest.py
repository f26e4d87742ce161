import pytest

from anchor.browser.launch import QUIET_FLAGS, find_browser


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args, playwright):
    """Point pytest-playwright's `browser`, `context` and `page` at the browser that the library finds."""
    return {**browser_type_launch_args, "executable_path": find_browser(playwright), "args": list(QUIET_FLAGS)}


@pytest.fixture(scope="module")
def shared_context(browser):
    """One context keeps the libraries cached, and a page costs less than a context."""
    context = browser.new_context()
    yield context
    context.close()
