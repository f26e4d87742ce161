import pytest

SINGLE = ["select2", "select2_remote", "choices", "shoelace_select", "boxes", "autocomplete", "plain_drop_down"]
MULTIPLE = ["native_select", "select2", "choices", "shoelace_select", "boxes", "chips"]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize("widget", SINGLE)
def test_the_option_is_chosen_and_not_its_longer_namesake(save, widget):
    assert save(f"{widget}.html", ("select", "Country", "Guinea"))["country"] == "gn"


@pytest.mark.parametrize("widget", MULTIPLE)
def test_a_multi_select_ends_with_exactly_the_wanted_set(save, widget):
    saved = save(f"{widget}.html", ("select", "Colours", ["Teal", "Blue", "Green"]))
    assert sorted(saved["colours"].split("|")) == ["blue", "green", "teal"]


@pytest.mark.parametrize("widget", [each if each == "chips" else slow(each) for each in MULTIPLE])
def test_one_value_replaces_all_that_a_multi_select_held(save, widget):
    assert save(f"{widget}.html", ("select", "Colours", "Teal"))["colours"] == "teal"


@pytest.mark.slow
@pytest.mark.parametrize("widget", MULTIPLE)
def test_an_empty_value_clears_a_multi_select(save, widget):
    assert "colours" not in save(f"{widget}.html", ("select", "Colours", ""))


@pytest.mark.parametrize("widget", ["autocomplete", slow("select2"), slow("choices"), slow("shoelace_select")])
def test_fill_takes_the_suggestion_that_reads_as_the_value(save, widget):
    assert save(f"{widget}.html", ("fill", "Country", "Guinea"))["country"] == "gn"


@pytest.mark.parametrize("widget", [each if each == "boxes" else slow(each) for each in SINGLE])
def test_a_missing_option_stops_the_run_before_it_saves(run, site, widget):
    result = run(f"{widget}.html", ("select", "Country", "Guin"), ("click", "Save"))
    assert (result.code, site.saved) == ("option_not_found", [])


def test_a_widget_that_takes_another_option_is_caught(run, site):
    result = run("plain_drop_down.html?faulty", ("select", "Country", "Guinea"), ("click", "Save"))
    assert (result.code, site.saved) == ("verify_failed", [])
    assert "Guinea-Bissau" in result.error
