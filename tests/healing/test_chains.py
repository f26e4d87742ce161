import pytest

from anchor.api.healing.chains import chain_of
from anchor.api.healing.review import Edit, patch_of

EDIT = 'internal:role=button[name="Edit"i]'


@pytest.mark.parametrize(
    ("selector", "data"),
    [
        (EDIT, ()),
        ('button >> internal:has-text="Edit"i', ()),
        ('button:has-text("Edit")', ()),
        ('//form[@id="a"]//button[text()="Edit"]', ()),
        (f'internal:role=navigation[name="Main"i] >> {EDIT}', ()),
        (f'internal:role=row >> internal:has-text="a >> {{b}}"i >> {EDIT}', ("a >> {b}",)),
        (f'internal:role=region[name="Order 7"i] >> {EDIT}', ("Order 7",)),
        (f'li >> internal:has="internal:text=\\"Dune\\"s" >> {EDIT}', ("Dune",)),
        (f'li >> internal:has-not-text="Lent"i >> {EDIT}', ("",)),
        ('li >> internal:has-text="Dune"i', ("Dune",)),
        ("text=Dune >> .. >> button", ("Dune",)),
        ("tr:has(td:text-is('Dune')) > td a", ("Dune",)),
        ("//tr[contains(@class, 'odd')][td='Dune']//a", ("Dune",)),
    ],
)
def test_the_text_that_picks_a_record_is_told_from_the_targets_own_name(selector, data):
    chain = chain_of(selector)
    assert chain.data == data
    if data and data[0]:
        assert "{record}" in chain.template and data[0] not in chain.template


def test_a_patch_leaves_out_edits_that_disagree_or_are_out_of_date(tmp_path):
    (file := tmp_path / "a.py").write_text("one two three\n")
    changes = [(0, "one", "1"), (0, "one", "1"), (4, "two", "2"), (4, "two", "II"), (8, "four", "4")]
    patch = patch_of([Edit(file=str(file), line=1, start=at, old=old, new=new) for at, old, new in changes], tmp_path)
    assert patch == "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-one two three\n+1 two three\n"
