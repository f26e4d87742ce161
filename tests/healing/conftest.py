import pytest

from anchor.api.healing import healer
from tests.healing.library import Library


@pytest.fixture
def library(shared_context, tmp_path, monkeypatch):
    """These pages are drawn at once, so a broken locator need not be waited for."""
    monkeypatch.setattr(healer, "_GRACE_SECONDS", 0.2)
    monkeypatch.chdir(tmp_path)
    library = Library(next(iter(shared_context.pages), None) or shared_context.new_page(), tmp_path)
    yield library
    library.page.unroute_all()
    library.close()
    for popup in shared_context.pages[1:]:
        popup.close()
