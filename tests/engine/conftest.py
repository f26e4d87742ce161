import pytest

from tests.engine.office import Office, Site


@pytest.fixture
def office(shared_context, tmp_path):
    """Opening a page costs as much as a run, so tests take over the page of the one before."""
    office = Office(tmp_path, next(iter(shared_context.pages), None) or shared_context.new_page())
    yield office
    office.close()
    for popup in shared_context.pages[1:]:
        popup.close()
    shared_context.clear_cookies()


@pytest.fixture
def private_office(page, tmp_path):
    """For tests that break their page or log in."""
    office = Office(tmp_path, page)
    yield office
    office.close()


@pytest.fixture
def own(tmp_path):
    """An office whose runs start their own browser."""
    office = Office(tmp_path)
    yield office
    office.close()


@pytest.fixture
def other_site():
    site = Site(prefix="/staging/app")
    yield site
    site.close()
