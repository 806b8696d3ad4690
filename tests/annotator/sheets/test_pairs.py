"""pairs.csv comes back with corrected labels, in every form that it is exported in."""

import pytest

from annotator.releases.pairs import Training
from corpora.models import Scope, Unit
from tests import factories
from tests.annotator.review.helpers import codes, correct
from tests.annotator.sheets.helpers import (
    as_csv,
    as_xlsx,
    cells,
    left_out,
    outcomes,
    pairs_of,
    preview,
    relabel,
    send_back,
    set_gold,
)


@pytest.fixture
def corpus(corpus):
    set_gold(corpus)
    return corpus


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"semicolons": True, "assonance": False},
        {"training": Training(types=True, split="all")},
        {"training": Training(ratio="1:1")},
        {"training": Training(ratio="1:1", negatives="shuffled")},
    ],
)
def test_each_form_comes_back_with_only_its_corrections(corpus, options):
    rows = pairs_of(corpus, **options)
    untouched = preview(corpus, rows)
    assert (outcomes(untouched), left_out(untouched), untouched.report["other_columns"]) == ([], {}, [])
    sheet = preview(corpus, as_xlsx(cells(relabel(rows, tide_side="None", deep_sleep="assonance"))))
    assert outcomes(sheet) == [("differs", "abcb"), ("differs", "aaBB")]


def test_a_correction_is_flagged_and_is_not_blind(corpus):
    sheet = send_back(corpus, relabel(pairs_of(corpus), tide_side="none"))
    answer = sheet.annotations.get()
    assert (codes(answer.unit), answer.blind, answer.own_scheme) == ({"sheet"}, False, None)
    without_that_pair = [row for row in pairs_of(corpus) if row["word1"] != "tide"]
    assert outcomes(preview(corpus, without_that_pair)) == []
    assert outcomes(preview(corpus, pairs_of(corpus))) == [("kept", "abab")]
    assert outcomes(preview(corpus, pairs_of(corpus), take_back=True)) == [("taken_back", "abab")]


def test_another_pair_of_a_stanza_adds_to_the_earlier_correction(corpus):
    send_back(corpus, relabel(pairs_of(corpus), night_light="none"))
    rows = relabel(pairs_of(corpus), deep_sleep="assonance")
    assert outcomes(preview(corpus, rows, take_back=True)) == [("differs", "aaBB")]
    assert outcomes(send_back(corpus, rows)) == [("differs", "abCC")]
    assert outcomes(preview(corpus, rows)) == [("repeated", "abCC")]


def test_labels_that_no_scheme_satisfies_are_flagged_all_the_same(corpus):
    rows = relabel(pairs_of(corpus), night_deep="rhyme", still_way="rhyme", way_hill="rhyme", still_hill="none")
    sheet = send_back(corpus, rows)
    assert outcomes(sheet) == [("differs", "aaaa"), ("commented", "")]
    assert all(entry["remarks"] for entry in sheet.report["entries"])
    assert "still – hill: none" in sheet.report["entries"][1]["comment"]
    assert all(codes(unit) for unit in factories.stanzas(corpus)[1:])


def test_an_older_export_is_not_taken_for_corrections_of_newer_gold(corpus):
    released = pairs_of(corpus)
    set_gold(corpus, "curator", ["abcb", "aabc"])
    assert outcomes(preview(corpus, released)) == [("outdated", "abab"), ("outdated", "aabb")]
    assert outcomes(preview(corpus, relabel(released, light_night="none")))[1] == ("differs", "abcd")
    assert outcomes(preview(corpus, relabel(pairs_of(corpus), tide_side="rhyme"))) == [("differs", "abab")]


def test_a_pair_across_stanzas_is_an_answer_on_the_whole_poem(db):
    poem = factories.poem(factories.TIDE, factories.NIGHT, poem_groups=[0, 1, 0, 1, 2, 2, 3, 3])
    corpus = factories.corpus_of(poem, as_gold=True)
    assert outcomes(preview(corpus, relabel(pairs_of(corpus), tide_side="none"))) == [("differs", "abcb")]
    sheet = send_back(corpus, relabel(pairs_of(corpus), side_light="assonance", deep_sleep="none"))
    assert outcomes(sheet) == [("differs", "ababccde a~c")]
    assert "sheet" in codes(Unit.objects.get(scope=Scope.POEM))


def test_rows_that_cannot_be_used_are_named_and_the_others_load(corpus):
    rows = relabel(pairs_of(corpus), tide_alone="maybe", still_hill="none")
    correct(factories.stanzas(corpus)[1], 3, "the herring turn and do not rest.")
    made_up = {"word1": "tide", "word2": "day", "label": "rhyme", "basis": "shuffled"}
    extra = [{**rows[1], "label": "none"}, {**rows[2], "poem": "other", "title": ""}, made_up]
    sheet = preview(corpus, [*rows, *extra])
    assert outcomes(sheet) == [("outdated", "aabb"), ("differs", "abbc")]
    assert sorted(map(int, left_out(sheet))) == [2, 3, 10, 12, 13, 20, 21, 22]


def test_a_comment_of_several_lines_in_an_added_column_is_kept(corpus):
    rows = [row | {"Kommentar": ""} for row in pairs_of(corpus) * 4]
    rows[0]["Kommentar"] = "Not for the eye,\nnor for the ear"
    (entry,) = preview(corpus, rows).report["entries"]
    assert (entry["outcome"], entry["comment"]) == ("commented", "tide – alone: Not for the eye,\nnor for the ear")


def test_ids_and_words_that_a_spreadsheet_changed_still_fit(db):
    poem = factories.poem(["all of it is true", "and the sky is ſo ſchoͤn"], schemes=["ab"], id="007")
    corpus = factories.corpus_of(poem, as_gold=True)
    (row,) = pairs_of(corpus)
    row |= {"poem": 7, "word1": "TRUE", "line2": "2.0", "label": "Rhyme"}
    assert outcomes(preview(corpus, as_csv(cells([row]), encoding="cp1252"))) == [("differs", "aa")]
