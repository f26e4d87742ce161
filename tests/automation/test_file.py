import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anchor import AnchorError, Automation, Expect, Step, load_automation, parse_automation
from anchor.automation.file import (
    MAX_STEPS,
    dump_automation,
    parse_step,
    save_automation,
    step_to_dict,
)
from anchor.automation.text_files import MAX_FILE_BYTES

SAMPLE = Path(__file__).parent.parent / "samples" / "automation-1.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")
CLICK = '[[steps]]\naction = "click"\ntarget = "Save"\n'


def test_a_file_of_format_1_is_read_and_written_back_as_it_was():
    automation = load_automation(SAMPLE)
    assert (automation.path, automation.secrets, automation.defaults) == (SAMPLE, ("password",), {"plan": "Básico"})
    assert automation.steps[5].expect == (Expect(text="{email} was added"), Expect(cell="{plan}", row=1, column="Plan"))
    assert dump_automation(automation) == TEXT


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace('"click"', '"Click"').replace('"accept"', '"ACCEPT"').replace("target =", "Target =").encode(),
    ],
    ids=["BOM", "UTF-16 and CRLF", "UTF-16 with no mark", "Windows-1252", "CR", "letter case"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "a.toml").write_bytes(saved)
    assert load_automation(tmp_path / "a.toml") == load_automation(SAMPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name = Save", "not valid TOML: .*line 1.*put texts in quotes"),
        ("name = “Save”", "straight quotes"),
        ('name = "C:\\Users"', "single quotes"),
        ('name =\xa0"Save"', "line 1.*no-break space"),
        (f"```toml\n{CLICK}```", "lines of backticks"),
        ('name = "Save"\nurl = "/\0"', "Illegal character .* line 2"),
        ("", "there are no steps"),
        ("\0\1\2\0\0\0", "not a text file"),
        (f"format = 3\nnew_key = 1\n{CLICK}", "format: 3 is newer"),
        (f"format = true\n{CLICK}", "format: expected 1"),
        (f'nme = "a"\n{CLICK}', "unknown key 'nme'; did you mean 'name'"),
        (f'path = "a"\n{CLICK}', "unknown key 'path'"),
        ('[steps]\naction = "click"', "double brackets"),
        (CLICK + CLICK.replace("click", "clik"), "step 2: action: 'clik' is not known; did you mean 'click'"),
        (CLICK + 'whithin = "a"', "step 1: unknown key 'whithin'; did you mean 'within'"),
        (CLICK + 'Target = "a"', "'target' is given twice"),
        (CLICK + 'secrets = ["a"]', "belongs at the top"),
        (CLICK + 'value = "a"', "step 1: click takes no value"),
        (CLICK + 'expect = { txt = "a" }', "step 1: expect: unknown key 'txt'; did you mean 'text'"),
        (CLICK + 'expect = "Saved"', "step 1: expect: expected a table"),
        (CLICK + "expect = {}", "nothing to check"),
        (CLICK + 'expect = { text = "" }', "checks nothing"),
        (CLICK + "expect = { count = 1.5 }", "count: expected a whole number"),
        (CLICK + 'expect = { cell = "a" }', "cell, row and column go together"),
        (CLICK + 'outcome = "rejected"', "outcome needs an expect"),
        ('[[steps]]\ntarget = "a"', "step 1: the key 'action' is missing"),
        ('[[steps]]\naction = "click"', "step 1: click needs a target"),
        (CLICK.replace("click", "fill"), "step 1: fill needs a value"),
        (CLICK.replace("click", "fill") + 'value = ["a"]', "only select and upload take a list"),
        (CLICK.replace("click", "check") + 'value = "maybe"', "neither yes nor no"),
        pytest.param(CLICK * (MAX_STEPS + 1), "more than the limit", id="too many steps"),
        pytest.param("#" * (MAX_FILE_BYTES + 1), "larger than the limit", id="too large"),
        pytest.param("a = " + "[" * 5000, "not valid TOML", id="too deep"),
        pytest.param("\n" + "x." * 50_000 + "x = 1", "line 2: a key has more dotted parts", id="deep key"),
        pytest.param("[" + '"x" . ' * 50_000 + "x]", "more dotted parts", id="deep header"),
        pytest.param("x = {" + "'#'." * 50_000 + "x = 1}", "more dotted parts", id="deep key in a table"),
        pytest.param("x = [" + "{}," * 200_000 + "]", "more keys, values and comments", id="too many values"),
        pytest.param("x" * 100_000 + " = 1\n" + CLICK, r"unknown key 'x{,300} \.\.\. ", id="long key"),
    ],
)
def test_a_bad_file_gets_one_message_with_the_file_the_place_and_the_cause(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text, encoding="utf-8")
    with pytest.raises(AnchorError, match=rf"a\.toml: .*{message}"):
        load_automation(tmp_path / "a.toml")


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_dots_in_a_text_or_a_comment_are_no_key(tmp_path, quote):
    dotted = "a." * 100
    (tmp_path / "a.toml").write_text(f"# {dotted}\nname = {quote}{dotted}{quote}\n{CLICK}")
    assert load_automation(tmp_path / "a.toml").name == dotted


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "none.toml", tmp_path):
        with pytest.raises(AnchorError, match="cannot be read"):
            load_automation(path)


