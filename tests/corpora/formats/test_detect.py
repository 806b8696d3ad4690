"""Verse is not taken for a table because of its punctuation."""

import pytest

from tests.corpora.formats.support import EBB, document, lines, schemes, text

COMMAS = ["The tide is out,", "The boats are dry,", "The gulls, about", "The clouds, go by"]


@pytest.mark.parametrize("name", ["stdin", "poem.txt"])
@pytest.mark.parametrize(
    "verses",
    [
        ["The harbour lights are low, O", "The boats have far to go, O", "The gulls sit in a row, O"],
        ["The harbour lights are low,O", "The boats have far to go, O", "The gulls sit in a row, O"],
        ["“The tide is out,”", "the keeper said,", "and turned about,", "and went to bed,"],
        ["The tide is out;", "“I go;”", "The gulls about;", "And so;"],
        ["Verse, they say, is like the tide,", *EBB[1:]],
        ["Words, the tide has none to say", "Gulls, they have too many", "Lines, I have not any"],
        ["The tide is out, the boats are dry", "Song, poem", "The gulls are out, the clouds are high"],
        ["Text, title, author, all are gone,", *EBB[1:]],
        ["The tide is out,the boats are dry,", "“We wait,we wait,”", "The gulls,the clouds go by,"],
    ],
)
def test_commas_in_verse_make_no_columns(verses, name):
    assert lines(document(text(verses), name).poems) == [[verses]]


def test_tagged_text_with_a_comma_in_each_line_keeps_its_verse_and_scheme():
    tagged = [f"{verse:20}  {letter}" for verse, letter in zip(COMMAS, "abab", strict=True)]
    found = document(text([*tagged, "  [abab, 97% sure]"]), "stdin").poems
    assert (lines(found), schemes(found)) == ([[COMMAS]], ["abab"])


@pytest.mark.parametrize("delimiter", [",", ", ", "; ", "\t"])
@pytest.mark.parametrize("headings", [[], [("text", "rhyme")]])
def test_a_typed_table_is_still_one_without_a_suffix(headings, delimiter):
    verses = [verse.replace(",", "") for verse in COMMAS]
    found = document(text([delimiter.join(row) for row in [*headings, *zip(verses, "abab", strict=True)]]), "stdin")
    assert (found.format, lines(found.poems), schemes(found.poems)) == ("table", [[verses]], ["abab"])
