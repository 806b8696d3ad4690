from itertools import product

import pytest

from annotator.models.review import Fold, HeldOut, Item
from annotator.review import audit, checking
from corpora import jobs, store, texts
from corpora.models import Job
from corpora.verse import InputError
from scoring.models import ModelVersion
from scoring.srn import crossfit, modelfile, training
from tests import factories
from tests.annotator.review.helpers import ending_in
from tests.factories import annotate, run_jobs, stanzas

RHYMES = [("tide side", "stone alone"), ("light night", "deep sleep"), ("way day", "still hill")]


@pytest.fixture
def memorised(db, tmp_path):
    """A small corpus, and an active model that was trained on all but its last poem."""
    poems = [
        factories.poem(ending_in(" ".join(words), f"{name} and {name} then {name}"), schemes=["aabb"])
        for name, words in product(["gull", "heron", "tern", "swift"], RHYMES)
    ]
    corpus = factories.corpus_of(*poems, factories.poem(factories.WHEEL, schemes=["abba"]))
    known = [text.plain() for text in texts.load(corpus.poems.order_by("pk"))][:-1]
    for poem in known:
        poem.stanzas[0].scheme = stanzas(corpus)[0].annotations.get().scheme
    info = training.train(known, tmp_path / "model", epochs=1)
    ModelVersion.objects.create(version=info.version, sha256=store.put((tmp_path / "model").read_bytes()), active=True)
    checking.check(corpus)
    return corpus


@pytest.fixture
def small_is_enough(monkeypatch):
    for name, value in {"FEWEST_LINES": 8, "FEWEST_POEMS": 3}.items():
        monkeypatch.setattr(audit, name, value)
    monkeypatch.setattr(crossfit, "_EPOCHS", 1)


def judges():
    return list(Item.objects.order_by("pk").values_list("judge", "model_version"))


def test_too_few_poems_are_said_to_be_too_few(memorised, carla):
    assert audit.status(memorised) == audit.Status(seen=12, audited=0, possible=False, job=None)
    with pytest.raises(InputError, match="too few"):
        audit.start(memorised, carla)


def test_the_audits_models_have_not_seen_their_poems_and_go_on_judging(memorised, small_is_enough, carla, alice):
    assert audit.start(memorised, carla).queue == jobs.TRAINING_QUEUE
    run_jobs()
    after = judges()
    assert [judge for judge, _ in after] == ["audit"] * 12 + ["unseen"]
    for held in HeldOut.objects.all():
        assert not modelfile.read_info(store.path(held.fold.sha256)).has_seen(texts.load([held.poem])[0].plain())
    annotate(stanzas(memorised)[0], alice, "abab")
    checking.recheck(memorised)
    run_jobs()
    assert judges() == after
    with pytest.raises(InputError, match="No audit is needed"):
        audit.start(memorised, carla)


def test_a_cancelled_audit_stops_and_leaves_no_model(memorised, small_is_enough, carla):
    job = audit.start(memorised, carla)
    jobs.execute(job.pk, watch=lambda job, done, total: jobs.cancel(job))
    assert (Job.objects.get(pk=job.pk).state, Fold.objects.count()) == ("cancelled", 0)
