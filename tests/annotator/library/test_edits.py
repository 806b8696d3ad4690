import pytest
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator import campaigns, gold, importing
from annotator.editing import carry_over, changes, edits
from annotator.library import source_schemes
from annotator.models import Annotation, Basis, Gold, Membership, Seat, Unchecked
from corpora import texts
from corpora.formats import SourceFile
from corpora.models import Corpus, Job, Poem, Scope, Unit
from corpora.verse import InputError, notation
from scoring.models import Suggestion
from tests.corpora.formats.support import original_lines
from tests.factories import EBB, NIGHT, TIDE, annotate, campaign_for, corpus_of, poem, run_jobs, stanzas

pytestmark = pytest.mark.django_db

TURNED = [TIDE[0], "a gull walks", "out alone,", *TIDE[2:]]


def edit(action, line, **details):
    first = Poem.objects.earliest("pk")
    return edits.edit(first, changes.Change(action, line, **details), version=first.version).outcome


def undo():
    first = Poem.objects.earliest("pk")
    return edits.undo(first, version=first.version)


def text():
    return texts.load([Poem.objects.earliest("pk")])[0]


def lines():
    return [[line["text"] for line in unit.lines] for unit in text().stanzas]


def answers(user, field="scheme"):
    found = Annotation.objects.filter(annotator__username=user, unit__retired=False)
    return [
        (a.state, getattr(a, field) and notation.write(getattr(a, field)))
        for a in found.order_by("-unit__scope", "unit__position")
    ]


def golds():
    return [notation.write(g.scheme) for g in Gold.objects.order_by("-unit__scope", "unit__position")]


@pytest.fixture
def annotated(alice):
    def build(*stanza_lines, letters, **fields):
        corpus = corpus_of(poem(*stanza_lines))
        campaign = campaign_for(corpus, alice)
        for unit, scheme in zip(stanzas(corpus), letters, strict=False):
            annotate(unit, alice, scheme, campaign, **fields)
            gold.assign([(unit, notation.parse(scheme), Basis.CURATOR)])
        return campaign

    return build


def test_joining_a_turned_line_carries_all_over(annotated):
    annotated(TURNED, letters=["a-bab"], shown_scheme=notation.parse("abcad"), broken_lines=[1, 3])
    assert edit("join_lines", 1) == {"carried": 1, "gold_carried": 1}
    unit, answer = text().stanzas[0], Annotation.objects.get()
    assert (lines(), unit.line_ids, unit.revision, answer.text_revision) == ([TIDE], [0, 2, 3, 4], 2, 2)
    assert answers("alice") == answers("alice", "own_scheme") == [("submitted", "abab")]
    assert (notation.write(answer.shown_scheme), answer.broken_lines, golds()) == ("abac", [3], ["abab"])
    assert [revision.line_ids for revision in answer.revisions.order_by("number")] == [[0, 1, 2, 3, 4], [0, 2, 3, 4]]


@pytest.mark.parametrize(
    ("letters", "change", "state"),
    [
        ("abbab", {"action": "join_lines", "line": 1}, "submitted"),
        ("ab-ab", {"action": "join_lines", "line": 1}, "returned"),
        ("a-bab", {"action": "not_verse", "line": 1}, "submitted"),
        ("abbab", {"action": "not_verse", "line": 1}, "returned"),
        ("a-bab", {"action": "split_line", "line": 0, "at": 11}, "returned"),
        ("a-bab", {"action": "correct", "line": 0, "text": "The port is dry at TIDE", "end_word": "tide"}, "submitted"),
        ("a-bab", {"action": "correct", "line": 0, "text": "The port is dry", "end_word": "tide"}, "returned"),
        ("a-bab", {"action": "correct", "line": 0, "end_word": "the tide"}, "returned"),
        ("a-bab", {"action": "mark_broken", "line": 1}, "submitted"),
    ],
)
def test_only_what_is_certain_is_carried_over(annotated, letters, change, state):
    annotated(TURNED, letters=[letters])
    edit(**change)
    answer = Annotation.objects.get()
    assert (answer.state, len(answer.scheme), answer.prompted) == (state, len(lines()[0]), False)
    assert bool(golds()) == bool(answer.own_scheme) == (not answer.note) == (state == "submitted")


def test_a_split_stanza_keeps_the_answers_and_the_seat_for_both_halves(alice):
    corpus = corpus_of(poem(TIDE + NIGHT))
    campaign = campaigns.create(corpus, name="Seminar", overlap=1)
    Membership.objects.create(campaign=campaign, user=alice)
    Seat.objects.update(done=True, holder=alice)
    annotate(stanzas(corpus)[0], alice, "ababccdd c~d", campaign, seat=Seat.objects.get())
    edit("split_stanza", 3)
    assert (lines(), answers("alice")) == ([TIDE, NIGHT], [("submitted", "abab"), ("submitted", "aabb a~b")])
    assert (Seat.objects.get().done, Seat.objects.get().annotations.count()) == (True, 2)


