from django.utils import translation

from annotator.templatetags.verse import percent, verse
from corpora.verse import end_word, notation
from tests.factories import WHEEL

LINES = [{"id": n, "text": text, "end_word": end_word(text)} for n, text in enumerate(WHEEL)]


def test_a_group_has_a_letter_a_colour_and_an_arc():
    shown = verse(LINES, notation.parse("-a-a"))
    assert [(row["letter"], row["colour"]) for row in shown["rows"]] == [("a", None), ("b", 0), ("c", None), ("b", 0)]
    assert [(arc["top"], arc["bottom"]) for arc in shown["arcs"]] == [(3, 5)]


def test_an_enclosing_arc_runs_outside_and_assonance_is_told_apart():
    arcs = verse(LINES, notation.parse("AbbA"))["arcs"]
    assert [(arc["lane"], arc["assonance"]) for arc in arcs] == [(0, False), (1, True)]


def test_a_percentage_has_the_readers_decimal_mark():
    with translation.override("de"):
        assert (percent(0.028, 1), percent(0.5), percent(None)) == ("2,8%", "50%", "–")


def test_a_scheme_of_another_length_is_not_shown():
    assert {row["letter"] for row in verse(LINES, notation.parse("aba"))["rows"]} == {""}
