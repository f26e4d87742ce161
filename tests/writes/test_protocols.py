"""Each protocol's way of saying yes and no inside a 2xx."""

import json

import pytest

from anchor.writes.answer import is_partly_refused, refusal, reply_of
from anchor.writes.frames import correlation
from anchor.writes.request import FRAME, Sent

WHY = "Room 4 is booked"


def part(status):
    return f"--b\r\nContent-Type: application/http\r\n\r\nHTTP/1.1 {status}\r\n\r\n{WHY}\r\n--b--\r\n"


def component(errors):
    return json.dumps({"components": [{"snapshot": json.dumps({"memo": {"errors": errors}})}]})


def batch(status):
    return json.dumps({"responses": [{"id": "a", "status": status, "body": WHY}]})


PROTOCOLS = {
    "odata parts": ("multipart/mixed; boundary=b", part("204 No Content"), part("409 Conflict")),
    "odata json": ("application/json", batch(204), batch(409)),
    "livewire": ("application/json", component([]), component({"room": [WHY]})),
    "jsf": (
        "text/xml",
        "<partial-response><changes/></partial-response>",
        f"<partial-response><error-message>{WHY}</error-message></partial-response>",
    ),
    "webforms": ("text/plain", "9|updatePanel|p|1|error|x|", f"{len(WHY)}|error|500|{WHY}|"),
    "react action": ("text/x-component", '0:{"a":"$@2"}\n2:{"id":3}\n', f'0:{{"a":"$@2"}}\n2:E{{"digest":"{WHY}"}}\n'),
    "grpc-web": ("application/grpc-web", "\x00grpc-status: 0\r\n", f"\x00grpc-status: 9\r\ngrpc-message: {WHY}\r\n"),
    "json lines": (
        "application/jsonl",
        '{"0":[]}\n[0,0,[[{"result":1}]]]',
        f'{{"0":[]}}\n[0,0,[[{{"error":"{WHY}"}}]]]',
    ),
    "socket.io": ("", '437[{"ok":true}]', f'437[{{"error":"{WHY}"}}]'),
    "phoenix": (
        "",
        '["1","8","lv","phx_reply",{"status":"ok"}]',
        f'["1","8","lv","phx_reply",{{"status":"error","response":"{WHY}"}}]',
    ),
}


def answer(kind, body):
    return reply_of("http://app.test/", 200, {"content-type": kind}, body.encode())


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_a_refusal_is_told_from_a_good_answer_and_quoted(protocol):
    kind, good, refusing = PROTOCOLS[protocol]
    assert refusal(answer(kind, good)) is None
    assert WHY in refusal(answer(kind, refusing))


def test_a_batch_of_which_one_part_went_through_is_only_partly_refused():
    failed, passed = {"error": {"message": WHY}}, {"result": 1}
    assert is_partly_refused(answer("", json.dumps([failed, passed])), {})
    assert not is_partly_refused(answer("", json.dumps([failed, failed])), {})


@pytest.mark.parametrize(
    ("frame", "reply", "belongs"),
    [
        ('427["book",{}]', "437[]", True),
        ('427["book",{}]', '42["news",{}]', False),
        ('{"ref": 3}', '{"ref": 3}', True),
        ('{"ref": 3}', '{"ref": 2}', False),
        ('{"room": 4}', '{"booked": 4}', None),
    ],
)
def test_an_answer_belongs_to_the_frame_whose_number_it_repeats(frame, reply, belongs):
    assert correlation(Sent(FRAME, "ws://app.test/", body=frame.encode(), kind="socket"), reply) is belongs
