"""What each action does to its target, and how it is checked."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from attrs import evolve
from playwright.sync_api import Error

from anchor.automation.params import placeholders
from anchor.browser import pointer, widgets
from anchor.browser.failures import Stale, Stop, Unreachable
from anchor.browser.widgets import toggle
from anchor.engine import entries, extraction, files
from anchor.engine.effects import Watch
from anchor.engine.state import Run, StepRun
from anchor.engine.verify import await_expect, verify
from anchor.grounding.cold import may_submit
from anchor.grounding.control import Control
from anchor.language.likeness import consequences, same_label
from anchor.writes.addresses import origin

_STEPS_TO_CONFIRM = 3


def _commits(control: Control) -> bool:
    is_pressed = control.role in ("button", "link", "clickable", "menuitem")
    return control.submit or (is_pressed and bool(consequences(control.label) or may_submit(control.label)))


def _refuse_other_record(run: Run, current: StepRun, control: Control) -> None:
    """A row's menu or confirmation is used a step or two after the row was chosen."""
    if current.data and current.choice and current.choice.scope:
        return
    for earlier in reversed(run.steps[-1 - _STEPS_TO_CONFIRM : -1]):
        choice = earlier.choice
        if earlier.step.action not in ("click", "hover") or choice is None or run.guard.has_written(earlier.number):
            return
        if choice.control.frame != control.frame or (earlier.effect and earlier.effect.storage):
            return
        if choice.scope and choice.scope.record:
            if other := run.tab.on(control.key, "otherRecord", choice.control.node):
                chosen = f'step {earlier.number} chose "{choice.scope.text}"'
                raise Stop("verify_failed", f'{chosen}, and {control} is now about "{other}"; it was not clicked')
            return


def _click(run: Run, current: StepRun, control: Control) -> None:
    commits = _commits(control)
    _refuse_other_record(run, current, control)
    if commits and run.pending:
        pointer.reachable(run.tab, control.key)
        entries.recheck(run, blur=True)
    entries.survey(run, current, control)
    watch = Watch(run.tab, control.key)
    current.may_have_happened = commits
    try:
        pointer.click(run.tab, control.key, 2 if current.step.action == "double_click" else 1)
    except (Stale, Unreachable):
        current.may_have_happened = False
        raise
    current.retry_is_open = False
    verify(run, current, watch, commits=commits, needs_effect=True)
    entries.after_click(run, control, submitted=commits)


def press(run: Run, current: StepRun, control: Control | None) -> None:
    key = "+".join(
        part if len(part) == 1 else part[:1].upper() + part[1:] for part in str(current.step.value).split("+")
    )
    commits = key.endswith("Enter")
    if control is not None:
        if current.clicks(control):
            commits = commits or _commits(control)
            _refuse_other_record(run, current, control)
        pointer.reachable(run.tab, control.key)
    if commits:
        entries.recheck(run, blur=False)
    focused = control or next((each.entry.control for each in reversed(run.pending) if each.entry), None)
    with suppress(Stale):
        entries.survey(run, current, focused)
    if control is not None:
        run.tab.on(control.key, "focus")
    watch = Watch(run.tab, None)
    current.may_have_happened = commits
    try:
        pointer.press(run.tab, key)
    except Error as error:
        if "Unknown key" not in error.message:
            raise
        current.may_have_happened = False
        raise Stop(
            "action_error", f'there is no key "{key}"; keys are named like Enter, Tab, ArrowDown or Control+A'
        ) from None
    current.retry_is_open = False
    verify(run, current, watch, commits=commits, needs_effect=commits)
    entries.after_click(run, None, submitted=commits)


