"""Reads a Python script from Playwright's generator. The script is parsed, and never run."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Sequence
from itertools import islice

from attrs import evolve

from anchor.authoring.importers.assertions import expects_of
from anchor.authoring.importers.locators import (
    CONTROL_ROLES,
    POSITIONS,
    Link,
    Place,
    chain_of,
    place_of,
    role_selector,
    text_of,
)
from anchor.authoring.importers.script import Found, Script, Untranslatable
from anchor.authoring.importers.tabs import Tabs
from anchor.automation.steps import Action, Step
from anchor.core.errors import AnchorError

_ACTIONS: dict[str, Action] = {
    "click": "click", "tap": "click", "dblclick": "double_click", "hover": "hover", "check": "check",
    "uncheck": "uncheck", "fill": "fill", "clear": "fill", "select_option": "select", "press": "press",
    "set_input_files": "upload", "drag_to": "drag",
}  # fmt: skip
_TAKE_A_VALUE = ("fill", "select", "press", "upload")
_PLUMBING = frozenset({
    "sync_playwright", "async_playwright", "launch", "new_context", "new_page", "close", "bring_to_front",
    "expect_popup", "expect_page", "expect_navigation", "expect_download",
})  # fmt: skip
_SETTINGS = ("route_from_har", "storage_state", "set_viewport_size", "set_default_timeout")
_WAITS = ("wait_for_timeout", "wait_for_load_state", "sleep", "scroll_into_view_if_needed", "screenshot", "pause")
_HARMLESS_OPTIONS = frozenset({"timeout", "headless", "delay", "no_wait_after", "value", "label", "key", "files"})
_FINDERS = ("get_by_", "locator", "frame_locator", "content_frame", "filter", "first", "last", "nth", "visible")
_CLICK_OPTIONS = frozenset({"button", "modifiers", "click_count"})
_TEXT_FIELDS = ("textbox", "searchbox", "spinbutton", "combobox")
_MOST_CLICKS = 100
_MAX_LOCATOR_PARTS = 200
_Function = ast.FunctionDef | ast.AsyncFunctionDef


def read_codegen(text: str, source: str) -> Script:
    try:
        with warnings.catch_warnings(action="ignore"):  # A warning would print its line.
            module = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        place = f"line {error.lineno}: " if isinstance(error, SyntaxError) and error.lineno else ""
        raise AnchorError(
            f"{source}: {place}this is neither Python nor JSON. Save it from `playwright codegen --target python`, "
            "or export JSON from Chrome's Recorder"
        ) from None
    reader = _Reader({node.name for node in module.body if isinstance(node, _Function)})
    reader.read(module.body)
    return reader.script


class _Reader:
    def __init__(self, functions: set[str]) -> None:
        self.script = Script()
        self._functions = functions
        self._variables: dict[str, ast.expr] = {}
        self._tabs = Tabs(self.script)
        self._page = ""
        """The variable that the statement in hand acts on."""
        self._accepts_dialog = False
        self._downloads = False
        self._has_task = False

    def read(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except (Untranslatable, RecursionError) as error:
                self.script.lose(statement.lineno, str(error))
            self.script.check_size()

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case ast.FunctionDef(name="browser_context_args" | "browser_type_launch_args"):
                self.script.note(node.lineno, f"browser settings are not part of an automation: {node.name}")
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                self._function(node)
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"))):
                self.read(node.body)
            case ast.With() | ast.AsyncWith():
                self._block(node)
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self._assign(name, self._resolved(value), node.lineno)
            case ast.Expr(value=value):
                self._call(chain_of(self._resolved(value)), node.lineno)
            case _:
                end = f", which ends on line {node.end_lineno}," * (node.end_lineno != node.lineno)
                raise Untranslatable(f"this `{type(node).__name__.lower()}` statement{end} has no equivalent")

    def _function(self, node: _Function) -> None:
        before = len(self.script.steps)
        self.read(node.body)
        if len(self.script.steps) > before and self._has_task:
            del self.script.steps[before:]
            raise Untranslatable(f"{node.name} is a second task, and an automation holds one")
        self._has_task |= len(self.script.steps) > before

    def _block(self, node: ast.With | ast.AsyncWith) -> None:
        names = [links[-1].name if (links := chain_of(item.context_expr)) else "" for item in node.items]
        if unknown := [name for name in names if name not in _PLUMBING]:
            self.script.lose(node.lineno, f"`with {unknown[0]}` has no equivalent; the lines inside it were read")
        around = self._downloads
        self._downloads |= "expect_download" in names
        self.read(node.body)
        self._downloads = around
        for name, item in zip(names, node.items, strict=True):
            if name in ("expect_popup", "expect_page"):
                self._tabs.opened(ast.unparse(item.optional_vars or item.context_expr))

    def _resolved(self, node: ast.expr) -> ast.expr:
        """The expression with the texts and locators that its variables were given."""
        variables = self._variables

        class Substitute(ast.NodeTransformer):
            def visit_Name(self, name: ast.Name) -> ast.expr:
                return variables.get(name.id, name)

        return Substitute().visit(node)  # type: ignore[no-any-return]

    def _assign(self, name: str, value: ast.expr, line: int) -> None:
        self._variables.pop(name, None)
        links = chain_of(value)
        # A locator that is built from itself, line after line, would grow without end.
        if next(islice(ast.walk(value), _MAX_LOCATOR_PARTS, None), None):
            raise Untranslatable("this expression is too long")
        if isinstance(value, ast.Constant) or (links and links[-1].name.startswith(_FINDERS)):
            self._variables[name] = value
        elif links and links[-1].name == "value":
            self._tabs.rename(links[0].name, name)
        elif links and not _environment_name(value):
            self._call(links, line)

    def _call(self, links: Sequence[Link], line: int) -> None:
        if not links:
            raise Untranslatable("this is not a call on a page")
        root, between, last = links[0], links[1:-1], links[-1]
        if last.name in self._functions or (root.name, last.name) == ("asyncio", "run"):
            return
        self._page = root.name
        if root.name == "expect" and root.args:
            subject = chain_of(root.args[0])
            self._page = subject[0].name if subject else ""
            self._add(line, Step(action="expect", expect=expects_of(subject[1:], last, self.script, line)))
        elif last.name == "close":
            self._tabs.closed(root.name, line)
        elif last.name in _SETTINGS:
            self.script.note(line, f"browser settings are not part of an automation: {last.name}")
        elif last.name in _PLUMBING:
            if settings := sorted(key or "a device" for key in set(last.options) - _HARMLESS_OPTIONS):
                self.script.note(line, f"browser settings are not part of an automation: {', '.join(settings)}")
        elif last.name in _WAITS:
            self.script.note(line, f"{last.name} was left out: steps wait and scroll by themselves")
        elif last.name in ("once", "on") and last.args and text_of(last.args[0]) == "dialog":
            self._dialog(last, line)
        elif last.name == "goto":
            self._with_value(line, Step(action="goto"), last.argument("url"))
        elif last.name == "press" and [link.name for link in between] == ["keyboard"]:
            self._with_value(line, Step(action="press"), last.first())
        elif last.name in _ACTIONS and between:
            self._action(between, last, line)
        elif last.name in _ACTIONS and last.args:
            self._action([Link("locator", last.args[:1])], evolve(last, args=last.args[1:]), line)
        else:
            raise Untranslatable(f"{last.name} has no equivalent")

    def _dialog(self, link: Link, line: int) -> None:
        answers = [node for node in ast.walk(link.args[-1]) if isinstance(node, ast.Call)]
        accepts = [call for call in answers if isinstance(call.func, ast.Attribute) and call.func.attr == "accept"]
        if accepts and link.name == "once" and len(answers) == 1 and not accepts[0].args:
            self._accepts_dialog = True
        else:
            # The generator writes a dismissal whatever the person answered. Left unsaid, the run stops and asks.
            self.script.note(
                line, 'a dialog opens after this line; give its step dialog = "accept" or "dismiss", or the run stops'
            )

    def _action(self, locator: Sequence[Link], call: Link, line: int) -> None:
        place, action = place_of(locator), _ACTIONS[call.name]
        is_a_click = action in ("click", "double_click")
        if "position" in call.options:
            raise Untranslatable(f"a step cannot {call.name} at a point of an element, as on a canvas")
        if unknown := sorted(
            map(str, set(call.options) - _HARMLESS_OPTIONS - (_CLICK_OPTIONS if is_a_click else set()))
        ):
            raise Untranslatable(f"{call.name}({unknown[0]}=) has no equivalent")
        if action == "press" and place.selector in ("body", "html"):
            self._with_value(line, Step(action="press"), call.first())
            return
        role = place.role if place.role in CONTROL_ROLES else None
        step = Step(
            action=action,
            target=place.name,
            within=place.within,
            role=role if not place.name or is_a_click or action == "hover" or place.nth else None,
            selector=place.selector or (role_selector(place.role) if place.role and not (role or place.name) else None),
            nth=place.nth,
        )
        clues = place.role or next(link.name for link in reversed(locator) if link.name not in POSITIONS)
        if action in _TAKE_A_VALUE:
            self._with_value(line, step, ast.Constant("") if call.name == "clear" else call.first(), clues)
        elif action == "drag":
            self._add(line, evolve(step, value=_drop_place(call)), clues)
        elif is_a_click:
            for each in self._clicks(step, place, call, line):
                self._add(line, each, clues)
        else:
            self._add(line, step, clues)
        self.script.remark(line, place.remarks)

    def _clicks(self, step: Step, place: Place, call: Link, line: int) -> list[Step]:
        button = text_of(call.options.get("button", ast.Constant("left")))
        held = call.options.get("modifiers", ast.List([]))
        keys = tuple(map(text_of, held.elts if isinstance(held, ast.List | ast.Tuple) else [held]))
        count = getattr(call.options.get("click_count", ast.Constant(1)), "value", None)
        if not isinstance(count, int) or not 0 < count <= _MOST_CLICKS:
            raise Untranslatable(f"click_count is not a number from 1 to {_MOST_CLICKS}")
        if button == "middle" and place.role == "link":
            keys += ("ControlOrMeta",)  # Either opens the link in a new tab.
        elif button == "right":
            return [evolve(step, action="right_click", modifiers=keys)]
        elif button != "left":
            raise Untranslatable("a click with the middle button has an equivalent only on a link")
        if count == 2:
            step, count = evolve(step, action="double_click"), 1
        # In a field, further clicks only select its text. On a button, each one counts.
        if place.role in _TEXT_FIELDS:
            count = 1
        elif count > 1 and not step.role:
            self.script.note(line, f"these {count} clicks may only have selected text; if so, delete any step for them")
        return [evolve(step, modifiers=keys)] * count

    def _with_value(self, line: int, step: Step, node: ast.expr | None, clues: str = "") -> None:
        if name := node.id if isinstance(node, ast.Name) else _environment_name(node):
            self._add(line, step, clues, name.lower())
            return
        value = tuple(map(text_of, node.elts)) if isinstance(node, ast.List) else text_of(node)
        if value == ():
            raise Untranslatable(f"no step takes back what {step.action} has chosen")
        if step.action == "select" and "".join(value).isdigit():
            self.script.note(line, "the option is given by a number, which may be its id; write its label in `value`")
        self._add(line, evolve(step, value=value), clues)

    def _add(self, line: int, step: Step, clues: str = "", parameter: str | None = None) -> None:
        self._tabs.use(self._page, line, navigates=step.action == "goto")
        if step.action != "expect":
            accepts, self._accepts_dialog = self._accepts_dialog, False
            step = evolve(step, dialog="accept" if accepts else None)
            if self._downloads and step.action == "click" and not step.modifiers:
                step = evolve(step, action="download")
            elif self._downloads:
                self.script.lose(line, "the saving of the download, which only a plain click can begin")
        self.script.steps.append(Found(line, step, parameter, clues))


def _drop_place(call: Link) -> str:
    onto = place_of(chain_of(call.argument("target") or ast.Constant(None))[1:])
    if not onto.name or onto.within or onto.selector or onto.nth:
        raise Untranslatable("a step can drag only onto what a name alone describes")
    return onto.name


def _environment_name(node: ast.expr | None) -> str | None:
    match node:
        case ast.Subscript(value=ast.Attribute(attr="environ"), slice=ast.Constant(value=str(name))):
            return name
        case ast.Call(
            func=ast.Attribute(attr="getenv") | ast.Attribute(value=ast.Attribute(attr="environ")),
            args=[ast.Constant(value=str(name)), *_],
        ):
            return name
    return None
