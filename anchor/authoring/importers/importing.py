"""`anchor.import_script`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import accumulate, islice
from pathlib import Path

from attrs import astuple, evolve

from anchor.authoring.drafts import Draft, Note, check_destination, save_draft
from anchor.authoring.importers.codegen import read_codegen
from anchor.authoring.importers.devtools import read_devtools
from anchor.authoring.importers.script import Found, Script, TooLarge
from anchor.authoring.importers.tidying import tidy
from anchor.authoring.placeholders import Values, without_login
from anchor.automation.file import MAX_STEPS, dump_automation, in_its_format, parse_step, step_to_dict
from anchor.automation.params import parameters
from anchor.automation.steps import Automation, Step
from anchor.automation.text_files import MAX_FILE_BYTES, check_toml_size, read_text, shortened
from anchor.core.errors import AnchorError
from anchor.language import lexicon
from anchor.writes.addresses import origin

_WORKS_A_CONTROL = re.compile(r"Space|Enter|Arrow\w+")
# A parser takes up to a kilobyte for each. A text in quotes counts once, unless a Python f-string has code in it.
_MAX_WORDS_AND_SIGNS = 150_000
_WORD_OR_SIGN = re.compile(r'"[^"{\n]{,200}+"|\w+|[^\s,:)\]}]')


def import_script(
    source: str | Path,
    out: str | Path | None = None,
    *,
    params: Mapping[str, object] | None = None,
    secrets: Iterable[str] = (),
    overwrite: bool = False,
) -> Draft:
    """Make an automation from a Playwright codegen script in Python, or from a Chrome Recorder file.

    Each value in `params` is replaced by its name. The draft is written to `out`, if that is given.
    """
    source, values = Path(source), Values(params, secrets)
    if out is not None:
        check_destination(Path(out), overwrite=overwrite)
        if Path(out).resolve() == source.resolve():
            raise AnchorError(f"{out}: this is the file to import; choose another name")
    text = read_text(source)
    is_json = source.suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
    try:
        if next(islice(_WORD_OR_SIGN.finditer(text), _MAX_WORDS_AND_SIGNS, None), None):
            raise TooLarge(f"{_MAX_WORDS_AND_SIGNS:,} words and signs")
        script = (read_devtools if is_json else read_codegen)(text, str(source))
        draft = _draft(script, values, script.name or Path(out or source).stem)
        _check_size(draft, str(source))
    except TooLarge as error:
        raise AnchorError(
            f"{source}: it is too large for one automation, past the limit of {error}; split it"
        ) from None
    if not draft.automation.steps:
        reasons = "".join(f"\n  {note}" for note in draft.notes if note.lost)
        raise AnchorError(f"{source}: it holds no step that can be imported{shortened(reasons, 1500)}")
    return draft if out is None else save_draft(draft, Path(out))


def _check_size(draft: Draft, source: str) -> None:
    """The automation must be one that can be opened again."""
    text = "".join(f"# {note}\n" for note in draft.notes) + "\n" + dump_automation(draft.automation)
    if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise TooLarge(f"{MAX_FILE_BYTES:,} bytes")
    if len(draft.automation.steps) > MAX_STEPS:
        raise TooLarge(f"{MAX_STEPS:,} steps")
    check_toml_size(text, f"{source}: as an automation")


def _takes_password(found: Found) -> bool:
    """These files do not say what type a field has, so its name has to."""
    said = " ".join(filter(None, (found.step.target, found.step.selector, found.clues, found.parameter)))
    words = re.sub(r"\d+", " ", f"{lexicon.fold(said)} {lexicon.identifier_words(said)}")
    return lexicon.mentions(words, "secret_fields") or any(stem in words for stem in lexicon.phrases("secret_stems"))


def _draft(script: Script, values: Values, name: str) -> Draft:
    given = list(values.params)
    found_steps = tidy(script.steps)
    # The first step may become the url.
    if len(found_steps) > MAX_STEPS + 1:
        raise TooLarge(f"{MAX_STEPS:,} steps")
    # One long text in a variable may be used by every step.
    if any(
        size > MAX_FILE_BYTES for size in accumulate(len(str(step_to_dict(each.step))) // 2 for each in found_steps)
    ):
        raise TooLarge(f"{MAX_FILE_BYTES:,} bytes")
    for found in found_steps:
        if found.step.action == "fill" and _takes_password(found) and isinstance(found.step.value, str):
            values.keep_secret(found.step.value, found.step.target or "")
    steps: list[Step] = []
    for found in found_steps:
        try:
            steps.append(parse_step(step_to_dict(_written(script, found, values))))
        except AnchorError as error:
            script.lose(found.line, str(error))
    url = str(steps.pop(0).value) if len(steps) > 1 and steps[0].action == "goto" else None
    automation = Automation(name=name, url=url, steps=tuple(steps))
    used = parameters(automation)
    unwritten = [f.parameter for f in found_steps if f.parameter and f.step.action == "fill" and _takes_password(f)]
    secrets = tuple(name for name in used if name in (*values.secrets, *unwritten))
    visited = [
        values.address(origin(str(f.step.value))) for f in found_steps if f.step.action == "goto" and f.step.value
    ]
    origins = tuple(dict.fromkeys(each for each in visited if each != visited[0])) if secrets else ()
    unused = [Note(f"the value of {name!r} is nowhere in the file") for name in given if name not in used]
    notes = (*sorted(set(script.notes), key=lambda note: (note.line, note.text)), *unused)
    return Draft(in_its_format(evolve(automation, secrets=secrets, origins=origins)), notes)


def _written(script: Script, found: Found, values: Values) -> Step:
    step, value = found.step, str(found.step.value)
    if step.action == "press" and _takes_password(found) and re.fullmatch(r"(Shift\+)?(.|Space)", value):
        raise AnchorError("a key that is part of a password")
    if step.action == "press" and not (step.target or step.selector or step.role) and _WORKS_A_CONTROL.fullmatch(value):
        script.note(found.line, "this key goes to whichever control has the focus; a step that names it is safer")
    if step.action == "goto" and without_login(value) != value:
        script.note(found.line, "the user name and password were taken out of the address")
    if step.action == "goto" and values.shows_secret(value.partition("?")[2]):
        raise AnchorError("the address holds a secret")
    if step.action == "upload" and not found.parameter:
        script.note(found.line, "only the name of the file to upload is known; write its path in `value`")
    expects = tuple(
        expect
        for expect in step.expect
        if not any(isinstance(text, str) and values.shows_secret(text) for text in astuple(expect))
        and not (
            expect.value and _takes_password(Found(0, Step(action="fill", target=expect.target or expect.selector)))
        )
    )
    if expects != step.expect:
        script.lose(found.line, "a check at or after this line holds a secret")
    # Chrome's Recorder names a field by what it holds, when it has nothing else.
    target = None if step.selector and step.target and values.shows_secret(step.target) else step.target
    step = values.step(evolve(step, target=target, expect=expects), is_password=_takes_password(found))
    return evolve(step, value=f"{{{found.parameter}}}") if found.parameter else step
