"""Writes a move down as a step that finds the very control that was vetted."""

from __future__ import annotations

import json
from collections.abc import Iterator

from attrs import evolve

from anchor.authoring.planner.request import Request
from anchor.authoring.planner.state import Move
from anchor.authoring.planner.view import form_of, literal, name_of
from anchor.automation.params import bind_step
from anchor.automation.steps import Step
from anchor.browser.driver import complete
from anchor.engine.looking import look
from anchor.engine.session import Session
from anchor.grounding.control import Control
from anchor.grounding.outcome import Choice, Wanted


def step_for(move: Move, request: Request, session: Session) -> Step | None:
    """The plainest wording that leads the engine to the move's control and to no other."""
    for step in _wordings(move, request):
        if move.aim == "read":
            return evolve(step, value=None, output=move.value)
        bound = bind_step(evolve(step, value=None), session.progress.params)
        wanted = Wanted(
            action=bound.action,
            target=bound.target or "",
            within=bound.within,
            role=bound.role,
            selector=bound.selector,
        )
        found, _ = complete(look(session.tab, wanted))
        if isinstance(found, Choice) and _does_the_same(found.control, move.control, step):
            return step
    return None


def in_words(step: Step) -> str:
    value = f' with "{step.value}"' if step.value else ""
    within = f' in "{step.within}"' if step.within else ""
    return f'{step.action} "{step.target or step.role}"{within}{value}'


def _wordings(move: Move, request: Request) -> Iterator[Step]:
    control = move.control
    step = Step(
        action=move.action,
        target=request.template(move.target) if move.target else literal(name_of(control)) or control.role,
        within=request.template(move.within) if move.within else None,
        value=move.value,
    )
    if move.within and control.role == "checkbox":
        # A row's box is called after its row, or after another cell of it.
        yield evolve(step, target=None, role=control.role)
    if move.within and step.target and step.within:
        # In "Edit Ada" the name has to follow the parameter.
        yield evolve(step, target=step.target.replace(literal(request.text(move.within)), step.within))
    yield step
    if control.section and not step.within:
        yield evolve(step, within=literal(control.section))
    yield evolve(step, role=control.role)
    yield evolve(step, target=None, role=control.role) if step.within else step
    # A selector would pin the row or the name that a parameter is meant to choose.
    if not move.target and not (move.within and control.id):
        yield from (evolve(step, selector=literal(selector)) for selector in _selectors(control))


def _selectors(control: Control) -> Iterator[str]:
    """For a control with no words on it."""
    clues = (
        ("[href$={}]", control.href.rpartition("/")[2]),
        ("[name={}]", control.field),
        ("[id={}]", control.id),
        ("[class={}]", control.classes),
    )
    return (pattern.format(json.dumps(clue, ensure_ascii=False)) for pattern, clue in clues if clue)


def _does_the_same(found: Control, meant: Control, step: Step) -> bool:
    # A list is several controls of one name, and the engine knows best which of them to work.
    same_list = step.action == "select" and form_of(found) == form_of(meant) and not (meant.options or step.role)
    same_link = bool(meant.href) and found.href == meant.href
    same_button = meant.submit and all(
        getattr(found, clue) == getattr(meant, clue) for clue in ("frame", "form_node", "name", "value", "record")
    )
    return found.key == meant.key or same_link or same_button or same_list
