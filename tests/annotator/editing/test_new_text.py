import pytest

from annotator.editing import changes, edits
from corpora.verse import InputError
from tests.annotator.editing.helpers import answers, golds, plain, shelf
from tests.factories import NIGHT, TIDE, WHEEL

ALL = {TIDE[0]: "abab", NIGHT[0]: "aabb", WHEEL[0]: "abba"}
FROST = ["The pump is frozen in the yard,", "the ruts along the lane are hard."]


def replace(poem, *stanzas):
    return edits.replace_text(poem, plain(*stanzas), version=poem.version)


def test_unchanged_stanzas_keep_their_work_when_others_come_go_and_move(long_poem, alice):
    assert replace(long_poem, WHEEL, FROST, TIDE).outcome == {"dropped": 1, "gold_withdrawn": 1}
    assert shelf() == [[WHEEL, FROST, TIDE]]
    assert answers(alice) == golds() == {TIDE[0]: "abab", WHEEL[0]: "abba"}
    edits.undo(long_poem, version=long_poem.version)
    assert (shelf(), answers(alice), golds()) == ([[TIDE, NIGHT, WHEEL]], ALL, ALL)
    edits.redo(long_poem, version=long_poem.version)
    assert shelf() == [[WHEEL, FROST, TIDE]]
    assert answers(alice) == golds() == {TIDE[0]: "abab", WHEEL[0]: "abba"}


def test_changed_stanzas_are_carried_over_as_line_edits_are(long_poem, alice):
    respelled = [TIDE[0], "a gull struts out alone,", *TIDE[2:]]
    new_end = [*NIGHT[:3], "the herring turn and do not rest."]
    new = respelled, new_end, WHEEL[:2], WHEEL[2:]
    expected = edits.preview_text(long_poem, plain(*new))
    assert shelf() == [[TIDE, NIGHT, WHEEL]]
    assert replace(long_poem, *new).outcome == expected
    assert (expected["carried"], expected["returned"]) == (3, 1)
    assert answers(alice) == golds() == {TIDE[0]: "abab", WHEEL[0]: "ab", WHEEL[2]: "ab"}


def test_the_same_text_is_no_edit(long_poem):
    assert replace(long_poem, TIDE, NIGHT, WHEEL) is None
    long_poem.refresh_from_db()
    assert (long_poem.version, long_poem.edits.count()) == (0, 0)


def test_a_new_edit_ends_what_could_be_redone(long_poem):
    replace(long_poem, TIDE)
    edits.undo(long_poem, version=long_poem.version)
    replace(long_poem, NIGHT)
    with pytest.raises(InputError, match="no edit to redo"):
        edits.redo(long_poem, version=long_poem.version)


@pytest.mark.parametrize("word", ["moon", "harb", "tide harbour"])
def test_an_end_word_that_is_not_in_the_line_is_refused(long_poem, word):
    with pytest.raises(InputError, match="is not in this line"):
        edits.edit(long_poem, changes.Change("correct", 0, end_word=word), version=0)
