import pytest

from corpora.verse import InputError, dates


@pytest.mark.parametrize(
    ("text", "first", "last", "year"),
    [
        ("c. 1650", 1650, 1650, 1650),
        ("um 1650", 1650, 1650, 1650),
        ("[1650?]", 1650, 1650, 1650),
        ("c. 65", 65, 65, 65),
        ("1640–1645", 1640, 1645, 1640),
        ("1640/41", 1640, 1641, 1640),
        ("1600 to 1680", 1600, 1680, 1640),
        ("1640s", 1640, 1649, 1640),
        ("1650-03", 1650, 1650, 1650),
        ("1650-03-12", 1650, 1650, 1650),
        ("12.3.1650", 1650, 1650, 1650),
        ("12 March 1650", 1650, 1650, 1650),
        ("17th century", 1600, 1699, 1650),
        ("17. Jh.", 1600, 1699, 1650),
        ("XVIIe siècle", 1600, 1699, 1650),
        ("siglo XIV", 1300, 1399, 1350),
        ("early 17th-century", 1600, 1633, 1617),
        ("21st century", 2000, 2099, 2050),
        ("8 BC", -8, -8, -8),
        ("29–19 v. Chr.", -29, -19, -29),
    ],
)
def test_a_date_keeps_its_words_and_has_a_year(text, first, last, year):
    date = dates.parse(text)
    assert (date.first, date.last, date.year, str(date)) == (first, last, year, text)


def test_a_plain_year_needs_no_words():
    assert dates.parse(" 1650 ") == dates.Date(1650, 1650)
    assert dates.parse("-8") == dates.Date(-8, -8)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("9999", "can have been written"), ("1650–1640", "ends before"), ("soon", "not a date"), ("Opus 1650", "not a")],
)
def test_what_is_no_date_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        dates.parse(text)
    assert dates.find(text) is None
