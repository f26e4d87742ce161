import socket
import threading

import pytest

import anchor
from anchor.models import transport
from anchor.models.errors import ModelError, PromptTooLongError
from anchor.models.model import object_schema, one_of
from anchor.models.spec import parse_spec
from tests.models.scripted import in_turn, model_server, ollama_reply

SCHEMA = object_schema(colour=one_of(["red", "blue"]))
RED = {"colour": "red"}


def openai_reply(content='{"colour": "red"}', **usage):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": "stop"}], "usage": usage}


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    for setting in ("OLLAMA_HOST", "OPENAI_BASE_URL", "OPENAI_API_KEY", "ANCHOR_MODEL_KEY"):
        monkeypatch.delenv(setting, raising=False)
    taken = []
    monkeypatch.setattr(transport, "sleep", taken.append)
    return taken


def ask(server, provider="ollama", options="", prompt="Which colour?"):
    return anchor.open_model(f"{provider}:tiny:1b@{server.url}{options}").ask(prompt, SCHEMA)


def test_ollama_is_given_the_schema_and_forbidden_to_cut_the_prompt():
    with model_server(in_turn(ollama_reply(RED, prompt_eval_count=9, eval_count=4))) as server:
        model = anchor.open_model(f"tiny:1b@{server.url}#context=2048")
        assert server.requests == []
        assert [model.ask("Which?", SCHEMA), model.ask("And now?", SCHEMA)] == [RED, RED]
    sent = server.requests[0]
    assert (sent["path"], sent["model"], sent["format"], sent["key"]) == ("/api/chat", "tiny:1b", SCHEMA, None)
    assert (sent["truncate"], sent["shift"], sent["options"]["num_ctx"]) == (False, False, 2048)
    assert (model.calls, model.prompt_tokens, model.reply_tokens) == (2, 18, 8)
    assert model.seconds > 0


def test_an_openai_server_is_given_the_schema_and_the_key_from_the_environment(monkeypatch):
    monkeypatch.setenv("LAB_KEY", "k-123\n")
    with model_server(in_turn(openai_reply(prompt_tokens=9))) as server:
        assert ask(server, "openai", "/v1/#key_env=LAB_KEY") == RED
    [sent] = server.requests
    assert (sent["path"], sent["key"]) == ("/v1/chat/completions", "Bearer k-123")
    assert sent["response_format"]["json_schema"]["schema"] == SCHEMA


def test_the_openai_key_goes_only_to_the_server_that_it_was_set_beside(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "k-123")
    with model_server(in_turn(openai_reply())) as server:
        ask(server, "openai")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        anchor.open_model("openai:tiny").ask("Which?", SCHEMA)
    assert [request["key"] for request in server.requests] == [None, "Bearer k-123"]


@pytest.mark.parametrize("text", ['```json\n{"colour": "red"}\n```', '<think>hm {</think>\n{"colour": "red"}'])
def test_json_is_read_from_its_usual_wrappings(text):
    with model_server(in_turn(ollama_reply(text))) as server:
        assert ask(server) == RED
    assert len(server.requests) == 1


def test_a_reply_outside_the_schema_is_sent_back_once_with_its_fault():
    with model_server(in_turn(ollama_reply({"colour": "green"}), ollama_reply(RED))) as server:
        assert ask(server) == RED
    assert "'green' is not one of" in server.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("provider", "response", "message", "requests"),
    [
        ("ollama", ollama_reply("Red, I think"), "no usable answer in 2 tries.*not JSON", 2),
        ("ollama", ollama_reply('{"col', done_reason="length"), "cut off", 2),
        ("ollama", ollama_reply({**RED, "selector": "#x"}), "no usable answer", 2),
        ("ollama", (404, {"error": "model 'tiny:1b' not found"}), "`ollama pull tiny:1b`", 1),
        ("ollama", (200, {"choices": []}), "does not answer as Ollama does", 1),
        ("ollama", (200, "<html>A router</html>"), "A router", 1),
        ("ollama", (503, {"error": "queue is full"}), "503: queue is full", 3),
        ("ollama", None, "connection to .* failed", 3),
        ("openai", (429, {"error": {"message": "pay", "code": "insufficient_quota"}}), "429: pay", 1),
        ("openai", (429, {"error": "later"}, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "429: later", 1),
        ("openai", (401, {}), "put a valid key in ANCHOR_MODEL_KEY", 1),
        ("openai", (404, {"error": {"message": "no such model"}}), "curl .*/models", 1),
        ("openai", (200, {"choices": []}), "does not answer as an OpenAI", 1),
    ],
)
def test_a_failure_names_its_cause_after_a_bounded_number_of_requests(provider, response, message, requests):
    with model_server(in_turn(response)) as server, pytest.raises(ModelError, match=message):
        ask(server, provider)
    assert len(server.requests) == requests


