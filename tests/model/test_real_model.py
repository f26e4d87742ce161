"""Both HTTP clients and the planner against a real Ollama, which these tests install and start."""

import pytest

import anchor
from anchor.models.errors import ModelError, PromptTooLongError
from anchor.models.model import object_schema, one_of
from benchmark.local_model import serve
from benchmark.serving import serve_folder

# The first test waits for Ollama to be installed and the model to be made.
pytestmark = [pytest.mark.model, pytest.mark.timeout(1800)]

NAME = "smollm2:135m"
SCHEMA = object_schema(colour=one_of(["red", "blue"]), count={"type": "integer", "minimum": 1, "maximum": 9})


@pytest.fixture(scope="module")
def url():
    with serve(NAME) as address:
        yield address


@pytest.mark.parametrize("spec", ["{name}@{url}", "openai:{name}@{url}/v1"])
def test_a_real_answer_fits_the_schema_at_the_first_try_and_is_counted(url, spec):
    model = anchor.open_model(spec.format(name=NAME, url=url))
    answer = model.ask("There are 3 red balls. Give their colour and count as JSON.", SCHEMA)
    assert set(answer) == {"colour", "count"}
    assert model.calls == 1
    assert min(model.prompt_tokens, model.reply_tokens, model.seconds) > 0


def test_a_prompt_that_does_not_fit_is_refused_and_not_cut(url):
    with pytest.raises(PromptTooLongError):
        anchor.open_model(f"{NAME}@{url}#context=256").ask("one two three " * 400, SCHEMA)


def test_a_missing_model_gets_the_command_that_fetches_it(url):
    with pytest.raises(ModelError, match="`ollama pull absent:1b`"):
        anchor.open_model(f"absent:1b@{url}").ask("Which?", SCHEMA)


def test_a_plan_in_which_the_model_has_a_say_is_right_or_sends_nothing(url, page, tmp_path):
    """Only a model can tell which field takes the breed, and one this small may well not know."""
    (tmp_path / "index.html").write_text("""
        <form onsubmit="sent.textContent = `Saved ${pet.value}, ${breed.value}`; return false">
        <label>Name <input id=pet></label> <label>Breed <input id=breed></label> <button>Register</button></form>
        <p id=sent></p>""")
    server = serve_folder(tmp_path)
    try:
        request = "Register {name}, a Beagle"
        plan = anchor.plan(request, server.url, params={"name": "Rex"}, page=page, model=f"{NAME}@{url}", yes=True)
    finally:
        server.close()
    assert plan.model_calls > 0
    outcome = (plan.status, plan.code, page.inner_text("#sent"))
    assert outcome in [("done", None, "Saved Rex, Beagle"), ("failed", "request_not_covered", "")]
