"""Code editors, and rich-text editors in a frame."""

import pytest

slow = pytest.mark.slow
CODE = 'if (a["b"]) {\n\tcall("it\'s (open");  \n\n      deep({ é: 1 });\n}\n'
EDITORS = {
    "codemirror5": ("code_editors.html?", "Query"),
    "ace": ("code_editors.html?", "Script"),
    "codemirror6": ("kit.html?kit=headless&show=Script&", "Script"),
    "monaco": ("monaco.html?", "Script"),
    "monaco-edit-context": ("monaco.html?release=monaco-edit-context&", "Script"),
}


def editors(*quick):
    return [pytest.param(*given, id=name, marks=() if name in quick else slow) for name, given in EDITORS.items()]


@pytest.mark.parametrize(("address", "label"), editors("codemirror5", "ace"))
def test_code_arrives_exactly_as_it_was_given(save, address, label):
    assert save(address, ("fill", label, "{code}"), params={"code": CODE})[label] == CODE


@pytest.mark.parametrize(("address", "label"), editors())
def test_code_is_read_back_beyond_the_lines_that_are_drawn(save, address, label):
    code = "\n".join(f"  line({number});" for number in range(400))
    assert save(address, ("fill", label, code))[label] == code


@pytest.mark.parametrize(("address", "label"), editors())
def test_an_empty_value_empties_a_code_editor(save, address, label):
    assert label not in save(address, ("fill", label, ""))


@pytest.mark.parametrize(("address", "label"), editors("codemirror5"))
def test_a_locked_code_editor_stops_the_run(run, site, address, label):
    result = run(f"{address}locked", ("fill", label, "fresh();"), ("click", "Save"))
    assert (result.status, result.step, site.saved) == ("failed", 1, [])


def test_a_field_that_turns_into_an_editor_under_a_toolbar_when_it_is_focused_is_filled(save):
    assert save("code_editors.html?lazy", ("fill", "Query", "fresh();"))["Query"] == "fresh();"


def test_code_that_the_page_puts_back_is_not_saved(run, site):
    result = run("code_editors.html", ("fill", "Script", "fresh();"), ("fill", "Template", "old"), ("click", "Save"))
    assert (result.code, site.saved) == ("verify_failed", [])


@pytest.mark.parametrize("library", ["ckeditor", pytest.param("tinymce", marks=slow)])
def test_each_framed_editor_is_known_by_its_label_or_the_text_above(save, library):
    back = {"action": "fill", "target": "Text", "within": "Back", "value": "Keep <dry> & cool"}
    saved = save(f"framed_editors.html?{library}", back, ("fill", "Footnote", "See over"))
    assert {name: html.strip() for name, html in saved.items()} == {
        "front": "<p>Old front</p>",
        "back": "<p>Keep &lt;dry&gt; &amp; cool</p>",
        "footnote": "<p>See over</p>",
    }


@slow
@pytest.mark.parametrize("library", ["ckeditor", "tinymce"])
def test_an_editor_picked_inside_its_frame_is_told_from_its_twin_on_replay(save, library):
    selector = {"tinymce": "body[data-id=back]", "ckeditor": "body[aria-label$=back]"}[library]
    step = {"action": "fill", "target": "Reverse", "selector": selector, "value": "{text}"}
    for text in ("First", "Second"):
        saved = save(f"framed_editors.html?{library}", step, params={"text": text})
        assert (saved["front"].strip(), saved["back"].strip()) == ("<p>Old front</p>", f"<p>{text}</p>")
