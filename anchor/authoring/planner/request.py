"""Splits a request into tokens and clauses, and finds the data in it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date

from attrs import evolve, frozen

from anchor.authoring.planner.vocabulary import WORD, Sense, bare, language_of, listed, month_number, senses
from anchor.automation.params import fill_in
from anchor.core.errors import AnchorError
from anchor.language.lexicon import fold, identifier_words

MOST_TOKENS = 300  # Matching is quadratic in this, and a longer text is a document rather than a request.

_ORDINAL = r"(?:st|nd|rd|th|º)?"
_SIGN = r"(?:(?<![\w)])[-+−–])"  # It touches its number; a dash between clauses does not.
_KINDS = {
    "quoted": r"\"[^\"]+\"|“[^”]+”|(?<!\w)['‘][^'‘’]+['’](?!\w)",
    "parameter": r"(?<!\{)\{[^\W\d][\w-]*(?: [\w-]+)*\}",
    "email": r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+",
    "url": r"https?://\S*[^\s.,;]",
    "date": rf"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}|\d\d?{_ORDINAL} (?:de |of )?[^\W\d]+,? (?:de )?\d{{4}}\b"
    rf"|[^\W\d]+ \d\d?{_ORDINAL},? \d{{4}}\b",
    "tel": r"\+?\(?\d[\d ()-]{7,}\d(?!\w)",
    "number": rf"{_SIGN}?(?:R\$ ?|[$€£#])?{_SIGN}?(?:\d+|(?<![\w.])\.\d+)(?:[.,:]\d+)*%?(?![\w-])",
    "word": rf"{WORD}(?:[._/&@#$%*!+=]+{WORD})*[+#]*",
    "mark": r"\S",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_SENTENCE_ENDS = frozenset(".!?;")
_NO_SENSE = Sense(frozenset())
VERB_LISTS = ("entering", "changing", "creating", "going", "doing")
_INFLECTED = (*VERB_LISTS, "making", "pressing", "reading", "ticking", "generic", "places", "as_shown")


@frozen(kw_only=True)
class Token:
    kind: str
    text: str
    """As it would be typed: without its quotes, and with parameters filled in. A secret stays a placeholder."""
    start: int
    end: int
    sense: Sense = _NO_SENSE
    is_data: bool = False
    """A name, a number or the like, which a plan must use."""
    is_function: bool = False
    clause: int = 0
    written: str = ""
    """As it would stand in an automation: without its quotes, and with its placeholders."""


@frozen
class Request:
    source: str
    tokens: tuple[Token, ...]
    language: int
    secrets: frozenset[str]

    def is_in(self, position: int, name: str) -> bool:
        if not 0 <= position < len(self.tokens):
            return False
        token, entries = self.tokens[position], listed(name, self.language)
        if token.kind != "word" or token.is_data:
            return False
        return bool(token.sense.forms & entries) if name in _INFLECTED else bare(token.text) in entries

    def means(self, position: int, *concepts: str) -> bool:
        return not self.tokens[position].sense.concepts.isdisjoint(concepts)

    def is_plain(self, position: int) -> bool:
        """False for "accepting" and "published", which describe and do not ask."""
        return not bare(self.tokens[position].text).endswith(tuple(listed("participles", self.language)))

    def is_mark(self, position: int, marks: str) -> bool:
        return 0 <= position < len(self.tokens) and self.tokens[position].text in set(marks)

    def says(self, position: int) -> bool:
        """Whether the token is more than grammar."""
        return self.tokens[position].kind != "mark" and not self.tokens[position].is_function

    def clause_of(self, position: int) -> list[int]:
        return [index for index, token in enumerate(self.tokens) if token.clause == self.tokens[position].clause]

    def is_negated(self, position: int) -> bool:
        refusals = (index for index in self.clause_of(position) if index < position)
        return any(self.is_in(index, "negators") and self.is_in(index, "decisive") for index in refusals)

    def template(self, span: range) -> str:
        """The request's own words, placeholders included."""
        first, last = self.tokens[span[0]], self.tokens[span[-1]]
        return first.written if len(span) == 1 else self.source[first.start : last.end]

    def text(self, span: range) -> str:
        pieces = [self.tokens[span[0]].text]
        for position in span[1:]:
            before, token = self.tokens[position - 1], self.tokens[position]
            pieces += [self.source[before.end : token.start], token.text]
        return "".join(pieces)

    def is_secret(self, span: Iterable[int]) -> bool:
        return any(f"{{{name}}}" in self.tokens[position].text for position in span for name in self.secrets)

    def spans(self, longest: int) -> Iterator[range]:
        """Every run of tokens that could be a label or a name, longest first."""
        for size in range(longest, 0, -1):
            for start in range(len(self.tokens) - size + 1):
                span = range(start, start + size)
                if "mark" not in (self.tokens[start].kind, self.tokens[span[-1]].kind) and not self.is_secret(span):
                    yield span

    def literals(self, among: Collection[int]) -> list[range]:
        """The data among these tokens. The words of one name, such as "Maria da Silva", stay together."""
        found: list[range] = []
        for position, token in enumerate(self.tokens):
            if not token.is_data or position not in among:
                continue
            if found and self._continues_name(found[-1], position):
                found[-1] = range(found[-1].start, position + 1)
            else:
                found.append(range(position, position + 1))
        return found

    def _continues_name(self, name: range, position: int) -> bool:
        both_words = self.tokens[name[-1]].kind == self.tokens[position].kind == "word"
        return both_words and (
            position == name.stop or (position == name.stop + 1 and self.is_in(name.stop, "name_links"))
        )


