import httpx
import pytest

from tests.frameworks.club import Club
from tests.frameworks.node import serving


@pytest.fixture(scope="session")
def club_server():
    with serving() as url, httpx.Client(base_url=url, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def learned_locks(tmp_path_factory):
    return tmp_path_factory.mktemp("learned")


@pytest.fixture
def club(club_server, shared_context, tmp_path, learned_locks):
    return Club(club_server, shared_context, tmp_path / "add-member.lock.json", learned_locks)
