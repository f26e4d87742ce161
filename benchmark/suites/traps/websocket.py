"""The server's side of a WebSocket (RFC 6455), for short text messages only."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable, Iterable
from http.server import BaseHTTPRequestHandler
from io import BufferedIOBase

_HANDSHAKE_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_WHOLE_TEXT = 0x81
_TWO_BYTE_LENGTH = 126


def talk(handler: BaseHTTPRequestHandler, reply: Callable[[str], Iterable[str]]) -> None:
    """Accept the upgrade, and answer each message until the browser sends anything else, such as a close."""
    digest = hashlib.sha1(f"{handler.headers['Sec-WebSocket-Key']}{_HANDSHAKE_SUFFIX}".encode()).digest()
    handler.wfile.write(
        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Accept: %s\r\n\r\n" % base64.b64encode(digest)
    )
    while (message := _read(handler.rfile)) is not None:
        for text in reply(message):
            handler.wfile.write(_frame(text.encode()))


def _read(stream: BufferedIOBase) -> str | None:
    head = stream.read(2)
    if len(head) < 2 or head[0] != _WHOLE_TEXT:
        return None
    length = head[1] & 0x7F
    if length > _TWO_BYTE_LENGTH:
        return None
    if length == _TWO_BYTE_LENGTH:
        length = int.from_bytes(stream.read(2))
    mask = stream.read(4)
    return bytes(byte ^ mask[at % 4] for at, byte in enumerate(stream.read(length))).decode()


def _frame(data: bytes) -> bytes:
    if len(data) < _TWO_BYTE_LENGTH:
        return bytes([_WHOLE_TEXT, len(data)]) + data
    return bytes([_WHOLE_TEXT, _TWO_BYTE_LENGTH]) + len(data).to_bytes(2) + data
