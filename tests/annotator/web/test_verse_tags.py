from django.template import engines
from lxml import html

from annotator.templatetags.verse import verse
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


def test_marking_the_end_word_adds_no_space_to_the_line():
    line = {"id": 1, "text": "It turns (ill-starred)!", "end_word": "starred"}
    page = engines["django"].from_string("{% verse lines %}").render({"lines": [line]})
    [text] = html.fromstring(page).find_class("text")
    assert text.text_content().strip() == line["text"]
    assert text.find_class("end")[0].text == "starred"


def test_a_scheme_of_another_length_is_not_shown():
    assert {row["letter"] for row in verse(LINES, notation.parse("aba"))["rows"]} == {""}
