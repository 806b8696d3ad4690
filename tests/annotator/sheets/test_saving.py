"""What a returned sheet does to flags, gold and agreement, and its undo."""

import pytest

from annotator import campaigns
from annotator.campaigns import comparing
from annotator.editing import changes, edits
from annotator.models import Annotation, Basis, User
from annotator.releases import answers as released_answers
from annotator.review import checking, decisions
from annotator.review.desk import open_unit
from annotator.sheets import drafts, saving
from annotator.sheets.findings import Options
from corpora.models import Poem, Scope, Unit
from corpora.verse import InputError, notation
from tests import factories
from tests.annotator.accepting.helpers import accepted, suggested_corpus, unread_units
from tests.annotator.review.helpers import codes, correct, gold_of, settle
from tests.annotator.sheets.helpers import answers, download, outcomes, preview, send_back, set_gold


def flagged(corpus):
    checking.check(corpus)
    return ["sheet" in codes(unit) for unit in factories.stanzas(corpus)]


@pytest.mark.parametrize(("basis", "blank"), [(Basis.CURATOR, False), (Basis.IMPORTED, True), (Basis.AGREED, True)])
def test_a_difference_is_flagged_and_the_gold_stays_whatever_its_basis(corpus, alice, bob, basis, blank):
    tide = factories.stanzas(corpus)[0]
    if basis == Basis.AGREED:
        campaign = factories.campaign_for(corpus, alice, bob)
        for student in (alice, bob):
            factories.annotate(tide, student, "abab", campaign)
        checking.check(corpus)
    else:
        set_gold(corpus, basis)
    send_back(corpus, download(corpus, "abcb", blank=blank))
    checking.recheck(corpus)
    assert flagged(corpus) == [True, False, False]
    assert (codes(tide), gold_of(tide), corpus.poems.count()) == ({"sheet"}, ("abab", basis), 2)
    assert open_unit(tide).proposal == notation.parse("abcb")


def test_a_difference_from_unread_gold_is_flagged_too(carla):
    corpus = suggested_corpus(2)
    accepted(corpus, carla)
    rows = download(corpus, "aaaa", bases=[Basis.UNREAD], blank=True)
    sheet = send_back(corpus, rows)
    checking.recheck(corpus)
    assert (sum(flagged(corpus)), len(unread_units()), sheet.report["agreement"]) == (1, len(rows), None)


def test_a_decision_settles_the_flag_until_it_is_undone_or_the_answer_changes(corpus, carla):
    set_gold(corpus, Basis.CURATOR)
    tide, rows = factories.stanzas(corpus)[0], download(corpus, "abcb")
    send_back(corpus, rows)
    decision = settle(tide, "abab", carla)
    correct(tide, 0, "The harbour drains out with the tide,")
    assert not flagged(corpus)[0]
    assert outcomes(preview(corpus, rows)) == [("repeated", "abcb")]
    decisions.undo(decision, carla)
    assert flagged(corpus)[0]
    settle(tide, "abab", carla)
    send_back(corpus, download(corpus, "aaaa"))
    assert flagged(corpus)[0]


def test_only_blind_answers_enter_a_kappa(corpus, alice):
    set_gold(corpus)
    campaign = campaigns.create(corpus, name="Seminar", count_source_labels=True, blind_percent=100)
    for unit in factories.stanzas(corpus):
        factories.annotate(unit, alice, "abab", campaign, blind=True)
    filled = send_back(corpus, download(corpus, "abcb"))
    blank = send_back(corpus, download(corpus, "abab", "aabb", "abab", blank=True), who="Ben")
    assert (answers(), filled.report["agreement"]) == (["abcb"], None)
    assert (blank.report["agreement"]["alike"], blank.report["agreement"]["units"]) == (2, 3)
    ben, maria = (User.objects.get(username=name) for name in ("Ben", "Maria"))
    for selection in (comparing.Selection.BLIND, comparing.Selection.ALL):
        assert {each.annotator for each in comparing.choose_answers(campaign, selection).answers} == {alice.pk, ben.pk}
    copies = [name for name, _blocks in released_answers.files(released_answers.read(corpus)) if list(_blocks)]
    assert not any(f"{maria.pseudonym}." in name for name in copies)


def test_someone_who_had_the_gold_is_no_longer_blind_but_keeps_their_first_answer(corpus):
    set_gold(corpus)
    send_back(corpus, download(corpus, "abcb", blank=True))
    send_back(corpus, download(corpus, "aaaa"))
    send_back(corpus, download(corpus, None, "aabb", blank=True))
    found = Annotation.objects.order_by("unit").values_list("blind", "own_scheme")
    assert list(found) == [(False, notation.parse("abcb")), (False, None)]


