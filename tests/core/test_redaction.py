import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest

from anchor.core.redaction import Redactor, address_passwords

SECRET = "p@ss w/ö\"r'd&<\\~*😀1"
ENCODINGS = {
    "plain": str,
    "upper case": str.upper,
    "path": quote,
    "form": quote_plus,
    "as a browser does": lambda text: quote(text, safe="!'()*"),
    "twice in an address": lambda text: quote(quote_plus(text)),
    "JSON": lambda text: json.dumps(text)[1:-1],
    "JSON with its accents": lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/"),
    "JSON in JSON": lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    "HTML": html.escape,
    "HTML by number": lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
    "repr": lambda text: repr(text)[1:-1],
    "ascii": lambda text: ascii(text)[1:-1],
    "bytes": lambda text: repr(text.encode())[2:-1],
    "base64": lambda text: base64.b64encode(text.encode()).decode(),
    "base64 for an address": lambda text: base64.urlsafe_b64encode(text.encode()).decode().rstrip("="),
    "hexadecimal": lambda text: text.encode().hex().upper(),
    "read as Latin-1": lambda text: text.encode().decode("latin-1"),
    "read as Windows-1252": lambda text: text.encode().decode("cp1252"),
    "without its accents": lambda text: text.encode("ascii", "replace").decode(),
}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_secret_is_masked_however_it_is_written(encoding):
    assert Redactor([SECRET]).text(f"before {ENCODINGS[encoding](SECRET)} after") == "before *** after"


def test_secrets_that_overlap_leave_no_part_of_either():
    assert Redactor(["abcd", "cdef", "bc"]).text("1 abcdef 2") == "1 *** 2"


def test_an_empty_secret_masks_nothing():
    assert Redactor(["", " "]).text("a b") == "a b"


def test_data_keeps_its_shape():
    redactor = Redactor()
    redactor.add("hunter2")
    data = {"a": ["x hunter2", 1, None, ("hunter2",)], "hunter2": True}
    assert redactor.data(data) == {"a": ["x ***", 1, None, ("***",)], "***": True}


TOKEN = "hT4wq9ZpL2mXc7Rb5VnK"


@pytest.mark.parametrize(
    ("secret", "echo", "masked"),
    [
        (TOKEN, f"key {TOKEN[:9]} is wrong", "key *** is wrong"),
        (TOKEN, f"key {TOKEN[:4]}…{TOKEN[-4:]}", "key ***…***"),
        (TOKEN, f"{TOKEN[:10]}\n{TOKEN[10:]}", "***\n***"),
        (TOKEN, f"near '{TOKEN[5:15]}'", "near '***'"),
        (TOKEN, base64.b64encode(TOKEN.encode()).decode()[:14] + " ...", "*** ..."),
        ("blue heron at dawn", "'blue heron a' is too long", "'***' is too long"),
        ("blue heron at dawn", "?key=blue%20her...", "?key=***..."),
    ],
)
def test_a_secret_that_is_cut_short_is_masked(secret, echo, masked):
    assert Redactor([secret]).text(echo) == masked


@pytest.mark.parametrize("user", ["a", "ab", "abc"])
def test_a_secret_is_masked_inside_a_basic_login(user):
    header = base64.b64encode(f"{user}:{TOKEN}".encode()).decode()
    masked = Redactor([TOKEN]).text(f"Basic {header}")
    assert masked.endswith("***") and len(masked) <= len("Basic ***") + 6


@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("password123", "Wrong password. Forgot your password?"),
        ("Administrator1!", "Signed in as Administrator"),
        ("ada@example.com", "Write to bo@example.com"),
        ("Summer2024!", "Summer 2024 catalogue, order 2024"),
    ],
)
def test_ordinary_words_that_a_secret_is_made_of_are_kept(secret, text):
    assert Redactor([secret]).text(text) == text


def test_the_password_of_an_address_is_masked_without_being_added():
    text = "at http://clerk:p@ss@127.0.0.1:80/a, not http://127.0.0.1:80/@bo or mailto:bo@example.com"
    assert Redactor().text(text) == text.replace("p@ss", "***")
    assert address_passwords(["https://clerk:a%20b@example.com", "note: a@example.com"]) == ["a%20b", "a b"]


def test_what_would_be_masked_can_be_listed():
    assert Redactor([TOKEN]).found(f"{TOKEN[:6]}... or {TOKEN}") == [TOKEN[:6], TOKEN]
