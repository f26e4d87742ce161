"""What observation says about a page."""

from __future__ import annotations

from enum import IntEnum

from attrs import frozen

from anchor.language.likeness import consequences


@frozen(kw_only=True)
class Clues:
    """What is known of a control apart from its place on one page. This is what a lock stores."""

    role: str
    name: str = ""
    bare: str = ""
    """Its name less the words of its icon."""
    near: str = ""
    """The text beside a control that has no name."""
    hint: str = ""
    """Its placeholder or tooltip."""
    text: str = ""
    """The words on it, where its accessible name says something else."""
    field: str = ""
    id: str = ""
    test_id: str = ""
    classes: str = ""
    href: str = ""
    type: str = ""
    value: str = ""
    """The `value` attribute of a button or box; never what was typed."""
    icon: str = ""
    drawing: str = ""
    """A digest of its icon's strokes."""
    required: bool = False
    rules: str = ""
    """What the field accepts, such as `maxlength=8`."""
    form: str = ""
    submit: bool = False
    section: str = ""
    slot: str = ""
    """Its place among the fields of its form or the buttons of its row, such as `2/5`."""
    dialog: bool = False
    in_list: bool = False
    """It is a button or a link of one row or card among several."""

    @property
    def label(self) -> str:
        # An icon that says "delete" is more than decoration.
        if self.bare and consequences(self.name) - {"save"} <= consequences(self.bare):
            return self.bare
        said = next((text for text in (self.name, self.near, self.hint) if any(map(str.isalnum, text))), None)
        return said or self.name

    def __str__(self) -> str:
        if self.label:
            return f'{self.role} "{self.label}"'
        clue = self.href or self.field or self.icon or self.id
        return f"unnamed {self.role} ({clue})" if clue else f"unnamed {self.role}"


@frozen(kw_only=True)
class Control(Clues):
    """A control as observed. `node`, `form_node`, `record` and `series` name nodes of one document."""

    node: int
    frame: int = 0
    options: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    """What browsers and Playwright call it, where that differs."""
    outer: int = 0
    """A control of the same name that it is inside of, or the slider whose number it shows."""
    form_node: int = 0
    record: int = 0
    """The row, card or list item that it is in."""
    series: int = 0
    """The list that holds that record."""
    scopes: tuple[int, ...] = ()
    in_navigation: bool = False
    """It is an entry of a navigation bar, a side bar or a row of tabs."""
    hidden: bool = False
    disabled: bool = False
    covered: bool = False
    """It is behind a modal."""
    collapsed: bool = False
    selected: bool = False
    checked: bool | None = None
    picked: bool = False
    """It matches the step's selector."""
    pressable: bool = False
    """It is a text that is part of something to click, such as the title of a tile."""

    @property
    def key(self) -> tuple[int, int]:
        return self.frame, self.node


class TextMatch(IntEnum):
    WHOLE = 0
    DELIMITED = 1
    """A part of the text that punctuation sets off, as in "Ada Quinn (admin)"."""
    WORDS = 2


@frozen(kw_only=True)
class Scope:
    """A row, card, form or section that a text identifies."""

    text: str
    node: int = 0
    match: int = TextMatch.WHOLE
    record: bool = False
    column: str = ""
    columns: tuple[str, ...] = ()
    """Every header of its table; empty if the table draws only some."""
    heading: bool = False
    reach: int = 0
    """How many containers wider than the nearest one this is."""
    hidden: bool = False


@frozen
class Snapshot:
    controls: tuple[Control, ...]
    scopes: tuple[Scope, ...] = ()
