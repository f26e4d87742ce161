from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import anchor
from anchor import AnchorError, Expect, Step, parse_automation
from anchor.automation.params import bind_step, fill_address, parameters, placeholders, resolve_params


def automation(*steps, **keys):
    return parse_automation({"url": "{base}/x", "steps": list(steps), **keys}, "task.toml")


def fill(value, **keys):
    return {"action": "fill", "target": "Name", "value": value, **keys}


def test_placeholders_are_names_in_single_braces():
    assert placeholders('{b} {{no}} {{{a}}} {b} {"json": 1} {1} {} {first name} {código}') == [
        "b", "a", "first name", "código",
    ]  # fmt: skip


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(alphabet="{}ab\\1$'\""))
def test_a_value_stays_text_whatever_it_holds(value):
    assert anchor.fill_in("{{{a}}} {b}", {"a": value, "b": 7}) == "{" + value + "} 7"


def test_a_parameter_in_an_address_is_encoded_unless_it_begins_it():
    params = {"base": "http://127.0.0.1:1/app/", "name": "a/b c&é#?"}
    assert fill_address("{base}/{name}", params) == "http://127.0.0.1:1/app/a%2Fb%20c%26%C3%A9%23%3F"


def test_a_value_cannot_climb_out_of_its_place_in_an_address():
    with pytest.raises(AnchorError, match="another address"):
        fill_address("/members/{name}/delete", {"name": ".."})
    assert fill_address("/find?path=/{name}", {"name": ".."}) == "/find?path=/.."


def test_binding_fills_every_text_of_a_step_and_of_its_conditions():
    def step(text):
        conditions = (Expect(cell=text, row=text, column=text, within=text), Expect(count=2, target=text))
        return Step(action="select", target=text, within=text, value=(text,), expect=conditions, skip_if=conditions)

    assert bind_step(step("{x}"), {"x": "{y}"}) == step("{y}")
    assert bind_step(Step(action="goto", value="/{x}"), {"x": "a b"}).value == "/a%20b"
    assert bind_step(Step(action="check", target="Paid", value="{x}"), {"x": " NÃO"}).value == "no"


def test_an_empty_value_never_ticks_a_box():
    def bound(if_empty):
        return bind_step(Step(action="check", target="Paid", value="{x}", if_empty=if_empty), {"x": ""}).value

    assert (bound("clear"), bound("skip")) == ("no", "")
    with pytest.raises(AnchorError, match="neither yes nor no"):
        bound(None)


@pytest.mark.parametrize("name", ['a"], [data-name="b', "1 > *", "O'Neil\\"])
def test_a_value_in_a_selector_stays_text(page, name):
    page.set_content('<p data-name="b">other</p><p>mine</p>')
    page.locator("p").last.evaluate("(node, name) => { node.dataset.name = node.id = name }", name)
    for selector in ('[data-name="{name}"]', "#{name}"):
        bound = bind_step(Step(action="click", selector=selector), {"name": name}).selector
        assert page.locator(bound).all_inner_texts() == ["mine"]


def test_an_output_is_a_parameter_only_before_it_is_extracted():
    extract = {"action": "extract", "target": "Code", "output": "code"}
    assert parameters(automation(fill("{a}"), extract, fill("{code}"))) == ["base", "a"]
    assert parameters(automation(fill("{code}"), extract)) == ["base", "code"]


def test_values_come_from_the_caller_the_environment_and_the_defaults(monkeypatch):
    monkeypatch.setenv("ANCHOR_SECRET_API_KEY", "from the environment")
    task = automation(fill("{api-key}{a}{b}{n}{yes}{file}"), secrets=["api-key"], defaults={"a": "A", "b": "B"})
    assert resolve_params(task, {"base": "http://h", "b": " ", "n": 7, "yes": True, "file": Path("f")}) == {
        "base": "http://h", "a": "A", "b": "B", "n": "7", "yes": "yes", "file": "f", "api-key": "from the environment",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"base": "http://h", "pain": "yes", "pin": "1"}, "step 2: value: the parameter 'paid' is missing.*'pain'"),
        ({"base": "http://h", "paid": "yes"}, "step 1: value: the parameter 'pin' is missing; set ANCHOR_SECRET_PIN"),
        ({"base": "http://h", "paid": "maybe", "pin": "1"}, "step 2: 'maybe' is neither yes nor no"),
        ({"base": "localhost:8000", "paid": "yes", "pin": "1"}, "url: 'localhost:8000/x' is not a whole address"),
        ({"base": ["a"]}, "the parameter 'base': expected a text or a number, not a list"),
    ],
)
def test_a_bad_parameter_is_named_with_its_place(params, message):
    task = automation(fill("{pin}"), {"action": "check", "target": "Paid", "value": "{paid}"}, secrets=["pin"])
    with pytest.raises(AnchorError, match=message):
        resolve_params(task, params)


@pytest.mark.parametrize(
    "step",
    [{"action": "goto", "value": "/{pin}"}, fill("x", within="{pin}"), {"action": "expect", "value": "{pin}"}],
)
def test_a_secret_may_only_be_typed(step):
    with pytest.raises(AnchorError, match=r"step 1: \w+: the secret 'pin' may be used only"):
        automation(step, secrets=["pin"])


def test_a_secret_has_no_default():
    with pytest.raises(AnchorError, match="cannot be stored"):
        automation(fill("{pin}"), secrets=["pin"], defaults={"pin": "1234"})
