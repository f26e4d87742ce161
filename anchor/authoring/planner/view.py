"""The page as the planner sees it: its controls, what it is about, and the figures that it shows."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from urllib.parse import urlsplit

from attrs import evolve, frozen

from anchor.authoring.planner.vocabulary import Sense, label_senses
from anchor.browser.failures import Stale
from anchor.browser.tab import Tab
from anchor.engine.reading.sources import list_sources
from anchor.grounding.control import Control, Scope, TextMatch
from anchor.grounding.description import family
from anchor.language.lexicon import identifier_core, identifier_words
from anchor.writes.addresses import portable

_MOST_LABELS = 20
_MOST_FIELDS_ASKED = 30
_LONGEST_LABEL = 3
_LONGEST_UNIT = 3

FormKey = tuple[int, int, bool]


@frozen
class Figure:
    """A value that a label or a column names."""

    name: str
    value: str
    within: str | None = None


@frozen(kw_only=True, slots=False)
class View:
    here: str = ""
    """The page's address, in the form that a link's has."""
    controls: tuple[Control, ...] = ()
    scopes: tuple[Scope, ...] = ()
    figures: tuple[Figure, ...] = ()
    dialog: tuple[Control, ...] = ()
    """The controls of a dialog that a step has opened."""

    @cached_property
    def in_reach(self) -> list[Control]:
        """A hidden control counts, since the engine can reveal it; one in a closed dialog has yet to be reached."""
        return list(self.dialog or (each for each in self.controls if not (each.hidden and each.dialog)))

    @cached_property
    def topic(self) -> tuple[Sense, ...]:
        """The words of the page's address, its headings and its chosen tab."""
        shown = [each for each in self.controls if not each.hidden]
        address = urlsplit(self.here)
        texts = {identifier_words(f"{address.path} {address.fragment}")}
        texts |= {each.section for each in shown if not each.href or each.series}
        texts |= {
            each.text for each in self.scopes if each.heading and each.match == TextMatch.WHOLE and not each.hidden
        }
        texts |= {each.label for each in shown if self.is_current(each)}
        return tuple(sense for text in texts for sense in label_senses(text))

    @cached_property
    def menus(self) -> set[Control]:
        """Buttons that are navigation: several alike, of which one names the page that is shown."""
        alike: dict[tuple[str, str], list[Control]] = {}
        for each in self.in_reach:
            may_be = each.role in ("button", "menuitem") or (each.role == "clickable" and each.classes)
            if (
                may_be
                and 0 < len(each.name.split()) <= 2
                and not (each.hidden or each.submit or each.dialog or each.in_list)
            ):
                alike.setdefault((each.role, each.classes.partition(" ")[0]), []).append(each)

        def names_the_page(control: Control) -> bool:
            is_topic = all(any(word.fit(each) == 1 for each in self.topic) for word in label_senses(control.name))
            return is_topic or control.selected or means(control, "home")

        return {
            each for group in alike.values() if len(group) > 2 and any(map(names_the_page, group)) for each in group
        }

    @cached_property
    def namesakes(self) -> dict[str, list[Control]]:
        found: dict[str, list[Control]] = {}
        for each in self.in_reach:
            found.setdefault(name_of(each), []).append(each)
        return found

    def is_in_each_row(self, control: Control) -> bool:
        """Whether other rows of its list have the same control, about their own record."""
        others = (each for each in self.namesakes.get(name_of(control), ()) if each.record != control.record)
        alike = (each for each in others if (each.role, each.series) == (control.role, control.series))
        return bool(control.series) and any(not each.href or each.href != control.href for each in alike)

    def is_of_a_list(self, link: Control) -> bool:
        """It opens one record, is one of a row's several controls, or only sorts or filters the page."""
        beside = (each for each in self.in_reach if each.record == link.record and each.role != "clickable")
        is_numbered = any(map(str.isdigit, link.href or link.label))
        return self.refines(link) or (link.in_list and (is_numbered or sum(not each.hidden for each in beside) > 2))

    def is_current(self, control: Control) -> bool:
        """Whether it is the tab, the menu item or the link of the page that is shown."""
        is_chosen = control.selected and (bool(control.href) or control.role in ("tab", "menuitem"))
        return (
            is_chosen
            or control.href == self.here
            or (control.role == "radio" and not control.form_node and bool(control.checked))
        )

    def refines(self, link: Control) -> bool:
        """Whether it only sorts or filters the page."""
        return bool(link.href) and link.href.partition("?")[0] == self.here.partition("?")[0]

    def brought(self, before: View) -> list[Control]:
        """The controls that are shown now and were not before."""
        known = {each.key for each in before.controls if not each.hidden}
        return [each for each in self.controls if not (each.hidden or each.covered) and each.key not in known]


