"""The names of columns and parameters."""

from __future__ import annotations

import unicodedata

from anchor.language import lexicon


def fold_name(name: str) -> str:
    """Headers match parameters whatever their case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def names_a_password(name: str) -> bool:
    """A long word counts inside another, as in `newpassword`. A short one does not: "resenha" is no "senha"."""
    words = "".join(" " if sign.isdigit() else sign for sign in lexicon.identifier_words(name))
    inside = any(phrase in name.casefold() for phrase in lexicon.phrases("password_stems"))
    return inside or lexicon.mentions(words, "password_words")