def test_joined_stanzas_go_back_since_rhymes_across_them_are_unknown(annotated):
    annotated(TIDE, NIGHT, letters=["abab", "aabb"])
    assert edit("join_stanzas", 3) == {"returned": 1, "gold_withdrawn": 2}
    assert (answers("alice"), golds(), Poem.objects.get().stanza_count) == ([("returned", "ababccdd")], [], 1)
    undo()
    assert (answers("alice"), golds()) == ([("submitted", "abab"), ("submitted", "aabb")], ["abab", "aabb"])


def test_undo_keeps_an_answer_that_was_given_after_the_edit(annotated, alice):
    campaign = annotated(TIDE, NIGHT, letters=["abab", "aabb"])
    edit("join_stanzas", 3)
    annotate(text().stanzas[0], alice, "abcbdddd", campaign)
    undo()
    assert answers("alice") == [("submitted", "abcb"), ("submitted", "aaaa")]


def test_the_whole_poem_unit_follows():
    corpus_of(poem(TURNED, NIGHT, poem_groups=[0, 1, 2, 0, 2, 3, 3, 4, 4]), as_gold=True)
    edit("join_lines", 1)
    edit("join_stanzas", 4)
    whole = text().whole
    assert (whole.lines, whole.revision) == (text().stanzas[0].lines, 3)
    assert (answers("source"), golds()) == ([("submitted", "ababccdd")], ["ababccdd"])


def test_a_source_label_is_never_padded_but_outlives_a_new_end_word():
    corpus_of(poem(TIDE, schemes=["abab"]))
    edit("correct", 0, end_word="the tide")
    assert answers("source") == [("submitted", "abab")]
    assert edit("split_line", 0, at=11) == {"labels_returned": 1}
    assert (answers("source"), source_schemes.offers(text())) == ([("returned", None)], [])


def test_a_source_scheme_that_fits_after_an_edit_can_be_taken(curator):
    corpus_of({"stanzas": [{"lines": TURNED, "scheme": "abab"}]}, annotator="first", as_gold=True)
    assert source_schemes.offers(text()) == []
    edit("join_lines", 1)
    assert "fits stanza 1 as it is now" in curator.get(text().poem.get_absolute_url()).text
    data = {"unit": text().stanzas[0].pk, "annotator": "first", "version": 1}
    curator.post(reverse("take_source_scheme", args=[text().poem.pk]), data)
    assert (answers("first"), golds(), text().poem.has_unusable_scheme) == ([("submitted", "abab")], ["abab"], False)
    assert source_schemes.offers(text()) == []


def test_any_recorded_repair_can_be_undone_after_other_edits():
    verses = "".join(f"<l>{line}</l>" for line in [TIDE[0], "* * *", *TIDE[1:], NIGHT[0], "—", *NIGHT[1:]])
    file = SourceFile("a.xml", f"<TEI><text><lg>{verses}</lg></text></TEI>".encode())
    importing.import_files(Corpus.objects.create(name="Printed"), [importing.Item(file)])
    edit("split_line", 0, at=11)
    edit("split_stanza", 3)
    edit("undo_repair", 4)
    edit("undo_repair", 0)
    assert lines() == [["The harbour", "empties with the tide,", "* * *", *TIDE[1:]], [NIGHT[0], "—", *NIGHT[1:]]]


def test_an_edit_renews_suggestions_checks_and_search(curator, corpus):
    run_jobs()
    edit("correct", 1, text="a tern walks out to sea,", end_word="alone")
    assert Unchecked.objects.exists()
    run_jobs()
    assert notation.write(Suggestion.objects.get(unit=text().stanzas[0], text_revision=2).scheme) == "abac"
    pages = [curator.get(reverse("poems", args=[corpus.pk]), {"word": word}) for word in ("tern", "gull")]
    assert [len(page.context["hits"]) for page in pages] == [1, 0]


def test_a_new_language_needs_new_suggestions_and_checks(curator, corpus):
    run_jobs()
    data = {"title": "Ebbe", "year": 1700, "language": "German", "version": 0}
    curator.post(reverse("poem_metadata", args=[text().poem.pk]), data)
    assert (text().poem.title, text().poem.year, text().poem.language) == ("Ebbe", 1700, "de")
    assert (Suggestion.objects.count(), Unchecked.objects.count()) == (1, 2)
    assert Job.objects.filter(kind="suggest", state="queued").exists()


def test_a_curator_says_what_the_year_is_the_date_of(curator, corpus):
    address = reverse("poem_metadata", args=[text().poem.pk])
    page = curator.post(address, {"year": 1700, "year_of": "first_print"}, follow=True)
    assert "first printed 1700" in page.text
    assert texts.build(text().plain()).poem.year_of == "first_print"
    curator.post(address, {"year": "", "year_of": "first_print"})
    assert text().plain().year_of is None


