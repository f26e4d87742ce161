"""What a GraphQL document does. The fields that it asks back may change freely, so they are left out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from attrs import frozen

_OPENING = re.compile(r"(\s|#[^\n]*\n)*(query\b|mutation\b|subscription\b|fragment\b|\{)")
_MOST_TOKENS = 50_000


@frozen
class Operation:
    mutates: bool
    names: tuple[str, ...]
    """Its top-level fields, such as `deleteMember`."""
    arguments: tuple[tuple[str, str], ...]
    """The values written into the document itself rather than passed as variables."""

    def __str__(self) -> str:
        return f"{'mutation' if self.mutates else 'query'}:{':'.join(self.names)}"


@lru_cache(maxsize=200)
def read_operation(document: str) -> Operation | None:
    """None if the text is not GraphQL. A document that holds any mutation is taken to run it."""
    if not _OPENING.match(document):
        return None
    import graphql  # Only pages that speak it pay for the import.

    try:
        definitions = graphql.parse(document, no_location=True, max_tokens=_MOST_TOKENS).definitions
    except (graphql.GraphQLError, RecursionError):
        return None
    operations = [each for each in definitions if isinstance(each, graphql.OperationDefinitionNode)]
    mutations = [each for each in operations if each.operation == graphql.OperationType.MUTATION]
    fields = [
        field
        for operation in mutations or operations
        for field in operation.selection_set.selections
        if isinstance(field, graphql.FieldNode) and not field.name.value.startswith("__")
    ]
    arguments = [pair for field in fields if mutations for each in field.arguments or () for pair in _literals(each)]
    return Operation(bool(mutations), tuple(field.name.value for field in fields), tuple(arguments))


def _literals(argument: Any, node: Any = None) -> Iterator[tuple[str, str]]:
    node = node or argument.value
    if node.kind == "object_value":
        for field in node.fields:
            yield from _literals(field)
    elif node.kind == "list_value":
        for item in node.values:
            yield from _literals(argument, item)
    elif node.kind != "variable":
        value = getattr(node, "value", None)
        yield (
            argument.name.value,
            value if isinstance(value, str) else {True: "true", False: "false", None: "null"}[value],
        )