def test_a_row_left_as_it_came_is_no_answer_against_newer_gold(corpus):
    set_gold(corpus)
    rows = download(corpus)
    set_gold(corpus, Basis.CURATOR, ["abcb"])
    assert outcomes(preview(corpus, rows)) == [("outdated", "abab")]
    assert outcomes(preview(corpus, rows, take_outdated=True)) == [("differs", "abab")]
    with pytest.raises(drafts.Changed, match="no answer that is new"):
        send_back(corpus, rows)


def test_a_comment_comes_before_the_curator_without_a_scheme(corpus):
    set_gold(corpus, Basis.CURATOR)
    rows = download(corpus)
    rows[0]["comment"] = "Is “alone” a full rhyme?"
    send_back(corpus, rows)
    tide = factories.stanzas(corpus)[0]
    assert (codes(tide), answers()) == ({"sheet_comment"}, [])
    assert open_unit(tide).columns()[0].annotation.comment == rows[0]["comment"]


def test_answers_without_gold_can_become_gold(corpus, carla, alice):
    tide, night, _wheel = factories.stanzas(corpus)
    send_back(corpus, download(corpus, "abab", blank=True))
    decisions.accept_source_labels(corpus, carla)
    assert gold_of(tide) == ("abab", "imported")
    factories.campaign_for(corpus, alice)
    send_back(corpus, download(corpus, None, "aabb", blank=True))
    assert (codes(night), open_unit(night).start) == ({"sheet_without_gold"}, notation.parse("aabb"))


def test_a_whole_poem_is_held_against_the_gold_of_its_stanzas(corpus):
    set_gold(corpus, Basis.CURATOR)
    sheet = send_back(corpus, download(corpus, "abab cdcd", whole_poems=True))
    assert (outcomes(sheet), sheet.report["entries"][0]["marked"]) == ([("differs", "ababcdcd")], [4, 5, 6, 7])
    assert "sheet" in codes(Unit.objects.get(scope=Scope.POEM))


def test_a_second_version_replaces_the_first_and_both_can_be_undone_and_redone(corpus, carla):
    set_gold(corpus)
    first = send_back(corpus, download(corpus, "abcb", "abab"))
    assert outcomes(preview(corpus, download(corpus, "abcb"))) == [("repeated", "abcb"), ("kept", "aabb")]
    second = send_back(corpus, download(corpus, "abcb", None, "aaaa"), take_back=True)
    assert outcomes(second) == [("repeated", "abcb"), ("taken_back", "aabb"), ("differs", "aaaa")]
    assert flagged(corpus) == [True, False, True]
    with pytest.raises(InputError, match="Undo that first"):
        saving.undo(first, carla)
    saving.undo(second, carla)
    assert (answers(), flagged(corpus)) == (["abcb", "abab"], [True, True, False])
    saving.undo(first, carla)
    assert (answers(), flagged(corpus)) == ([], [False] * 3)
    with pytest.raises(InputError, match="done already"):
        saving.undo(first, carla)
    saving.redo(first, carla)
    saving.redo(second, carla)
    assert (answers(), flagged(corpus)) == (["abcb", "aabb", "aaaa"], [True, False, True])


def test_an_undo_follows_a_split_and_a_redo_skips_changed_lines(corpus, carla):
    set_gold(corpus)
    sheet = send_back(corpus, download(corpus, "abcb", "aabc", "aaaa"))
    tide, night, _wheel = factories.stanzas(corpus)
    poem = Poem.objects.get(pk=night.poem_id)
    edits.edit(poem, changes.Change("split_stanza", night.line_ids[1]), version=poem.version)
    assert len(answers()) == 4
    saving.undo(sheet, carla)
    assert answers() == []
    correct(tide, 0, "The harbour empties with the ebb,")
    assert (saving.redo(sheet, carla), answers()) == (1, ["aa", "aaaa", "ab"])


def test_naming_the_person_needs_a_second_look_only_if_an_earlier_answer_changes(corpus):
    set_gold(corpus)
    send_back(corpus, download(corpus, "abcb"))

    def save_as_maria(rows):
        sheet = preview(corpus, rows, who="Nobody yet")
        drafts.save(sheet, Options(), drafts.person_named("Maria"), seen=sheet.report["stamp"], by=None)

    save_as_maria(download(corpus, None, "aaaa"))
    assert answers() == ["abcb", "aaaa"]
    with pytest.raises(drafts.Changed, match="Earlier answers that change: 1 instead of 0"):
        save_as_maria(download(corpus, "aaaa"))


def test_nothing_is_saved_that_the_preview_did_not_show(corpus):
    set_gold(corpus)
    sheet = preview(corpus, download(corpus, "abcb", "abab"))
    seen = sheet.report["stamp"]
    correct(factories.stanzas(corpus)[0], 0, "The harbour empties with the ebb,")
    with pytest.raises(drafts.Changed, match=r"Rows left out: 1 instead of 0\..* another result: 2\."):
        drafts.save(sheet, Options(), drafts.person_named("Maria"), seen=seen, by=None)
    assert (len(sheet.report["left_out"]), User.objects.filter(username="Maria").exists()) == (1, False)
