import pytest

from corpora import search
from corpora.verse import fingerprint, fold


@pytest.mark.parametrize(
    ("query", "word", "found"),
    [
        ("тишина", "Тишина\u0301", True),
        ("тишина\u0301", "Тишина\u0301", True),
        ("еще", "ещё", True),
        ("всё", "все", False),
        ("мои", "мой", False),
        ("oro", "d’oro", True),
        ("dizer", "dizer-lhe", True),
        ("canto", "cantó", False),
    ],
)
def test_a_word_is_found_as_people_type_it(query, word, found):
    assert search.matches(search.needles(query), [word]) is found


def test_stress_marks_stay_in_the_forms_that_sites_have_stored():
    assert fold("Тишина\u0301") == "тишина\u0301"
    assert fingerprint(["тишина\u0301"]) == fingerprint(["Тишина\u0301!"])
