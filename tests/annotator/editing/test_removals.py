import pytest

from annotator.editing import removals
from annotator.models import Seat
from corpora.models import Removal
from corpora.verse import InputError
from tests.annotator.editing.helpers import answers, golds, poems, shelf
from tests.annotator.work.helpers import Student, campaign_of
from tests.factories import EBB, MILL, NIGHT, TIDE, WHEEL, corpus_of, poem, run_jobs

pytestmark = pytest.mark.django_db


def marks():
    return [(each.key, each.duplicate_of and each.duplicate_of.key) for each in poems()]


def test_a_removed_poem_comes_back_with_its_work(long_poem, alice):
    before = shelf(), answers(alice), golds()
    removal = removals.remove(long_poem.corpus, poem_ids=[long_poem.pk])
    assert (shelf(), answers(alice), golds()) == ([], {}, {})
    assert removals.work_on([long_poem.pk]) == removals.Work(answers=3, gold=3, own_gold=3)
    with pytest.raises(InputError, match="nothing to remove"):
        removals.remove(long_poem.corpus, poem_ids=[long_poem.pk])
    assert removals.restore(removal) == 1
    run_jobs()
    assert (shelf(), answers(alice), golds()) == before
    assert not Removal.objects.exists()


def test_a_removed_file_can_be_loaded_again_and_the_copies_become_duplicates_when_it_is_back(corpus):
    removal = removals.remove(corpus, source_ids=[corpus.sources.get().pk])
    assert not corpus.sources.exists()
    corpus_of(EBB | {"id": "ebb-again"}, MILL | {"id": "mill-again"})
    assert marks() == [("ebb-again", None), ("mill-again", None)]
    removals.restore(removal)
    assert marks() == [("ebb", None), ("mill", None), ("ebb-again", "ebb"), ("mill-again", "mill")]


def test_a_duplicate_counts_for_as_long_as_its_original_is_removed(alice):
    corpus = corpus_of(*(poem(WHEEL, id=key) for key in "abc"))
    campaign = campaign_of(corpus, alice)
    removal = removals.remove(corpus, poem_ids=[poems()[0].pk])
    assert (marks(), campaign.tasks.get().poem.key) == ([("b", None), ("c", "b")], "b")
    removals.restore(removal)
    assert (marks(), campaign.tasks.get().poem.key) == ([("a", None), ("b", "a"), ("c", "a")], "a")


def test_one_poem_of_a_removed_file_comes_back_with_the_file(corpus):
    ebb = poems()[0]
    removal = removals.remove(corpus, source_ids=[ebb.source_id])
    assert removals.restore(removal, poem_ids=[ebb.pk]) == 1
    assert (shelf(), corpus.sources.count()) == ([[TIDE, NIGHT]], 1)
    assert removals.restore(removal) == 1


def test_a_student_who_has_the_poem_open_loses_nothing_and_gets_the_next(corpus, alice):
    student = Student(alice, campaign_of(corpus, alice, overlap=1))
    first, second = student.todo()
    student.submit(first)
    removal = removals.remove(corpus, poem_ids=[poems()[0].pk])
    assert "Your answer is kept" in student.submit(second, "aabb")["message"]
    assert len(student.do_all()) == 1
    assert answers(alice) == {WHEEL[0]: "abab"}
    removals.restore(removal)
    assert answers(alice) == {TIDE[0]: "abab", NIGHT[0]: "aabb", WHEEL[0]: "abab"}
    assert (student.stop(), Seat.objects.filter(done=False).count()) == ("done", 0)
