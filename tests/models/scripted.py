"""Stand-ins for a model, for unit tests only."""

import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

from anchor.models.model import Model, Reply
from benchmark.serving import Server


class ScriptedModel(Model):
    """Gives its answers in turn, then repeats the last. An answer may be a function of the messages and the schema."""

    def __init__(self, *answers):
        super().__init__("scripted")
        self.answers = list(answers)
        self.prompts = []

    def complete(self, messages, schema, max_tokens):
        self.prompts.append("\n".join(message["content"] for message in messages))
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        return Reply(json.dumps(answer(messages, schema) if callable(answer) else answer))


def options_in(messages):
    """The options of a ranking question, by their letters."""
    return dict(re.findall(r"^([A-Z])\. (.*)$", messages[-1]["content"], re.MULTILINE))


def prefers(text):
    """A model that ranks first the option that holds `text`, or else the first option."""

    def answer(messages, schema):
        return {"answer": next((letter for letter, option in options_in(messages).items() if text in option), "A")}

    return ScriptedModel(answer)


@contextmanager
def model_server(respond):
    """Serve `respond(body) -> (status, body[, headers])`; None drops the connection. Requests are kept."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append({"path": self.path, "key": self.headers["Authorization"], **body})
            if (response := respond(body)) is None:
                return
            status, reply, *headers = response
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

        def log_message(self, *args):
            pass

    server = Server(Handler)
    server.requests = requests
    try:
        yield server
    finally:
        server.close()


def in_turn(*responses):
    left = list(responses)
    return lambda body: left.pop(0) if len(left) > 1 else left[0]


def ollama_reply(answer, **more):
    content = answer if isinstance(answer, str) else json.dumps(answer)
    return 200, {"message": {"content": content}, "done_reason": "stop", **more}
