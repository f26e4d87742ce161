import json
import re
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from anchor import AnchorError, Step
from anchor.automation import lock as locks
from anchor.automation.lock import (
    Learned,
    Repair,
    SavedRepair,
    dump_lock,
    merged,
    parse_lock,
    read_lock,
    step_keys,
    update_lock,
)
from anchor.grounding.control import Clues
from anchor.grounding.memory import Memory
from anchor.writes.shape import Slot

SAMPLE = Path(__file__).parents[1] / "samples" / "lock-2.json"
TEXT = SAMPLE.read_text(encoding="utf-8")
QUICK = settings(derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=HealthCheck)


def stored_classes(kind):
    if not attrs.has(kind):
        return {each for inner in typing.get_args(kind) for each in stored_classes(inner)}
    return {kind}.union(*map(stored_classes, typing.get_type_hints(kind).values()))


def places(data, path=()):
    """The path to every value inside JSON data."""
    children = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    return [place for key, child in children for place in [(*path, key), *places(child, (*path, key))]]


def test_a_lock_of_format_1_opens_whole_and_is_marked_to_gain_the_rest():
    old = SAMPLE.with_name("lock-1.json")
    saved = json.loads(old.read_text(encoding="utf-8"))["steps"]
    migrated = {key: entry | {"is_partial": True} for key, entry in saved.items()}
    assert json.loads(dump_lock(read_lock(old))) == {"format": 2, "steps": migrated}


def test_the_sample_opens_and_is_written_back_the_same():
    lock = read_lock(SAMPLE)
    write = lock["click 5f0c1d2e3a"].writes[0]
    assert str(write) == "POST /members/{id}/suspend (op=suspend, reason, who, _save)"
    assert dump_lock(lock) == TEXT


def test_the_sample_has_every_field():
    keys = {place[-1] for place in places(json.loads(TEXT))}
    assert {field.name for kind in stored_classes(Learned) for field in attrs.fields(kind)} - keys == set()


def anything_of(kind):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind is Slot:
        values = st.lists(st.text(), min_size=1, max_size=2).map(tuple)
        return st.builds(Slot, st.sampled_from(["typed", "id"]), values, st.sampled_from([None, "row"]), st.booleans())
    if attrs.has(kind):
        return st.builds(kind, **{name: anything_of(each) for name, each in typing.get_type_hints(kind).items()})
    if origin is tuple:
        return st.lists(anything_of(arguments[0]), max_size=2).map(tuple)
    if origin is typing.get_origin(typing.Mapping):
        return st.dictionaries(st.text(), anything_of(arguments[1]), max_size=2)
    return st.one_of(*map(anything_of, arguments)) if arguments else st.from_type(kind)


@QUICK
@given(st.dictionaries(st.text(), anything_of(Learned), max_size=2))
def test_a_lock_survives_a_round_trip(lock):
    assert parse_lock(dump_lock(lock), "lock") == lock


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lock_that_an_editor_saved_again_reads_the_same(tmp_path, encoding):
    (tmp_path / "lock").write_text(json.dumps(json.loads(TEXT), indent="\t"), encoding=encoding, newline="\r\n")
    assert read_lock(tmp_path / "lock") == read_lock(SAMPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1"),
        (TEXT[:400], "damaged"),
        ("<<<<<<< ours\n" + TEXT, "merge conflict"),
        ("[]", "needs `format` and `steps`"),
        ('{"format": true, "steps": {}}', "needs `format` and `steps`"),
        ('{"format": 3}', "format 3 is newer"),
        ('{"format": 1, "steps": {"a": {"late": "no"}}}', "steps['a'].late"),
        ('{"format": 1, "steps": {"a": {"effect": {"storage": "cart"}}}}', "steps['a'].effect.storage"),
        ('{"format": 1, "steps": {"a": {"colour": 1}}}', "colour"),
        ('{"format": 1, "steps": {"a": {"writes": [{"method": "PUT", "path": [{"kind": "typed"}]}]}}}', "path[0]"),
        ("[" * 100_000, "damaged"),
    ],
    ids=lambda value: value[:30],
)
def test_a_damaged_lock_is_named_with_its_place_and_is_never_overwritten(tmp_path, text, message):
    path = tmp_path / "task.lock.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(AnchorError, match=rf"task\.lock\.json: .*{re.escape(message)}"):
        update_lock(path, lambda _: {"a": Learned()})
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("junk", ["junk", 7, 1.5, True, ["junk"], {"junk": 1}])
def test_a_value_of_another_type_is_refused_wherever_it_stands(junk):
    misread = []
    for place in places(json.loads(TEXT)):
        holder = data = json.loads(TEXT)
        for key in place[:-1]:
            holder = holder[key]
        may_be_a_word = place[-2:-1] == ("path",) and junk == "junk"
        if type(holder[place[-1]]) is not type(junk) and not may_be_a_word:
            holder[place[-1]] = junk
            try:
                misread.append(parse_lock(json.dumps(data), "lock") and place)
            except AnchorError:
                continue
    assert misread == []


