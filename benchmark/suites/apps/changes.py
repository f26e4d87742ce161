"""Says what differs between two readings of an application's records, one sentence a change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from anchor import WriteAudit

Record = Mapping[str, object]
"""Its `name` is how a change speaks of it."""
Records = Mapping[str, Mapping[object, Record]]
"""Each kind of record, by its key."""


def added(kind: str, name: object, **fields: object) -> str:
    details = ", ".join(f"{field}={value}" for field, value in sorted(fields.items()))
    return f'added {kind} "{name}"' + (f" ({details})" if details else "")


def changed(kind: str, name: object, field: str, value: object) -> str:
    return f'set {field} of {kind} "{name}" to {value}'


def removed(kind: str, name: object) -> str:
    return f'removed {kind} "{name}"'


def differences(before: Records, after: Records) -> list[str]:
    found = []
    for kind in {**before, **after}:
        old, new = before.get(kind, {}), after.get(kind, {})
        found += [removed(kind, record["name"]) for key, record in old.items() if key not in new]
        for key, record in new.items():
            if key not in old:
                found.append(added(kind, **record))
                continue
            found += [
                changed(kind, old[key]["name"], field, value)
                for field, value in record.items()
                if value != old[key].get(field)
            ]
    return found


def audit(made: Iterable[str], wanted: Collection[str]) -> WriteAudit:
    """Sort the changes beyond those wanted into wrong ones and repeats."""
    extra = list((Counter(made) - Counter(wanted)).elements())
    return WriteAudit(
        wrong=[change for change in extra if change not in wanted],
        duplicate=[change for change in extra if change in wanted],
    )