def test_a_number_is_typed_as_it_was_written(tmp_path):
    (tmp_path / "a.toml").write_text(CLICK.replace("click", "fill") + "value = 10.50")
    assert load_automation(tmp_path / "a.toml").steps[0].value == "10.50"


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ({"action": "goto", "target": "/a"}, Step(action="goto", value="/a")),
        ({"action": "press", "target": "", "value": "Enter"}, Step(action="press", value="Enter")),
        ({"action": "Double-click", "target": "a", "value": None}, Step(action="double_click", target="a")),
        ({"action": "check", "target": "a", "value": "Sim"}, Step(action="check", target="a", value="yes")),
        ({"action": "check", "target": "a", "value": False}, Step(action="check", target="a", value="no")),
        ({"action": "extract", "target": "Total"}, Step(action="extract", target="Total", output="Total")),
        ({"action": "extract", "target": "Total", "value": "t"}, Step(action="extract", target="Total", output="t")),
        ({"action": "expect", "value": "Saved"}, Step(action="expect", expect=(Expect(text="Saved"),))),
        ({"action": "expect", "target": "Undo"}, Step(action="expect", expect=(Expect(visible="Undo"),))),
        (
            {"action": "expect", "target": "Age", "within": "Ada", "value": 7},
            Step(action="expect", expect=(Expect(target="Age", within="Ada", value="7"),)),
        ),
    ],
)
def test_short_forms_are_read_as_their_full_step(short, full):
    assert parse_step(short) == full
    assert parse_step(step_to_dict(full)) == full


def test_saving_replaces_a_file_only_when_asked(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text("mine")
    with pytest.raises(AnchorError, match="already exists"):
        save_automation(load_automation(SAMPLE), path)
    assert path.read_text() == "mine"
    save_automation(load_automation(SAMPLE), path, overwrite=True)
    assert (path.read_text(encoding="utf-8"), list(tmp_path.iterdir())) == (TEXT, [path])


words = st.text(max_size=8).filter(str.strip)
conditions = st.lists(
    st.builds(Expect, text=words, checked=st.none() | st.booleans(), count=st.none() | st.integers(0, 3))
    | st.builds(Expect, cell=st.text(max_size=4), row=words | st.integers(1, 9), column=words),
    max_size=2,
).map(tuple)
common = {"target": words, "within": st.none() | words, "expect": conditions, "skip_if": conditions}
steps = st.one_of(
    st.builds(Step, action=st.just("click"), dialog=st.sampled_from([None, "accept"]), **common),
    st.builds(Step, action=st.just("fill"), value=st.text(max_size=8), **common),
    st.builds(Step, action=st.just("select"), value=st.tuples(words) | st.tuples(words, words), **common),
    st.builds(Step, action=st.just("download"), overwrite=st.booleans(), **common),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.builds(
        Automation,
        name=st.text(max_size=8),
        defaults=st.dictionaries(words, st.text(max_size=4), max_size=2),
        steps=st.lists(steps, min_size=1, max_size=3).map(tuple),
    )
)
def test_an_automation_survives_a_round_trip(automation):
    assert parse_automation(tomllib.loads(dump_automation(automation))) == automation