def follow_option(run: Run, current: StepRun, control: Control, option: str) -> None:
    """Do through a drop-down list what a link used to do. It must lead somewhere, as the link did."""
    tab = run.tab
    watch = Watch(tab, control.key)
    with run.guard.no_writes():
        try:
            widgets.enter(tab, control, (option,), choosing=True, learned={})
        except Stale:
            if not watch.look().effect.navigates:
                raise
        current.retry_is_open = False
        tab.settle()
        if not watch.look().effect.navigates:
            in_its_form = (
                c
                for c in tab.observe().controls
                if c.form_node and (c.frame, c.form_node) == (control.frame, control.form_node)
            )
            buttons = [c for c in in_its_form if c.submit and not c.hidden and not consequences(c.label) - {"confirm"}]
            if len(buttons) == 1:
                pointer.click(tab, buttons[0].key)
                tab.settle()
    if not watch.look().effect.navigates:
        raise Stop("verify_failed", f'"{option}" was chosen in {control}, and it led nowhere')
    verify(run, current, watch, commits=False, needs_effect=True)


def _hover(run: Run, current: StepRun, control: Control) -> None:
    Watch(run.tab, control.key)  # What comes up belongs to this control's row.
    pointer.hover(run.tab, control.key)
    await_expect(run, current)


def _guard_secret(run: Run, current: StepRun, control: Control) -> None:
    names = placeholders(current.written.value) if isinstance(current.written.value, str) else []
    if control.type == "password":
        run.redactor.add(str(current.step.value))
    elif not run.secrets.intersection(names):
        return
    here = origin(run.tab.on(control.key, "originOf"))
    if here not in run.origins:
        raise Stop("secret_blocked", f"a secret would be typed on {here}; if that is right, add it to `origins`")
    memory = current.learned.memory if current.learned else None
    was_hidden = memory is None or memory.target.type == "password"
    if control.type != "password" and was_hidden and current.choice and current.choice.repaired:
        raise Stop("secret_blocked", f"{control} is only a guess, and would show the secret that is typed")


def _enter(run: Run, current: StepRun, control: Control) -> None:
    step = current.step
    values = step.value if isinstance(step.value, tuple) else (step.value or "",)
    _guard_secret(run, current, control)
    if control.role == "radio":
        if not same_label(control.label, values[0]):
            raise Stop("option_not_found", f'{control} is one option, not a list that offers "{values[0]}"')
        _tick(run, current, control, True)
        return
    learned = (current.learned and current.learned.options) or {}
    only_types = step.action == "fill" and control.role == "textbox"
    watch = None if only_types and not run.guard.missing() else _watch_entry(run, current, control, values)
    current.entry = widgets.enter(run.tab, control, values, choosing=step.action == "select", learned=learned)
    current.retry_is_open = False
    if current.entry.followed_value and current.learned:
        if not run.options.uses("reground"):
            raise Stop("option_not_found", f'{control} has no option "{values[0]}", and healing is off')
        run.guard.doubt()
    entries.add(run, current)
    if watch is None:
        await_expect(run, current)
    else:
        if only_types:
            run.tab.ask("blur")
        verify(run, current, watch, commits=False, needs_effect=False)


def _watch_entry(run: Run, current: StepRun, control: Control, values: tuple[str, ...]) -> Watch:
    """Choosing or ticking may write at once, before the value has been read back."""
    entries.announce(run, current, control, values)
    entries.survey(run, current, control)
    return Watch(run.tab, control.key)


def _tick(run: Run, current: StepRun, control: Control, wanted: bool) -> None:
    if run.tab.on(control.key, "readValue").get("checked") == wanted:
        # It is so already, and whatever ticking it would send is not needed.
        run.guard.begin(current.number, (), acts=False)
        current.learned = current.learned and evolve(current.learned, effect=None)
        current.was_needless = True
    watch = _watch_entry(run, current, control, (control.value or "on",) if wanted else ())
    current.entry = toggle.set_checked(run.tab, control, wanted)
    current.retry_is_open = False
    entries.add(run, current)
    verify(run, current, watch, commits=False, needs_effect=False)
    entries.after_tick(run, current)


def _check(run: Run, current: StepRun, control: Control) -> None:
    _tick(run, current, control, current.step.action == "check" and current.step.value != "no")


ACTIONS: dict[str, Callable[[Run, StepRun, Control], None]] = {
    "click": _click,
    "double_click": _click,
    "press": press,
    "hover": _hover,
    "fill": _enter,
    "select": _enter,
    "check": _check,
    "uncheck": _check,
    "upload": files.upload,
    "download": files.download,
    "extract": extraction.extract,
}