def test_a_lock_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(locks, "LARGEST_LOCK", 100)
    with pytest.raises(AnchorError, match="larger than"):
        read_lock(SAMPLE)


def keys_of(targets):
    return step_keys(Step(action="click", target=target) for target in targets)


@pytest.mark.parametrize(
    ("before", "after", "kept"),
    [
        ("ABC", "AXC", [0, None, 2]),
        ("ABC", "CAB", [2, 0, 1]),
        ("NAN", "XAN", [None, 1, 2]),
        ("NAN", "AN", [1, 2]),
        ("AN", "NAN", [None, 0, 1]),
        ("NNN", "NNX", [0, 1, None]),
        ("NNN", "NXN", [0, None, 2]),
        ("NN", "XN", [None, 1]),
    ],
)
def test_editing_adding_or_moving_a_step_leaves_the_others_entries_with_them(before, after, kept):
    saved = {key: Learned(options={"was": str(position)}) for position, key in enumerate(keys_of(before))}
    now = merged(saved, {}, keys_of(after))
    assert [int(now[key].options["was"]) if key in now else None for key in keys_of(after)] == kept


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    path, keys = tmp_path / "task.lock.json", [f"click {number}" for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda key: update_lock(path, lambda saved: merged(saved, {key: Learned()}, keys)), keys))
    assert list(read_lock(path)) == keys


def test_a_kill_during_a_save_leaves_the_lock_whole_and_the_next_save_unhindered(tmp_path):
    path = tmp_path / "task.lock.json"
    path.write_text(TEXT, encoding="utf-8")
    path.chmod(0o640)
    program = (
        "import os, pathlib, sys; from anchor.automation.lock import update_lock; os.fsync = lambda _: os._exit(9);"
        "update_lock(pathlib.Path(sys.argv[1]), lambda _: {})"
    )
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == 9
    assert path.read_text(encoding="utf-8") == TEXT

    update_lock(path, lambda _: {})
    assert (read_lock(path), list(tmp_path.iterdir()), path.stat().st_mode & 0o777) == ({}, [path], 0o640)


def test_a_repair_stores_only_the_neighbours_that_have_changed():
    def memory(*names):
        return Memory(target=Clues(role="button"), neighbours=tuple(Clues(role="link", name=name) for name in names))

    repair = Repair(step=1, target="", before="", after="", evidence="", when="")
    replaced = [memory("Home", "Help", "Shop"), memory("Home", "Help", "Store")]
    lock = {
        "a": Learned(memory=memory("Home", "FAQ", "Store"), repairs=tuple(SavedRepair(repair, m) for m in replaced))
    }
    text = dump_lock(lock)
    assert (text.count("Home"), text.count("Help"), parse_lock(text, "lock")) == (1, 1, lock)
    with pytest.raises(AnchorError, match=r"damaged: shared_neighbours holds \[2, 9\]"):
        parse_lock(text.replace("[2, 3]", "[2, 9]"), "lock")
