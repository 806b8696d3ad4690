import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotator import gold
from annotator.editing import changes, edits
from annotator.models import Annotation, Basis, Seat
from annotator.review import records
from corpora import texts
from corpora.models import Corpus, Poem, Unit
from corpora.verse import InputError, notation
from tests.annotator.editing.helpers import answers, golds, poems, shelf
from tests.annotator.review.helpers import settle
from tests.annotator.work.helpers import Student, campaign_of
from tests.factories import EBB, MILL, NIGHT, TIDE, WHEEL, annotate, campaign_for, corpus_of, poem, run_jobs, stanzas

pytestmark = pytest.mark.django_db

ALL = {TIDE[0]: "abab", NIGHT[0]: "aabb", WHEEL[0]: "abba"}


def split(number, stanza, **details):
    text = texts.load(poems())[number]
    return edits.split(text.poem, text.stanzas[stanza].pk, version=text.poem.version, **details)[1]


def join(number):
    first, second = poems()[number - 1 : number + 1]
    return edits.join(first, second, versions=(first.version, second.version))


def undo(number=0):
    return edits.undo(poems()[number], version=poems()[number].version)


def redo(number=0):
    return edits.redo(poems()[number], version=poems()[number].version)


def test_split_poems_keep_their_work_details_and_place(long_poem, alice):
    corpus_of(poem(TIDE[:2], id="later"))
    assert split(0, 2, title="The Mill") == {"moved": 1, "gold_moved": 1}
    split(0, 1)
    assert shelf() == [[TIDE], [NIGHT], [WHEEL], [TIDE[:2]]]
    assert [(each.key, each.title, each.author, each.year) for each in poems()[:3]] == [
        ("coast", "The Coast", "Nobody", 2026),
        ("coast-3", "", "Nobody", 2026),
        ("coast-2", "The Mill", "Nobody", 2026),
    ]
    assert answers(alice) == golds() == ALL
    undo(), undo()
    assert (shelf()[0], answers(alice), golds()) == ([TIDE, NIGHT, WHEEL], ALL, ALL)
    redo()
    assert [each.title for each in poems()] == ["The Coast", "The Mill", ""]


def test_a_title_that_was_read_as_verse_becomes_the_title_in_one_step():
    corpus_of(poem(TIDE, ["The Mill"], WHEEL))
    split(0, 1, line_as_title=True)
    assert (shelf(), poems()[1].title) == ([[TIDE], [WHEEL]], "The Mill")
    undo()
    assert shelf() == [[TIDE, ["The Mill"], WHEEL]]
    redo()
    assert shelf() == [[TIDE], [WHEEL]]


def test_a_curators_decisions_follow_their_lines_through_a_join_and_a_split(corpus, carla):
    wheel = stanzas(corpus)[2]
    settle(wheel, "abba", carla, pairs=[(0, 3), (0, 1)])
    before = dict(records.of_units([wheel.pk])[wheel.pk].verdicts)
    assert before
    for step in (lambda: join(1), undo, redo, lambda: split(0, 1)):
        step()
        run_jobs()
        found = records.of_units([unit.pk for unit in stanzas(corpus)])
        assert [dict(found[unit.pk].verdicts) for unit in stanzas(corpus)] == [{}, {}, before]
        assert golds() == {WHEEL[0]: "abba"}


def test_a_whole_poems_scheme_is_divided_by_a_split_and_asked_for_again_after_a_join(corpus, alice):
    texts.add_whole_units(corpus.poems.all())
    campaign = campaign_for(corpus, alice, scope="poem")
    for text, letters in zip(texts.load(poems()), ["ababccaa", "abba"], strict=True):
        annotate(text.whole, alice, letters, campaign)
        gold.assign([(text.whole, notation.parse(letters), Basis.CURATOR)])
    whole = {TIDE[0]: "ababccaa", WHEEL[0]: "abba"}
    split(0, 1)
    assert answers(alice, "poem") == golds() == ALL
    join(1)
    assert answers(alice, "poem") == golds() == whole
    assert join(1)["returned"] == 1
    assert answers(alice, "poem") == golds() == {}
    undo()
    assert answers(alice, "poem") == golds() == whole


@pytest.mark.parametrize("change", [lambda: split(0, 1), lambda: join(1)], ids=["split", "join"])
def test_students_who_have_the_poems_open_lose_nothing(corpus, alice, bob, change):
    campaign = campaign_of(corpus, alice, bob, overlap=1)
    ann, ben = Student(alice, campaign), Student(bob, campaign)
    (tide, night), (wheel,) = ann.todo(), ben.todo()
    ann.submit(tide)
    change()
    assert ann.submit(night, "aabb")["state"] == "submitted"
    assert ben.submit(wheel, "abba", broken=wheel["lines"][1]["id"])["state"] == "submitted"
    assert answers(alice) | answers(bob) == ALL
    answer = Annotation.objects.get(annotator=bob)
    assert answer.broken_lines == [answer.unit.line_ids[1]]


def test_finished_work_is_not_handed_out_again(corpus, alice, bob, dora):
    campaign = campaign_of(corpus, alice, bob, dora, overlap=2)
    Student(alice, campaign).do_all(), Student(bob, campaign).do_all()
    for step in (lambda: split(0, 1), lambda: join(2), lambda: undo(1), undo):
        step()
        assert Student(dora, campaign).stop() == "done"
        assert not Seat.objects.filter(task__poem__visible=True, done=False).exists()


def test_a_stale_page_changes_nothing(corpus):
    ebb, mill = poems()
    split(0, 1)
    with pytest.raises(edits.PoemChanged):
        edits.join(ebb, mill, versions=(0, 0))
    assert shelf() == [[TIDE], [NIGHT], [WHEEL]]


def split_stanza(number):
    text = texts.load(poems())[number]
    edits.edit(text.poem, changes.Change("split_stanza", text.stanzas[0].line_ids[0]), version=text.poem.version)


STEPS = [lambda n: split(n, 1), lambda n: join(n + 1), split_stanza, undo, redo]


@settings(max_examples=5, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(range(5)), st.sampled_from([0, 1])), min_size=4, max_size=8))
def test_any_run_of_splits_joins_and_undos_keeps_each_line_and_fitting_schemes(alice, steps):
    Corpus.objects.update(deleted_at="2026-01-01T00:00Z")
    Poem.objects.update(visible=False)
    labelled = poem(TIDE[::-1], NIGHT[::-1], schemes=["abab", "aabb"], poem_groups=[0, 1, 0, 1, 2, 2, 3, 3])
    corpus = corpus_of(EBB, labelled, MILL, as_gold=True)
    Student(alice, campaign_of(corpus, alice, overlap=1)).do_all()
    lines = [line for each in shelf() for stanza in each for line in stanza]
    for step, number in steps:
        if number + 1 >= len(poems()) or (step == 0 and len(shelf()[number]) == 1):
            continue
        try:
            STEPS[step](number)
        except InputError:
            continue
        assert [line for each in shelf() for stanza in each for line in stanza] == lines
        for text in texts.load(poems()):
            assert len({pk for unit in text.stanzas for pk in unit.line_ids}) == text.poem.line_count
            assert text.whole is None or text.whole.lines == texts.whole_lines(text.stanzas)
        for answer in Annotation.objects.filter(unit__in=Unit.objects.all(), state="submitted"):
            assert len(answer.scheme) == len(answer.unit.lines)
            assert not answer.campaign or answer.seat.task.poem_id == answer.unit.poem_id
        assert Annotation.objects.filter(unit__in=stanzas(corpus), annotator=alice).count() == len(stanzas(corpus))