@pytest.mark.parametrize(
    ("provider", "response"),
    [
        ("ollama", (400, {"error": "the input length exceeds the context length"})),
        ("ollama", ollama_reply(RED, prompt_eval_count=64)),
        ("openai", (400, {"error": {"message": "maximum context length is 64"}})),
        ("openai", openai_reply(prompt_tokens=64)),
    ],
)
def test_a_prompt_that_was_refused_or_cut_for_its_length_is_an_error(provider, response):
    with model_server(in_turn(response)) as server, pytest.raises(PromptTooLongError):
        ask(server, provider, "#context=64", "word " * 200)


def test_a_busy_server_is_asked_again_after_the_pause_that_it_asks_for(pauses):
    with model_server(in_turn((429, {}, {"Retry-After": "7"}), (500, {}), openai_reply())) as server:
        assert ask(server, "openai") == RED
    assert pauses == [7, 1]


def test_a_key_that_the_server_repeats_stays_out_of_the_error(monkeypatch):
    monkeypatch.setenv("ANCHOR_MODEL_KEY", "k-123")
    with model_server(in_turn((400, {"error": "k-123 is odd"}))) as server, pytest.raises(ModelError) as caught:
        ask(server)
    assert "[key] is odd" in str(caught.value)


def test_a_server_that_is_down_gets_the_command_that_starts_it():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        model = anchor.open_model(f"tiny@127.0.0.1:{reserved.getsockname()[1]}")
        with pytest.raises(ModelError, match="`ollama serve`"):
            model.ask("Which?", SCHEMA)


def test_a_server_that_never_answers_is_given_up_on():
    released = threading.Event()
    with model_server(lambda body: released.wait(30) and None) as server:
        with pytest.raises(ModelError, match=r"did not answer in 0\.2 s"):
            ask(server, options="#timeout=0.2")
        released.set()


@pytest.mark.parametrize(
    ("text", "setting", "expected"),
    [
        ("qwen3.5:4b", "", ("ollama", "qwen3.5:4b", "http://127.0.0.1:11434")),
        ("ollama:qwen3.5:9b", "box", ("ollama", "qwen3.5:9b", "http://box:11434")),
        (" team/model:q4 ", "https://box/", ("ollama", "team/model:q4", "https://box")),
        ("openai:model@q4@http://box:80/v1", "", ("openai", "model@q4", "http://box:80/v1")),
    ],
)
def test_a_name_gives_the_provider_the_model_and_the_address(monkeypatch, text, setting, expected):
    monkeypatch.setenv("OLLAMA_HOST", setting)
    spec = parse_spec(text)
    assert (spec.provider, spec.name, spec.url) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a model is named like"),
        ("http://box:11434", "a model is named like"),
        ("openai:tiny", "say where tiny is served"),
        ("tiny@ftp://box", "must look like http"),
        ("tiny@http://box:port", "bad host or port"),
        ("tiny@http://me:hunter2@box", "may hold no password"),
        ("tiny#contxt=1", "unknown option 'contxt'"),
        ("tiny#timeout=nan", "above zero"),
        ("tiny#key_env=sk-hunter2", "not the key itself"),
        ("tiny#key_env=UNSET_MODEL_KEY", "set the environment variable UNSET_MODEL_KEY"),
        (4, "not int"),
    ],
)
def test_a_bad_name_is_refused_without_repeating_a_password(text, message):
    with pytest.raises(anchor.AnchorError, match=message) as caught:
        anchor.open_model(text)
    assert "hunter2" not in str(caught.value)


def test_a_model_of_ones_own_gives_text_and_may_raise_its_own_errors():
    class Mine(anchor.Model):
        def complete(self, messages, schema, max_tokens):
            return {"Colour?": '{"colour": "red"}'}[messages[0]["content"]]

    assert Mine("mine").ask("Colour?", SCHEMA) == RED
    with pytest.raises(ModelError, match="mine failed: KeyError"):
        Mine("mine").ask("Size?", SCHEMA)


@pytest.mark.parametrize(
    "spent",
    [
        (200, {"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}),
        (200, {"choices": [{"message": {"content": "<think>Hm"}, "finish_reason": "length"}]}),
        (400, {"error": {"message": "Could not finish the message because max_tokens or output limit was reached"}}),
    ],
)
def test_a_reasoning_models_refusals_are_met_and_remembered(spent):
    def respond(body):
        if "max_tokens" in body:
            return 400, {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}}
        if "temperature" in body:
            return 400, {"error": {"message": "Unsupported value: 'temperature' does not support 0."}}
        return openai_reply() if body["max_completion_tokens"] > 5000 else spent

    with model_server(respond) as server:
        model = anchor.open_model(f"openai:any@{server.url}")
        assert model.ask("Which?", SCHEMA) == RED
        learning = len(server.requests)
        assert model.ask("Which?", SCHEMA) == RED
    assert (len(server.requests), model.calls) == (learning + 1, 2)


def test_a_refusal_that_no_change_cures_is_reported():
    refusal = 400, {"error": {"message": "temperature and max_tokens are not supported"}}
    with model_server(in_turn(refusal)) as server, pytest.raises(ModelError, match="not supported"):
        ask(server, "openai")
    assert len(server.requests) == 3
