import json
import re
import subprocess
import sys

import pytest

import anchor
from anchor.authoring.planner import acting
from tests.authoring.planner.office import Office
from tests.models.scripted import ScriptedModel

slow = pytest.mark.slow


def picking(option):
    return lambda messages, _: {"answer": re.search(rf"^(\w)\. {option}", messages[-1]["content"], re.MULTILINE)[1]}


@pytest.fixture
def office(monkeypatch):
    monkeypatch.setattr(acting, "PATIENCE_SECONDS", 0.01)
    server = Office()
    yield server
    server.close()


def test_a_plan_is_an_ordinary_automation_that_replays_with_other_values_and_no_model(office, page, tmp_path):
    path = tmp_path / "register.toml"
    params = {"base": office.url, "name": "Cy Moss"}
    assert anchor.plan("Register {name} in IT and save", "{base}/", out=path, page=page, params=params, yes=True)
    assert (tmp_path / "register.lock.json").is_file()
    replay = anchor.run(path, page=page, params={**params, "name": "Di Vale"}, guard="always")
    assert (replay.status, replay.model_calls, replay.recoveries) == ("done", 0, 0)
    assert office.writes == [
        ("person", {"name": name, "department": "IT", "news": "on"}) for name in ("Cy Moss", "Di Vale")
    ]


@pytest.mark.parametrize(
    ("request_", "writes"),
    [
        ("Suspend Ada Quinn Jr, of IT", [("suspend", {"who": "Ada Quinn Jr"})]),
        ("Delete Ada Quinn", [("delete", {"who": "Ada Quinn"})]),
        pytest.param("Exclua Bo Lund", [("delete", {"who": "Bo Lund"})], marks=slow),
        pytest.param("Open the refund policy", [], marks=slow),
        pytest.param("Fill in the desk with B12, but do not save", [], marks=slow),
        pytest.param(
            "Search for night shift, then suspend Bo Lund",
            [("search", {"q": "night shift"}), ("suspend", {"who": "Bo Lund"})],
            marks=slow,
        ),
        pytest.param(
            "Cadastre Maria da Silva, maria@example.com, em IT Support, sem newsletter",
            [("person", {"name": "Maria da Silva", "email": "maria@example.com", "department": "IT Support"})],
            marks=slow,
        ),
    ],
)
def test_a_request_writes_what_it_asks_for_and_nothing_else(office, page, request_, writes):
    plan = anchor.plan(request_, office.url, page=page, yes=True)
    assert (plan.error, office.writes) == (None, writes)


@pytest.mark.parametrize(
    "request_",
    [
        "Delete Bo Lund, of Sales",
        "Register Cy Moss in Marketing and save",
        *(
            pytest.param(text, marks=slow)
            for text in [
                "Delete Bo Lund Jr",
                "Delete Cy Moss",
                "Delete the comment",
                "Delete Bo Lund if he has left",
                "Suspend all people",
                "Do not delete Bo Lund",
                "Clock in",
                "Clock out at 17:30",
                "Register Cy Moss with parking",
                "Register Cy Moss with the password hunter",
                "Archive Cy Moss",
            ]
        ),
    ],
)
def test_a_request_that_the_page_cannot_meet_fails_with_no_write_and_no_file(office, page, tmp_path, request_):
    plan = anchor.plan(request_, office.url, out=tmp_path / "task.toml", page=page, yes=True)
    assert (plan.status, office.writes, list(tmp_path.iterdir())) == ("failed", [], [])


def test_a_person_is_asked_before_the_step_that_saves_and_may_decline(office, page):
    questions = []
    plan = anchor.plan("Register Cy Moss", office.url, page=page, confirm=questions.append)
    assert questions == ['click "Save" (after: fill "Full name" with "Cy Moss")']
    assert (plan.code, office.writes) == ("not_confirmed", [])


def test_a_model_places_a_value_that_code_cannot_and_never_sees_the_password(office, page, tmp_path):
    model = ScriptedModel(picking("Desk"))
    request = "Register Cy Moss, password Tr0ub4dor&3, at B12"
    plan = anchor.plan(request, office.url, out=tmp_path / "task.toml", page=page, model=model, yes=True)
    assert office.writes == [("person", {"name": "Cy Moss", "password": "Tr0ub4dor&3", "desk": "B12", "news": "on"})]
    assert (plan.model_calls, plan.automation.secrets) == (1, ("password",))
    kept = [*model.prompts, json.dumps(plan.to_dict()), *(path.read_text() for path in tmp_path.iterdir())]
    assert not any("Tr0ub4dor" in text for text in kept)


@slow
@pytest.mark.parametrize(
    ("answer", "code"), [(picking("another field"), "request_not_covered"), ({"answer": "#desk"}, "model_failed")]
)
def test_a_model_with_no_answer_ends_the_plan_honestly(office, page, answer, code):
    model = ScriptedModel(answer)
    plan = anchor.plan("Register Cy Moss, at B12", office.url, page=page, model=model, yes=True)
    assert (plan.code, office.writes) == (code, [])
    assert model.calls <= 2


@pytest.mark.parametrize(
    ("request_", "options", "message"),
    [
        (" ... ", {}, "has no words"),
        ("Register {name}", {}, "'name' is missing"),
        ("Register Cy", {"secrets": ["pin"]}, "'pin' is not in the request"),
        ("Register Cy", {"out": __file__}, "already exists"),
        ("Register Cy", {"model": "openai:"}, "a model is named like"),
        ("word " * 400, {}, "longer than"),
    ],
)
def test_bad_input_is_refused_before_a_browser_starts(office, request_, options, message):
    with pytest.raises(anchor.AnchorError, match=message):
        anchor.plan(request_, office.url, **options)


@slow
def test_the_command_writes_only_with_yes_when_nobody_is_there_to_ask(office, tmp_path):
    command = [sys.executable, "-m", "anchor", "plan", "Delete {who}", "--url", office.url, "--param", "who=Bo Lund"]
    options = {"cwd": tmp_path, "stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    refused = subprocess.run([*command, "-o", "task.toml"], check=False, **options)
    assert (refused.returncode, office.writes) == (1, [])
    assert "--yes" in refused.stderr
    allowed = subprocess.run([*command, "-o", "task.toml", "--yes"], check=True, **options)
    assert allowed.stdout.startswith('1. click "Delete" in "{who}"')
    assert office.writes == [("delete", {"who": "Bo Lund"})]


def test_a_plan_that_was_carried_out_and_cannot_be_saved_says_so(office, page, tmp_path):
    path = tmp_path / "task.toml"

    def take_the_name(_):
        path.write_text("mine")
        return True

    plan = anchor.plan("Delete Bo Lund", office.url, page=page, out=path, confirm=take_the_name)
    assert (plan.status, plan.automation.path, path.read_text()) == ("done", None, "mine")
    assert "was not saved" in plan.result.warnings[0]