def read_request(source: str, params: Mapping[str, str], secrets: Collection[str] = ()) -> Request:
    shown = {**params, **{name: f"{{{name}}}" for name in secrets}}
    tokens = list(_tokens(source, shown))
    if not any(token.kind == "word" for token in tokens):
        raise AnchorError('the request has no words; write what to do, such as "Search for {term}"')
    if len(tokens) > MOST_TOKENS:
        raise AnchorError(f"the request is longer than {MOST_TOKENS} words; pass long texts as parameters")
    language = language_of([token.text for token in tokens if token.kind == "word"])
    return Request(source, tuple(_in_clauses(source, tokens, language)), language, frozenset(secrets))


def hide_passwords(source: str) -> tuple[str, dict[str, str]]:
    """Replace each password that the request spells out with a placeholder, and give the values apart."""
    tokens = list(_tokens(source, None))
    passwords: dict[str, str] = {}
    pieces, copied = [], 0
    for position, sense in enumerate(senses([token.text for token in tokens])):
        rest = [each for each in tokens[position + 1 : position + 3] if fold(each.text) not in listed("before_values")]
        if "password" not in sense.concepts or tokens[position].kind != "word" or not rest or rest[0].start < copied:
            continue
        token = rest[0]
        written = source[token.start : token.end] if token.kind == "quoted" else source[token.start :].split()[0]
        value = token.text if token.kind == "quoted" else (written := written.rstrip(".,;"))
        if token.kind == "quoted" or (token.kind not in ("parameter", "mark") and not re.fullmatch("[a-zà-ü]+", value)):
            name = f"password{len(passwords) + 1}" if passwords else "password"
            passwords[name] = value
            pieces += [source[copied : token.start], f"{{{name}}}"]
            copied = token.start + len(written)
    return "".join(pieces) + source[copied:], passwords


def iso_date(text: str) -> str | None:
    """A date written with its month's name, as a date field takes it."""
    month = next(filter(None, map(month_number, re.findall(r"[^\W\d]{3,}", text))), None)
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    try:
        return date(numbers[1], month, numbers[0]).isoformat() if month and len(numbers) == 2 else None
    except ValueError:
        return None


def shape_of(text: str) -> str | None:
    """The type of field that a value looks made for."""
    shapes = (kind for kind in ("email", "url", "date", "tel") if _PATTERNS[kind].fullmatch(text))
    return next((kind for kind in shapes if _is_really(kind, text)), None)


def _is_really(kind: str, text: str) -> bool:
    return kind != "date" or not re.search(r"[^\W\d]", text) or iso_date(text) is not None


def _tokens(source: str, params: Mapping[str, str] | None) -> Iterator[Token]:
    position = 0
    while position < len(source):
        matches = ((kind, pattern.match(source, position)) for kind, pattern in _PATTERNS.items())
        kind, match = next(((k, m) for k, m in matches if m and _is_really(k, m[0])), ("", None))
        if match:
            text = match[0][1:-1] if kind == "quoted" else match[0]
            filled = fill_in(text, params) if params is not None and kind in ("quoted", "parameter") else text
            yield Token(kind=kind, text=filled, written=text, start=position, end=match.end())
        position = match.end() if match else position + 1


def _in_clauses(source: str, tokens: list[Token], language: int) -> Iterator[Token]:
    # A parameter's name says what it is for; its value is data and says nothing.
    words = [
        identifier_words(source[token.start : token.end]).split()[-1] if token.kind == "parameter" else token.text
        for token in tokens
    ]
    clause, opens_sentence, earlier = 0, True, (tokens[0], tokens[0])
    for token, sense in zip(tokens, senses(words), strict=True):
        word = bare(token.text)
        if token.kind == "word":
            is_name = token.text != token.text.lower() and not opens_sentence and token.text != "I"
            is_name &= word not in listed("reserving", language) or token.text.isalpha()  # "I'll"
            is_name &= not (token.text.isupper() and word in listed("places"))
            is_user = "login" in earlier[0].sense.concepts and bare(earlier[1].text) in listed("role_cues", language)
            is_data = is_name or is_user or any(each.isdigit() or each in "._/@" for each in token.text)
        else:
            is_data = token.kind != "mark"
        joins = not is_data and word in listed("joins", language) | listed("sequence", language)
        clause += joins or (token.kind == "mark" and token.text in {*",-–—", *_SENTENCE_ENDS})
        is_function = not is_data and word in listed("function", language)
        earlier = earlier[1], evolve(token, sense=sense, is_data=is_data, is_function=is_function, clause=clause)
        yield earlier[1]
        opens_sentence = token.kind == "mark" and token.text in _SENTENCE_ENDS