async def observe(tab: Tab, mentions: Sequence[str], rows: Sequence[str], before: View, *, clicked: bool) -> View:
    """`mentions` may name a row or a section. The cells of `rows` are read too."""
    await tab.settle()
    # A heading names a figure only where no more than a number and its unit follow it.
    sources = await list_sources(tab, "text", None)
    sources = [each for each in sources if not each.heading or sum(map(str.isalpha, each.value)) <= _LONGEST_UNIT]
    labels = list(dict.fromkeys(each.name for each in sources if len(each.name.split()) <= _LONGEST_LABEL))
    seen = await tab.observe(mentions, labels=labels[:_MOST_LABELS], chooses=True)
    figures = [Figure(each.name, each.value) for each in sources]
    for row in {scope.text for scope in seen.scopes if scope.record and not scope.hidden}.intersection(rows):
        figures += [Figure(each.name, each.value, row) for each in await list_sources(tab, "text", row)]
    fields = [each for each in seen.controls if each.role in ("textbox", "combobox") and not each.hidden]
    asked = [each for each in fields if not (each.options or each.covered) and each.type in ("", "text")]
    known = {each: await _as_it_behaves(tab, each) for each in asked[:_MOST_FIELDS_ASKED]}
    controls = tuple(known.get(each, each) for each in seen.controls)
    view = View(here=portable(tab.page.url, tab.start), controls=controls, scopes=seen.scopes, figures=tuple(figures))
    return evolve(view, dialog=_dialog(view, before, clicked=clicked))


async def _as_it_behaves(tab: Tab, field: Control) -> Control:
    """A text field that takes no typing, or that suggests, is a list. It keeps the type "text" if it takes typing."""
    with suppress(Stale):
        kind = await tab.on(field.key, "kindOf")
        if not kind["widget"] and (field.role == "combobox" or kind["suggests"] or not kind["typeable"]):
            return evolve(field, role="combobox", type="text" * kind["typeable"])
    return field


def _dialog(view: View, before: View, *, clicked: bool) -> tuple[Control, ...]:
    """A new page's own banner is not a dialog that we opened."""
    front = [each for each in view.controls if not (each.hidden or each.covered)]
    is_modal = any(each.covered for each in view.controls)
    is_same_page = bool({each.frame for each in before.controls} & {each.frame for each in view.controls})
    opened = [each for each in view.brought(before) if each.dialog or is_modal] if is_same_page else []
    keys = {each.key for each in before.dialog}
    kept = [each for each in front if each.key in keys]
    inside = opened if clicked and any(each.role != "clickable" for each in opened) else kept and [*kept, *opened]
    forms = {form_of(each) for each in inside if each.form_node}
    return tuple(each for each in view.controls if each in inside or form_of(each) in forms)


def form_of(control: Control) -> FormKey:
    return control.frame, control.form_node, control.dialog


def is_pressed(control: Control) -> bool:
    return family(control.role) == "pressed"


def means(control: Control, *concepts: str) -> bool:
    """Whether its first word does."""
    return any(not sense.concepts.isdisjoint(concepts) for sense in label_senses(name_of(control))[:1])


def concepts_of(control: Control) -> set[str]:
    return {concept for sense in label_senses(name_of(control)) for concept in sense.concepts}


def name_of(control: Control) -> str:
    """What a person would call it. With no words on it, that is its icon or the end of its address."""
    # The text beside a link, or a whole sentence above a field, is about something else.
    is_labelled_nearby = not is_pressed(control) and not (control.hint and control.near.endswith("."))
    page = control.href.split("?")[0].rstrip("/").rpartition("/")[2]
    sole_class = control.classes * (" " not in control.classes and is_pressed(control))
    clues = (page, control.icon, control.field, control.id, sole_class)
    names = (
        control.text * (control.role == "combobox" and not control.options),  # Its name may be only its value.
        control.name and control.label,
        control.near * is_labelled_nearby,
        control.hint,
        *(identifier_core(clue) for clue in clues if clue),
    )
    return next((name for name in names if any(map(str.isalnum, name))), control.label)


def literal(text: str) -> str:
    """A page's text, made safe to stand where placeholders are read."""
    return text.replace("{", "{{").replace("}", "}}")
