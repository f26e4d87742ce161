import pytest

from anchor.writes.values import carries, same_value


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("Ada  Quinn", "ADA QUINN"),
        ("1234.5", "$1,234.50"),
        ("1234.5", "R$ 1.234,50"),
        ("1,000", "1000"),
        ("11987654321", "(11) 98765-4321"),
        ("2026-03-05", "5 March 2026"),
        ("2026-03-25", "25/03/2026"),
    ],
)
def test_a_format_may_differ(typed, seen):
    assert same_value(typed, seen)


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("Ada Quinn", "Ada Qui"),
        ("José", "Jose"),
        ("10.5", "105"),
        ("-5", "5"),
        ("1,000", "1"),
        ("007", "7"),
        ("1.5 kg", "15 kg"),
        ("03/05/2026", "05/03/2026"),
        ("2026-03-05", "2026-05-03"),
        ("a.1@x.test", "a1@x.test"),
    ],
)
def test_a_value_may_not(typed, seen):
    assert not same_value(typed, seen)


def test_a_request_may_carry_a_value_as_markup_or_a_timestamp():
    assert carries("<p>Salt &amp; pepper</p>", "Salt & pepper")
    assert carries("2026-03-05T00:00:00Z", "5 March 2026")
    assert not carries("Ada Turner", "Ada")
