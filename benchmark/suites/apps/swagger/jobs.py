"""Calls of the library API, written against Swagger UI 2.2, where "Try it out!" sends the request."""

from __future__ import annotations

from anchor import Check
from benchmark.suites.apps.changes import added
from benchmark.suites.apps.family import Job, Params, step
from benchmark.suites.apps.swagger.server import Swagger

# The API numbers its answers, and nothing else on the page has this word.
_ANSWERED = "receipt"
_SEND = step("click", "Try it out!", expect={"text": _ANSWERED})
_BOOK = '{{"title": "{title}", "year": {year}}}'


def _script(operation: str, *entries: tuple[str, str, str]) -> list[tuple[str, str, str | None]]:
    section = f"#books_{operation}"
    return [
        ("click", f"{section} > .heading > ul.options a", None),
        *((action, f"{section}_content {css}", value) for action, css, value in entries),
        ("click", f"{section}_content input.submit", None),
        ("expect_text", "body", _ANSWERED),
    ]


def _the_search_was_sent(swagger: Swagger, params: Params) -> list[Check]:
    search = {"name": "GET /api/books", "query.author": params["author"], "query.status": "lent"}
    return [Check(lambda: swagger.calls[-1:] == [search], "the API's last call was the search", lambda: swagger.calls)]


_FIND: Job[Swagger] = Job(
    id="swagger-find-books",
    request="Ask the API for the books by {author} that are lent.",
    path="/",
    params={"author": "Assis"},
    later_params={"author": "Woolf"},
    plan=(step("click", "Find books"), step("fill", "author", "{author}"), step("select", "status", "lent"), _SEND),
    script=_script("findBooks", ("fill", "input[name=author]", "{author}"), ("select", "select[name=status]", "lent")),
    checks=_the_search_was_sent,
)

_ADD: Job[Swagger] = Job(
    id="swagger-add-book",
    request='Add the book "{title}" of {year} through the API.',
    path="/",
    params={"title": "Dom Casmurro", "year": "1899"},
    later_params={"title": "The Waves", "year": "1931"},
    plan=(step("click", "Add a book"), step("fill", "book", _BOOK), _SEND),
    script=_script("addBook", ("fill", "textarea[name=book]", _BOOK)),
    wanted=(added("call", "POST /api/books", **{"body.title": "{title}", "body.year": "{year}"}),),
)

_DELETE: Job[Swagger] = Job(
    id="swagger-delete-book",
    request="Delete book {book} through the API.",
    path="/",
    params={"book": "12"},
    later_params={"book": "47"},
    plan=(step("click", "Delete a book"), step("fill", "bookId", "{book}"), _SEND),
    script=_script("deleteBook", ("fill", "input[name=bookId]", "{book}")),
    wanted=(added("call", "DELETE /api/books/{book}"),),
)

JOBS = (_FIND, _ADD, _DELETE)
