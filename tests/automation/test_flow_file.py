"""Format 2: reading it, writing it back, and the mistakes that are found with no browser."""

from pathlib import Path

import pytest

import anchor
from anchor import AnchorError, Automation, Step, load_automation, parse_automation
from anchor.automation.codes import generator
from anchor.automation.file import MAX_NESTING, MAX_STEPS, dump_automation
from anchor.automation.params import bind_step, parameters
from anchor.cli import main

SAMPLE = Path(__file__).parent.parent / "samples" / "automation-2.toml"
SAVE = {"action": "click", "target": "Save"}
SEEN = {"text": "Ada"}


def fill(value, **more):
    return {"action": "fill", "target": "Item", "value": value, **more}


def read(output, **more):
    return {"action": "extract", "target": "Total", "output": output, **more}


def loop(*steps, over="lines", item="line"):
    return {"for_each": over, "as": item, "steps": list(steps)}


def nested(depth):
    return {"if": SEEN, "then": [nested(depth - 1)]} if depth else SAVE


def parsed(*steps, **top):
    return parse_automation({"format": 2, "url": "http://127.0.0.1:9/", "steps": list(steps), **top})


def test_the_sample_is_written_back_as_it_was(capsys):
    assert dump_automation(load_automation(SAMPLE)) == SAMPLE.read_text(encoding="utf-8")
    assert main(["check", str(SAMPLE)]) == 0
    assert "parameters: base, seed (secret), order, lines (a list)" in capsys.readouterr().out


def test_a_file_is_written_in_the_oldest_format_that_holds_it():
    click = Step(action="click", target="Save")
    assert dump_automation(Automation(steps=(click,))).startswith("format = 1")
    assert dump_automation(Automation(steps=(Step(action="right_click", target="Ada"),))).startswith("format = 2")


def test_a_name_with_a_dot_is_still_plain_text_in_format_1():
    automation = parsed(fill("{user.name}"), format=1)
    assert (parameters(automation), bind_step(automation.steps[0], {}).value) == ([], "{user.name}")
    with pytest.raises(AnchorError, match="step 2: nth needs format = 2"):
        parsed(SAVE, fill("a", nth=2), format=1)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ([{"if": SEEN}], "step 1: the key 'then' is missing"),
        ([{"then": [SAVE]}], "the key 'if' is missing"),
        ([{"if": SEEN, "then": []}], "there are no steps"),
        ([{"if": {}, "then": [SAVE]}], "step 1: if: there is nothing to check"),
        ([{"if": {"checked": True}, "then": [SAVE]}], "if: checked needs a target"),
        ([{"if": SEEN, "then": [SAVE], "esle": []}], "did you mean 'else'"),
        ([{"if": SEEN, **SAVE}], "if and action cannot be in one step"),
        ([SAVE, {"if": SEEN, "then": [SAVE], "else": [SAVE, {"action": "clik"}]}], "step 2: else: step 2: action:"),
        ([{"for_each": "lines", "steps": [SAVE]}], "the key 'as' is missing"),
        ([loop()], "for_each: there are no steps"),
        ([loop(SAVE, over=["a", "b"])], "for_each: expected the name"),
        ([loop(SAVE, item="a line")], "as: expected one word"),
        ([loop(fill("{lin.qty}"))], "step 1: for_each: step 1: {lin.qty} is not inside .* did you mean 'line'"),
        ([loop(SAVE), fill("{line.qty}")], "step 2: {line.qty} is not inside"),
        ([loop(SAVE), fill("{line}")], "'line' is also used outside"),
        ([loop(fill("{line qty}"))], "write {line.qty}"),
        ([loop(loop(SAVE, over="others"))], "'line' is in use already"),
        ([loop(SAVE), fill("{lines}")], "'lines' is a list here"),
        ([loop({**SAVE, "skip_if": SEEN})], "skip_if would end the whole run"),
        ([read("lines"), loop(SAVE)], "step 2: the output 'lines' is a text, and a list is needed"),
        ([loop(read("total")), fill("{total}")], "'total' is a list, and a text is needed"),
        ([{"if": SEEN, "then": [read("total")]}, fill("{total}")], "step 2: 'total' is read on only one way"),
        ([{"if": {"text": "{seed}"}, "then": [SAVE]}], "step 1: if: the secret 'seed' may be used only"),
        ([loop({**SAVE, "within": "{seed}"})], "for_each: step 1: within: the secret 'seed'"),
        ([fill("{code}", totp=True)], "totp needs a value that is one of `secrets`"),
        ([fill("a", nth=0)], "nth: expected a position from 1"),
        ([{"action": "goto", "value": "/", "nth": 1}], "acts on none"),
        ([read("n", pattern="(")], "pattern: not a regular expression"),
        ([read("n", pattern=r"\d+")], "in a group"),
        ([read("n", pattern="(a)", read="table")], "not a table"),
        ([read("n", read="url")], "takes no target"),
        ([{**SAVE, "modifiers": ["Hyper"]}], "'Hyper' is not one of Control"),
        ([fill("a", modifiers=["Shift"])], "fill takes no modifiers"),
        ([{"action": "drag", "target": "Card"}], "drag needs a value"),
        ([nested(MAX_NESTING + 1)], "nested deeper than the limit"),
        ([loop(*[SAVE] * MAX_STEPS)], "more than the limit"),
    ],
)
def test_a_mistake_is_named_with_its_place(steps, message):
    with pytest.raises(AnchorError, match=message):
        parsed(*steps, secrets=["seed"])


def test_an_output_of_one_branch_may_have_a_default():
    automation = parsed(
        {"if": SEEN, "then": [read("total")]}, fill("{total}"), nested(MAX_NESTING), defaults={"total": 0}
    )
    assert parameters(automation) == []


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (None, "for_each: the parameter 'lines' is missing"),
        ("Flour", "'lines': expected a list"),
        ({"qty": 1}, "expected a list, not a table"),
        (
            [{"Qty": 1, "gift": "no"}, {"qtty": 2}],
            "step 1: item 2 of lines: it has no column 'qty'; did you mean 'qtty'",
        ),
        (["Flour"], "item 1 of lines: it has no columns"),
        ('[{"qty": 1, "gift": "perhaps"}]', "item 1 of lines: step 2: 'perhaps' is neither yes nor no"),
    ],
)
def test_a_bad_item_is_refused_before_a_browser_starts(lines, message):
    automation = parsed(loop(fill("{line.qty}"), {"action": "check", "target": "Gift", "value": "{line.gift}"}))
    with pytest.raises(AnchorError, match=message):
        anchor.run(automation, params={"lines": lines}, browser=anchor.BrowserOptions(executable="none"))


@pytest.mark.parametrize(
    "seed",
    [
        "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ",
        "gezd gnbv gy3t qojq gezd gnbv gy3t qojq",
        "otpauth://totp/Office:ada?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ",
    ],
)
def test_a_seed_gives_the_code_of_rfc_6238(seed):
    assert generator(seed).at(59) == "287082"


def test_a_bad_seed_is_refused_and_not_quoted():
    with pytest.raises(AnchorError, match="step 1: the secret is not a base32 seed") as raised:
        anchor.run(parsed(fill("{seed}", totp=True), secrets=["seed"]), params={"seed": "tulip-1890"})
    assert "tulip" not in str(raised.value)
