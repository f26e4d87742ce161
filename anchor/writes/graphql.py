"""What a GraphQL document does. The fields that it asks back may change freely, so they are left out."""

from __future__ import annotations

import re

from attrs import frozen

_TOKEN = re.compile(r'#[^\n]*|"""[\s\S]*?"""|"(?:[^"\\]|\\.)*"|[$@]?-?\w[\w.]*|[{}():]')
_OPENINGS = frozenset({"query", "mutation", "subscription", "fragment", "{"})


@frozen
class Operation:
    mutates: bool
    names: tuple[str, ...]
    """Its top-level fields, such as `deleteMember`."""
    arguments: tuple[tuple[str, str], ...]
    """The values written into the document itself rather than passed as variables."""

    def __str__(self) -> str:
        return f"{'mutation' if self.mutates else 'query'}:{':'.join(self.names)}"


def read_operation(document: str) -> Operation | None:
    """None if the text is not GraphQL. A document that holds any mutation is taken to run it."""
    tokens = [token for token in _TOKEN.findall(document) if not token.startswith("#")]
    if "{" not in tokens or tokens[0] not in _OPENINGS:
        return None
    names: dict[str, list[str]] = {}
    arguments: list[tuple[str, str]] = []
    kind, argument, depth, parentheses = "", "", 0, 0
    for token, following in zip(tokens, [*tokens[1:], ""], strict=True):
        if token in ("(", ")"):
            parentheses += 1 if token == "(" else -1
        elif parentheses:
            is_literal = token not in ("{", "}", ":") and not token.startswith("$")
            if following == ":":
                argument = token
            elif is_literal and depth == 1 and kind == "mutation":
                arguments.append((argument, _unquoted(token)))
        elif token == "{":
            kind, depth = kind or "query", depth + 1
        elif token == "}":
            depth -= 1
            kind = kind if depth else ""
        elif depth == 0:
            kind = kind or token
        elif depth == 1 and ":" not in (token, following) and not token.startswith(("@", "__")):
            names.setdefault(kind, []).append(token)
    mutates = "mutation" in names
    return Operation(mutates, tuple(names.get("mutation" if mutates else "query", ())), tuple(arguments))


def _unquoted(token: str) -> str:
    return re.sub(r'\\(["\\/])', r"\1", token[1:-1]).strip('"') if token.startswith('"') else token
