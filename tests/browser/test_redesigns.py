"""A task is learned on one kind of widget, and replayed on another."""

import pytest

COUNTRY = [("select", "Country", "Guinea")], {"country": "gn"}
COLOURS = [("select", "Colours", ["Teal"])], {"colours": "teal"}
DATE = [("fill", "Due date", "2031-03-05")], {"due": "2031-03-05"}
NOTES = [("fill", "Notes", "Call Ada")], {"notes": "Call Ada"}
SWITCHES = [("check", "Alerts"), ("uncheck", "Weekly digest")], {"alerts": "on", "digest": None}
NAME = [("fill", "Name", "Ada")], {"name": "Ada"}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("before", "after", "task"),
    [
        ("native_select", "choices", COUNTRY),
        ("native_date", "flatpickr", DATE),
        slow("textarea", "quill", NOTES),
        slow("native_select", "select2", COUNTRY),
        slow("select2", "shoelace_select", COUNTRY),
        slow("shoelace_select", "boxes", COUNTRY),
        slow("boxes", "native_select", COUNTRY),
        slow("select2_remote", "autocomplete", COUNTRY),
        slow("autocomplete", "plain_drop_down", COUNTRY),
        slow("plain_drop_down", "select2_remote", COUNTRY),
        slow("choices", "boxes", COLOURS),
        slow("boxes", "select2", COLOURS),
        slow("flatpickr", "native_date", DATE),
        slow("flatpickr", "plain_calendar", DATE),
        slow("quill", "textarea", NOTES),
        slow("styled_boxes", "shoelace_form", SWITCHES),
        slow("shoelace_form", "styled_boxes", SWITCHES),
        slow("name_form", "shadow", NAME),
    ],
)
def test_the_same_values_are_saved_through_the_new_widget(save, site, before, after, task):
    steps, wanted = task
    for design in (before, after):
        site.swap["form.html"] = f"{design}.html"
        saved = save("form.html", *steps)
        assert {name: saved.get(name) for name in wanted} == wanted
