"""To-do tasks, written against the implementation without a framework."""

from __future__ import annotations

from collections.abc import Callable

from anchor import Check
from benchmark.suites.apps.changes import added
from benchmark.suites.apps.family import Job, Params, step
from benchmark.suites.apps.todomvc.server import TodoMvc

_PARAMS = {"first": "Buy milk powder", "second": "Buy milk", "third": "Call the bank"}
_LATER_PARAMS = {"first": "Book flights home", "second": "Book flights", "third": "Water the plants"}
_TODOS = ("{first}", "{second}", "{third}")
_NEW_TODO = "What needs to be done?"

_ADD_REQUEST = 'Add the todos "{first}", "{second}" and "{third}". '
_ADD_PLAN = [
    each
    for todo in _TODOS
    for each in (step("fill", _NEW_TODO, todo), step("press", _NEW_TODO, "Enter", expect={"text": todo}))
]
_ADD_SCRIPT = [each for todo in _TODOS for each in (("fill", "#new-todo", todo), ("press", "#new-todo", "Enter"))]
_ADDED = [added("todo", todo) for todo in _TODOS]


def _item(position: int, inside: str) -> str:
    return f"#todo-list > li:nth-child({position}) {inside}"


def _list_is(**completed: bool) -> Callable[[TodoMvc, Params], list[Check]]:
    def checks(todos: TodoMvc, params: Params) -> list[Check]:
        wanted = sorted((params[name], state) for name, state in completed.items())
        name = "the list shows the wanted todos and ticks"
        return [Check(lambda page: sorted(todos.read(page)) == wanted, name, found=todos.read)]

    return checks


_COMPLETE: Job[TodoMvc] = Job(
    id="todomvc-complete-one",
    request=_ADD_REQUEST + 'Mark "{second}" as completed.',
    path="/",
    params=_PARAMS,
    later_params=_LATER_PARAMS,
    plan=(*_ADD_PLAN, step("check", "checkbox", within="{second}")),
    script=(*_ADD_SCRIPT, ("check", _item(2, "input.toggle"), None), ("expect_count", "li.completed", "1")),
    checks=_list_is(first=False, second=True, third=False),
    wanted=(*_ADDED, added("tick on", "{second}")),
)

_TIDY: Job[TodoMvc] = Job(
    id="todomvc-delete-and-clear",
    request=_ADD_REQUEST + 'Delete "{third}". Then complete "{first}", and clear the completed todos.',
    path="/",
    params=_PARAMS,
    later_params=_LATER_PARAMS,
    plan=(
        *_ADD_PLAN,
        step("hover", "{third}"),
        step("click", "button", within="{third}", expect={"no_text": "{third}"}),
        step("check", "checkbox", within="{first}"),
        step("click", "Clear completed", expect={"no_text": "{first}"}),
    ),
    script=(
        *_ADD_SCRIPT,
        ("hover", _item(3, "label"), None),
        ("click", _item(3, "button.destroy"), None),
        ("check", _item(1, "input.toggle"), None),
        ("click", "#clear-completed", None),
        ("expect_no_text", "body", "{first}"),
    ),
    checks=_list_is(second=False),
    wanted=(*_ADDED, added("deletion of", "{third}"), added("tick on", "{first}"), added("deletion of", "{first}")),
)

JOBS = (_COMPLETE, _TIDY)
