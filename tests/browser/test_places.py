import pytest


@pytest.mark.parametrize("address", ["shadow.html", "frames.html", "frames.html?host=localhost", "strict.html"])
def test_a_form_is_filled_in_a_shadow_root_in_a_frame_and_under_a_strict_policy(save, address):
    assert save(address, ("fill", "Name", "Ada")) == {"name": "Ada"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("inner", "step", "field", "sent"),
    [
        ("select2", ("select", "Country", "Guinea"), "country", "gn"),
        ("flatpickr", ("fill", "Due date", "2031-03-05"), "due", "2031-03-05"),
    ],
)
def test_widgets_work_in_a_cross_site_frame(save, inner, step, field, sent):
    assert save(f"frames.html?host=localhost&page={inner}.html", step)[field] == sent


def test_a_closed_shadow_root_is_named_as_the_cause(run):
    result = run("shadow.html?closed", ("fill", "Name", "Ada"))
    assert result.code == "target_not_found"
    assert "closed shadow root" in result.error


def test_the_run_goes_on_in_a_new_tab(save):
    assert save("windows.html", ("click", "Profile"), ("fill", "Name", "Ada")) == {"name": "Ada"}


def test_the_run_comes_back_from_a_pop_up_that_closes_itself(save):
    assert save("windows.html", ("click", "Pick a person"), ("click", "Ada")) == {"owner": "Ada"}


def test_a_confirm_is_accepted_only_when_the_step_says_so(run, site):
    result = run("dialogs.html", ("click", "Delete"))
    assert (result.code, site.saved) == ("unexpected_dialog", [])
    assert "Delete it for good?" in result.error
    result = run("dialogs.html", {"action": "click", "target": "Delete", "dialog": "accept"})
    assert (result.error, site.saved) == (None, [{"did": "delete"}])


def test_an_alert_can_be_expected(run):
    assert run("dialogs.html", {"action": "click", "target": "Check", "expect": {"text": "All is well"}}).error is None


def test_the_step_after_a_single_page_navigation_acts_on_the_new_view(save):
    for _ in ("learn", "replay"):
        assert save("single_page.html", ("click", "Profile"), ("fill", "Name", "Ada")) == {"name": "Ada"}


@pytest.mark.parametrize("command", ["Rebuild", pytest.param("Reindex", marks=pytest.mark.slow)])
def test_a_menu_that_opens_on_hover_is_opened(run, site, command):
    result = run("hover_menu.html", ("click", command))
    assert (result.error, site.saved) == (None, [{"did": command.lower()}])


@pytest.mark.parametrize(("address", "order"), [("tabulator.html", "Order 112"), ("tabulator.html?paged", "Order 44")])
def test_a_row_is_looked_for_in_a_virtualised_or_paginated_grid(run, site, address, order):
    result = run(address, {"action": "click", "target": "Ship", "within": order})
    assert (result.error, site.saved) == (None, [{"order": order}])


@pytest.mark.slow
@pytest.mark.parametrize("address", ["tabulator.html", "tabulator.html?paged"])
def test_no_other_row_is_taken_for_one_that_is_not_in_the_grid(run, site, address):
    result = run(address, {"action": "click", "target": "Ship", "within": "Order 1000"})
    assert (result.code, site.saved) == ("target_not_found", [])