def test_two_curators_do_not_overwrite_each_other(curator, corpus):
    address = reverse("edit_poem", args=[text().poem.pk])
    data = {"action": "correct", "line": 0, "version": 0, "end_word": "tide"}
    assert "A line was corrected" in curator.post(address, data | {"text": "First tide"}, follow=True).text
    assert "changed meanwhile" in curator.post(address, data | {"text": "Second tide"}, follow=True).text
    assert lines()[0][0] == "First tide"


@pytest.mark.parametrize(
    "data",
    [
        {"action": "other"},
        {"action": "join_lines", "line": 3},
        {"action": "join_stanzas", "line": 7},
        {"action": "split_line", "at": 999},
        {"action": "undo_repair"},
        {"action": "undo"},
        {"action": "not_verse", "line": 99},
        {"action": "correct", "text": "x" * 6000},
        {"action": "correct", "end_word": "?"},
        {"action": "correct", "text": "\0", "end_word": "tide"},
    ],
)
def test_a_change_that_makes_no_sense_is_explained(curator, corpus, data):
    page = curator.post(reverse("edit_poem", args=[text().poem.pk]), {"version": 0, **data}, follow=True)
    assert 'class="notice error"' in page.text
    assert (lines(), text().poem.version) == ([TIDE, NIGHT], 0)


def test_a_stanza_that_an_edit_makes_worth_asking_opens_the_seat_again(alice):
    corpus = corpus_of(poem(TIDE, [NIGHT[0] + " " + NIGHT[1]]))
    campaign = campaigns.create(corpus, name="Seminar", overlap=1)
    Seat.objects.update(done=True, holder=alice)
    annotate(stanzas(corpus)[0], alice, "abab", campaign, seat=Seat.objects.get())
    edit("split_line", 4, at=len(NIGHT[0]))
    assert Seat.objects.values_list("done", "holder").get() == (False, None)
    assert answers("alice") == [("submitted", "abab")]


def test_a_duplicate_can_be_made_a_poem_of_its_own(curator):
    campaign = campaigns.create(corpus_of(EBB, EBB | {"id": "again"}), name="Seminar")
    curator.post(reverse("keep_duplicate", args=[Poem.objects.get(key="again").pk]), {"version": 0})
    assert campaign.tasks.count() == 2


@pytest.mark.parametrize(("action", "line", "anchor"), [("join_lines", 5, 6), ("drop_stanza", 5, 3)])
def test_an_edit_leads_back_to_its_place(curator, corpus, action, line, anchor):
    response = curator.post(reverse("edit_poem", args=[text().poem.pk]), {"action": action, "line": line, "version": 0})
    assert response.url.endswith(f"#line-{anchor}")


def test_an_edited_poem_is_still_known_when_another_copy_of_its_file_comes():
    corpus_of(EBB)
    edit("correct", 0, text="The haven empties with the tide,", end_word="tide")
    corpus_of(poem(TIDE, NIGHT, schemes=["abab"], id="ebb"), annotator="second")
    assert (Poem.objects.count(), answers("second")) == (1, [("submitted", "abab")])


CHANGES = st.builds(
    dict,
    action=st.sampled_from(list(changes.ACTIONS)),
    line=st.integers(0, 10),
    at=st.sampled_from([0, 1, 6]),
    text=st.sampled_from(["a new tide", "another end"]),
)


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(CHANGES, min_size=3, max_size=7))
def test_schemes_always_fit_and_undoing_every_edit_brings_all_back(alice, steps):
    Corpus.objects.update(deleted_at="2026-01-01T00:00Z")
    Poem.objects.update(visible=False)
    labelled = poem(TURNED, NIGHT, schemes=["a-bab", "aabb"], poem_groups=[0, 1, 2, 0, 2, 3, 3, 4, 4])
    campaign = campaign_for(corpus_of(labelled, as_gold=True), alice)
    annotate(text().stanzas[0], alice, "abbab", campaign, shown_scheme=notation.parse("abcac"))
    before, done = (text().plain(), [unit.lines for unit in text().units], carry_over.snapshot(text().units)), 0
    for change in steps:
        try:
            edit(**change)
        except InputError:
            continue
        done += 1
        _check_consistency(text())
    for _ in range(done):
        undo()
        _check_consistency(text())
    assert (text().plain(), [unit.lines for unit in text().units], carry_over.snapshot(text().units)) == before


def _check_consistency(now):
    assert now.whole.lines == texts.whole_lines(now.stanzas)
    assert len(set(now.whole.line_ids)) == now.poem.line_count
    assert Unit.objects.filter(scope=Scope.STANZA).count() == now.poem.stanza_count
    for stanza in now.plain().stanzas:
        assert original_lines(stanza)
    for answer in Annotation.objects.filter(unit__in=now.units):
        assert answer.text_revision == answer.unit.revision
        assert {len(s) for s in (answer.scheme, answer.own_scheme, answer.shown_scheme) if s} <= {
            len(answer.unit.lines)
        }
        assert answer.scheme or answer.state != "submitted"
    assert all(len(found.scheme) == len(found.unit.lines) for found in Gold.objects.filter(unit__in=now.units))
