import pytest

from benchmark.suites import apps


@pytest.fixture(scope="session")
def suite():
    suite = apps.create(seed=1)
    yield suite
    suite.close()
