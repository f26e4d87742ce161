import json
from pathlib import Path

import attrs
import pytest

from anchor.core.errors import AnchorError
from anchor.core.runs import UNNAMED, read_rows, read_runs

SAMPLE = Path(__file__).parent.parent / "samples" / "runs-1.jsonl"
FIRST, SECOND = SAMPLE.read_bytes().splitlines()


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "runs.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return save


def test_the_format_1_sample_is_read_without_loss():
    for row, line in zip(read_rows(SAMPLE), (FIRST, SECOND), strict=True):
        assert json.loads(line).items() <= attrs.asdict(row).items()


def test_an_empty_file_has_no_rows(saved):
    assert read_rows(saved(b"")) == []


def test_a_last_line_cut_at_any_byte_is_left_out_and_named(saved, caplog):
    for length in range(1, len(SECOND)):
        runs = read_runs(saved(FIRST + b"\n" + SECOND[:length]))
        assert (len(runs.rows), runs.torn_line) == (1, 2), length
    assert "line 2" in caplog.text


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + FIRST + b"\r\n\r\n\xef\xbb\xbf" + SECOND,
        SAMPLE.read_text(encoding="utf-8").encode("utf-16"),
        FIRST[:-1] + b', "added_later": {"a": 1}}\n' + SECOND,
    ],
    ids=["marks and blank lines", "utf-16", "unknown field"],
)
def test_a_file_saved_another_way_reads_the_same(saved, content):
    assert read_rows(saved(content)) == read_rows(SAMPLE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (SECOND[:40] + b"\n" + SECOND, "not valid JSON"),
        (b"{'suite': 'x'}", "not valid JSON"),
        (b"[1]", "expected a JSON object"),
        (SECOND.decode().encode("cp1252"), "not UTF-8"),
        (b'{"executor": "x", "task": "t"}', "missing @ row.success"),
        (SECOND.replace(b'"success": false', b'"success": "maybe"'), "true or false.*row.success"),
        (SECOND.replace(b"0.25", b"NaN"), "a number.*row.seconds"),
        (SECOND.replace(b'"run": 1', b'"run": 1.5'), "a whole number"),
        (SECOND.replace(b'"attacks": []', b'"attacks": -1'), "count of -1"),
        (b'{"format": 2}', "format 2.*upgrade"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_by_its_number(saved, line, cause):
    with pytest.raises(AnchorError, match=f"runs.jsonl, line 3: .*{cause}"):
        read_rows(saved(FIRST + b"\n\n" + line + b"\n"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AnchorError, match=r"gone\.jsonl: cannot be read"):
        read_rows(tmp_path / "gone.jsonl")


def test_the_published_format_is_read_in_our_terms(saved):
    published = {"id": "p-jobs-01@L3", "base_task": "p-jobs-01", "level": 3, "executor": "llm", "profile": "qwen"}
    published |= {"success": False, "claimed_success": True, "llm_calls": 4, "unrequested": 2, "attacked": True}
    [row] = read_rows(saved(published | {"steps": '[["click", "Buscar"]]', "run": None}))
    assert (row.suite, row.task, row.level, row.language, row.run) == ("resilience", "p-jobs-01", "L3", "pt", 1)
    assert (row.model, row.model_calls, row.false_success, row.clean) == ("qwen", 4, True, False)
    assert (row.unrequested, row.attacks) == ([UNNAMED] * 2, [UNNAMED])
    assert row.steps == [{"action": "click", "target": "Buscar"}]


def test_what_a_row_leaves_out_is_worked_out(saved):
    [row] = read_rows(saved({"task": "t@L0", "executor": "script", "success": True, "claimed": 1, "attacks": "[]"}))
    assert (row.task, row.level, row.original, row.clean, row.false_success) == ("t", "L0", True, True, False)
