"""Splits a request into tokens, clauses and tasks, and finds the data in it."""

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
_KINDS = {
    "quoted": r"\"[^\"]+\"|“[^”]+”|(?<!\w)['‘][^'‘’]+['’](?!\w)",
    "parameter": r"(?<!\{)\{[^\W\d][\w-]*(?: [\w-]+)*\}",
    "email": r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)+",
    "url": r"https?://\S*[^\s.,;]",
    "date": rf"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}}|\d\d?{_ORDINAL} (?:de |of )?[^\W\d]+,? (?:de )?\d{{4}}\b"
    rf"|[^\W\d]+ \d\d?{_ORDINAL},? \d{{4}}\b",
    "tel": r"\+?\(?\d[\d ()-]{7,}\d(?!\w)",
    "number": r"(?:R\$ ?|[$€£#])?\d+(?:[.,:]\d+)*%?(?![\w-])",
    "word": rf"{WORD}(?:[._/&@#$%*!+=]+{WORD})*[+#]*",
    "mark": r"\S",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
_SENTENCE_ENDS = frozenset(".!?;")
_NO_SENSE = Sense(frozenset())
_VERB_LISTS = ("entering", "changing", "going", "doing")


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
    task: int = 0
    """Each verb that asks for something more to be done begins a task."""


@frozen
class Request:
    source: str
    tokens: tuple[Token, ...]
    language: int
    verbs: Mapping[int, int]
    """The position of each task's verb, where it has one."""
    secrets: frozenset[str]

    def is_in(self, position: int, name: str) -> bool:
        if not 0 <= position < len(self.tokens):
            return False
        token, entries = self.tokens[position], listed(name, self.language)
        if token.kind != "word" or token.is_data:
            return False
        return bool(token.sense.forms & entries) if name in _VERB_LISTS else bare(token.text) in entries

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
        written = self.source[first.start : last.end]
        return written[1:-1] if len(span) == 1 and first.kind == "quoted" else written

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

    def literals(self, used: Collection[int] = ()) -> list[range]:
        """The unused data. The words of one name, such as "Maria da Silva", stay together."""
        found: list[range] = []
        for position, token in enumerate(self.tokens):
            if not token.is_data or position in used:
                continue
            if found and self._continues_name(found[-1], position):
                found[-1] = range(found[-1].start, position + 1)
            else:
                found.append(range(position, position + 1))
        return found

    def _continues_name(self, name: range, position: int) -> bool:
        between = [bare(token.text) for token in self.tokens[name.stop : position]]
        both_words = self.tokens[name[-1]].kind == self.tokens[position].kind == "word"
        return both_words and between in ([], ["de"], ["da"], ["do"], ["dos"], ["van"], ["von"])


def read_request(source: str, params: Mapping[str, str], secrets: Collection[str] = ()) -> Request:
    shown = {**params, **{name: f"{{{name}}}" for name in secrets}}
    tokens = list(_tokens(source, shown))
    if not any(token.kind == "word" for token in tokens):
        raise AnchorError('the request has no words; write what to do, such as "Search for {term}"')
    if len(tokens) > MOST_TOKENS:
        raise AnchorError(f"the request is longer than {MOST_TOKENS} words; pass long texts as parameters")
    language = language_of([token.text for token in tokens if token.kind == "word"])
    request = Request(source, tuple(_in_clauses(source, tokens, language)), language, {}, frozenset(secrets))
    return _in_tasks(request)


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
            yield Token(kind=kind, text=filled, start=position, end=match.end())
        position = match.end() if match else position + 1


def _in_clauses(source: str, tokens: list[Token], language: int) -> Iterator[Token]:
    # A parameter's name says what it is for; its value is data and says nothing.
    words = [
        identifier_words(source[token.start : token.end]).split()[-1] if token.kind == "parameter" else token.text
        for token in tokens
    ]
    clause, opens_sentence = 0, True
    for token, sense in zip(tokens, senses(words), strict=True):
        word = bare(token.text)
        if token.kind == "word":
            is_name = token.text != token.text.lower() and not opens_sentence and token.text != "I"
            is_data = is_name or any(character.isdigit() or character in "._/@" for character in token.text)
        else:
            is_data = token.kind != "mark"
        joins = not is_data and word in listed("joins", language) | listed("sequence", language)
        clause += joins or (token.kind == "mark" and token.text in {",", *_SENTENCE_ENDS})
        is_function = not is_data and word in listed("function", language)
        yield evolve(token, sense=sense, is_data=is_data, is_function=is_function, clause=clause)
        opens_sentence = token.kind == "mark" and token.text in _SENTENCE_ENDS


def _in_tasks(request: Request) -> Request:
    tokens: list[Token] = []
    verbs: dict[int, int] = {}
    task, led_clause, in_sequence = 0, -1, False
    for position, token in enumerate(request.tokens):
        in_sequence = in_sequence or request.is_in(position, "sequence")
        if request.says(position) and token.clause != led_clause:
            goes_on = request.is_in(position, "entering") or request.is_in(position, "changing")
            if led_clause < 0:
                verbs[task] = position
            elif _leads_task(request, position) and (in_sequence or not goes_on):
                task += 1
                verbs[task] = position
            led_clause, in_sequence = token.clause, False
        tokens.append(evolve(token, task=task))
    return evolve(request, tokens=tuple(tokens), verbs=verbs)


def _leads_task(request: Request, position: int) -> bool:
    token = request.tokens[position]
    if token.is_data or token.text.endswith(("ing", "ndo", "ed")):
        return False
    # After an article or "with", "order" and "post" are nouns.
    before = request.tokens[position - 1]
    after_conjunction = bare(before.text) in ("and", "e", "please", "also") or request.is_in(position - 1, "sequence")
    is_verb = bool(token.sense.effects) or any(request.is_in(position, name) for name in _VERB_LISTS)
    return is_verb and (before.kind == "mark" or after_conjunction)
