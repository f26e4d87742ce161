"""Controls that close an overlay or show more of a page, and commit to nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from anchor.grounding.control import Control
from anchor.grounding.description import family
from anchor.language import lexicon
from anchor.language.likeness import consequences


def _said(control: Control) -> str:
    return control.label or lexicon.identifier_words(f"{control.icon} {control.classes} {control.id}")


def dismissal(text: str, controls: Iterable[Control]) -> Control | None:
    """The control of an overlay that closes it with the least commitment, if any does."""
    pressed = [control for control in controls if family(control.role) == "pressed" and not _leaves_page(control)]
    about_cookies = lexicon.mentions(text, "cookies")
    commits = lexicon.mentions(text, "commits")

    def closes(control: Control) -> bool:
        said = _said(control)
        named = lexicon.begins_with(said, "dismiss") if control.label else lexicon.mentions(said, "dismiss")
        return named and not lexicon.mentions(said, "commits") and not _also_does_more(said)

    ways: list[Callable[[Control], bool]] = [
        closes,
        lambda control: about_cookies and lexicon.begins_with(control.label, "refuse_cookies"),
        lambda control: not commits and "?" not in text and lexicon.is_one_of(control.label, "acknowledge"),
        lambda control: about_cookies and not commits and lexicon.begins_with(control.label, "accept_cookies"),
    ]
    return next((control for way in ways for control in pressed if way(control)), None)


def _also_does_more(label: str) -> bool:
    """Labels such as "Close account" and "Close and accept" begin as a dismissal does."""
    words = lexicon.fold(label).split()
    return lexicon.mentions(label, "records") or bool(consequences(" ".join(words[1:])))


def _leaves_page(control: Control) -> bool:
    return bool(control.href) and (not control.href.startswith("#") or control.href.startswith(("#/", "#!")))


def is_harmless(control: Control) -> bool:
    """Whether it may be pressed just to see what it shows."""
    pressable = family(control.role) == "pressed" and not (control.hidden or control.disabled or control.submit)
    # A link in a list opens its own record, whose form would then be taken for the wanted one.
    opens_a_record = control.in_list and bool(control.href) and not control.scopes
    return (
        pressable
        and not opens_a_record
        and (control.role != "option" or control.collapsed)
        and not _leaves_page(control)
        and (control.role == "tab" or not consequences(control.label))
    )


def is_of_another_row(control: Control, target: Control) -> bool:
    return control.in_list and control.record != target.record and not control.scopes


def only_shows(opener: Control, target: Control, tied: list[Control]) -> bool:
    """Whether a control that the page ties to a hidden target does no more than show it.

    A dialog that every row opens acts on whichever row opened it last.
    """
    is_shared = any(other.record != opener.record and other.label == opener.label for other in tied)
    starts_an_operation = opener.role != "tab" and consequences(opener.label) - {"save", "confirm"}
    return not (
        opener.submit
        or opener.selected
        or starts_an_operation
        or (is_of_another_row(opener, target) and (target.dialog or is_shared))
    )


def is_expander(control: Control) -> bool:
    if not is_harmless(control) or control.selected or control.role == "text":
        return False
    worded = lexicon.begins_with(control.label, "expand") or lexicon.is_one_of(control.icon, "expand")
    return control.collapsed or control.role == "tab" or worded


def says_more(control: Control) -> bool:
    """An expander by its words, and not one that each row of a list has."""
    return is_expander(control) and lexicon.begins_with(control.label, "expand") and not control.series


def expanders(controls: Iterable[Control]) -> list[Control]:
    """Most promising first: what says "more", then what is marked as closed, then tabs."""
    found = [control for control in controls if is_expander(control)]
    return sorted(found, key=lambda control: (control.role == "tab", not lexicon.begins_with(control.label, "expand")))


def unnamed_icons(controls: Iterable[Control]) -> list[Control]:
    """Buttons that show only a drawing, such as three dots. Whatever their markup says of them must be harmless."""
    icons = (
        each for each in controls if is_harmless(each) and not any(map(str.isalnum, each.name)) and not each.covered
    )
    words = {each: lexicon.identifier_words(f"{each.icon} {each.classes} {each.id} {each.test_id}") for each in icons}
    safe = [each for each in words if not consequences(words[each]) and not lexicon.mentions(words[each], "dismiss")]
    return sorted(safe, key=lambda each: not lexicon.mentions(words[each], "expand"))


def next_page(controls: Iterable[Control]) -> Control | None:
    """The pager's way forward. A "Next" that submits a form is not one."""
    pressed = [
        c for c in controls if family(c.role) == "pressed" and not (c.hidden or c.disabled or c.submit or c.covered)
    ]
    numbers = [control for control in pressed if control.label.isdigit()]
    for control in pressed:
        if lexicon.is_one_of(control.label, "next_page") or lexicon.is_one_of(control.hint, "next_page"):
            return control
    labels = {int(control.label) for control in numbers}
    current = next((int(c.label) for c in numbers if c.selected), None) or next(
        n for n in range(1, len(labels) + 2) if n not in labels
    )
    return next(
        (c for c in numbers if int(c.label) == current + 1 and (c.selected or "?" in c.href or not c.href)), None
    )
