import html
import json
from urllib.parse import quote, quote_plus

import pytest

from anchor.core.redaction import Redactor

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
