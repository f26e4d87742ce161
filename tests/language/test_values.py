import pytest

from anchor.language.values import carries, is_slug_of, same_value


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
        ("-5", "-$5.00"),
        ("$10", "US$10"),
        ("USD 12.50", "USD12.50"),
        ("1227", "12/27"),
        ("12345678000195", "12.345.678/0001-95"),
        ("abc1234", "ABC-1234"),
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
        ("1.5 GB RAM", "15 GB RAM"),
        ("USD 12.50", "USD 1250"),
        ("USD -5", "USD 5"),
        ("-$5", "$5"),
        ("$5", "€5"),
        ("5%", "$5"),
        ("1/2", "12"),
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


@pytest.mark.parametrize(
    ("value", "given", "is_its_slug"),
    [
        ("joao-d_avila", "João D Ávila", True),
        ("obrien", "O'Brien", True),
        ("ukasz-nowak", "Łukasz Nowak", True),
        ("иван-1", "Иван 1", True),
        ("c", "C++", True),
        ("Пётр 1", "Иван 1", False),
        ("山田 A", "佐藤 A", False),
        ("C#", "C++", False),
        ("5", "-5", False),
    ],
)
def test_a_slug_may_drop_letters_but_not_have_others(value, given, is_its_slug):
    assert is_slug_of(value, given) is is_its_slug


@pytest.mark.parametrize(
    ("typed", "seen", "language", "is_the_same"),
    [
        ("2.250", "2,250", "", False),
        ("2,250", "2.25", "en", False),
        ("2.250", "2250", "en-GB", False),
        ("2.250", "2250", "pt-BR", True),
        ("2250", "2.250", "de", True),
        ("2250", "2.250", "en", False),
        ("2,250", "2,250.00", "no such language", True),
        ("2026-03-05", "Donnerstag, 5. März 2026", "de", True),
        ("2026-09-05", "Sept 5th, 2026", "", True),
        ("Decking 4 2026", "Decoration 4 2026", "", False),
        ("A1+", "A1-", "", False),
    ],
)
def test_a_number_or_a_date_is_read_in_the_pages_language(typed, seen, language, is_the_same):
    assert same_value(typed, seen, language) is is_the_same
