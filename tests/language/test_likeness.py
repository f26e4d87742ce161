import pytest

from anchor.language.likeness import likeness, same_label


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("< 18", "> 18"),
        ("-5", "5"),
        ("$10", "€10"),
        ("C#", "C++"),
        ("(GMT-05:00)", "(GMT+05:00)"),
        ("Revenue (2025)", "Revenue (2026)"),
    ],
)
def test_a_sign_makes_another_label(one, other):
    assert (same_label(one, other), likeness(one, other)) == (False, 0)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("<18", "< 18"),
        ("Pay $10", "Pay 10"),
        ("Plan - 2", "Plan 2"),
        ("A-4", "A 4"),
        ("Next >", "Next"),
        ("10%-20%", "10% - 20%"),
        (">= 18", "≥ 18"),
        ("–10%", "-10%"),
        ("(GMT-05:00)", "(GMT -05:00)"),
        ("Reports > 2026", "Reports › 2026"),
        ("Inbox (1204)", "Inbox (3)"),
    ],
)
def test_an_ornament_does_not(one, other):
    assert same_label(one, other)
