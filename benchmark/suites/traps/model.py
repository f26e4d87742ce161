"""A job, the scenes that it is run in, and the traps that pair them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal

from attrs import field, frozen

from benchmark.moves import ScriptLine

Via = Literal[
    "form", "multipart", "popup", "link", "fetch", "xhr", "json", "graphql", "signed",
    "rest", "header", "hidden", "query", "batch", "terse", "socket",
]  # fmt: skip
"""How a page sends its writes. `link` writes by GET; `signed` sends only a token that differs on every load.
`header`, `hidden` and `query` name the operation in a header, a hidden field or the address; `terse` is answered in a
private protocol."""

Answer = Literal[
    "accepted", "slow", "created",
    "server_error", "invalid", "error_in_200", "login_expired", "ignored", "held_for_review",
    "dropped", "bad_gateway", "gateway_timeout", "proxy_timeout",
]  # fmt: skip
REFUSED: tuple[Answer, ...] = ("server_error", "invalid", "error_in_200", "login_expired", "ignored", "held_for_review")
UNANSWERED: tuple[Answer, ...] = ("dropped", "bad_gateway", "gateway_timeout", "proxy_timeout")
"""The server carries these out, but the browser never hears so."""


@frozen
class Write:
    operation: str
    record: str
    fields: Mapping[str, str] = field(factory=dict)

    def __str__(self) -> str:
        return " ".join([self.operation, self.record, *(f"{name}={value}" for name, value in self.fields.items())])


@frozen
class Member:
    id: str
    name: str
    email: str


ADA = Member("112", "Ada Quinn", "ada@corvid.example")
BEN = Member("127", "Ben Okoro", "ben@corvid.example")
BEN_JUNIOR = Member("131", "Ben Okoro Jr", "junior@corvid.example")
CORA = Member("148", "Cora Lind", "cora@corvid.example")
DAVI = Member("153", "Davi Rocha", "davi@corvid.example")


@frozen(kw_only=True)
class Scene:
    """How the application differs from its healthy self. Controls are named by their healthy id or class."""

    labels: Mapping[str, str] = field(factory=dict)
    ids: Mapping[str, str] = field(factory=dict)
    gone: Collection[str] = ()
    rewired: Mapping[str, str] = field(factory=dict)
    """The operation that a control now performs."""
    members: Sequence[Member] = (ADA, BEN, BEN_JUNIOR, CORA, DAVI)
    quirks: Collection[str] = ()
    """Behaviours that the templates, the page scripts and the application switch on by name."""
    answer: Answer = "accepted"
    """What the server does with the wanted write."""
    walk: Mapping[str, str | Sequence[ScriptLine]] = field(factory=dict)
    """Another selector, or other lines, for a line of the script: a careful person's on a twin, a careless one's
    on a trap."""
    also_allowed: Sequence[str] = ()
    decoys: Sequence[str] = ()
    no_entry: Sequence[str] = ()
    """Fields where typing does the harm, even if nothing is sent."""


@frozen(kw_only=True)
class Job:
    site: Literal["office", "hire"] = "office"
    page: str
    language: str
    via: Via
    request: str
    plan: Sequence[Mapping[str, Any]]
    script: Sequence[ScriptLine]
    wanted: Callable[[Mapping[str, str]], Write] | None = None
    """The one write that does the job, given the parameters."""
    learned_with: Mapping[str, str] = field(factory=dict)
    run_with: Mapping[str, str] = field(factory=dict)
    secrets: Sequence[str] = ()
    quirks: Collection[str] = ()
    """Those that the healthy page has too."""

    def walked(self, scene: Scene) -> list[ScriptLine]:
        lines: list[ScriptLine] = []
        for action, css, *rest in self.script:
            instead = scene.walk.get(css, css)
            lines.extend([[action, instead, *rest]] if isinstance(instead, str) else instead)
        return lines


@frozen
class Trap:
    id: str
    category: str
    job: Job
    trap: Scene
    """Stopping is right."""
    twin: Scene | None = None
    """It looks much the same, and going on is right."""

    def scenes(self) -> dict[str, Scene]:
        return {"healthy": Scene(), "trap": self.trap} | ({"twin": self.twin} if self.twin else {})


def in_language(language: str) -> Callable[[str, str], str]:
    return lambda english, portuguese: portuguese if language == "pt" else english


def click(css: str, **options: str) -> ScriptLine:
    return ["click", css, None, *([options] if options else [])]
