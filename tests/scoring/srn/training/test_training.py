import shutil

import pytest

from corpora.verse import InputError, Label, Poem, Problem, Scheme, Stanza
from corpora.verse.poem import BROKEN_LINE
from scoring.srn import Tagger
from scoring.srn.modelfile import SHIPPED_MODEL, Labels
from scoring.srn.training import _run, fine_tune, train
from scoring.srn.training._examples import Corpus
from scoring.srn.training._phonetics import pronounce
from tests.scoring.srn.verse import RHYMES, invented, poem, share_right

POEMS, UNSEEN = invented(130, seed=1), invented(20, seed=2)

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="espeak-ng is not installed")


def stop_at(step, error):
    def progress(done, total):
        if done == step:
            raise error

    return progress


def test_a_model_learns_a_language_from_nothing(tmp_path):
    steps = []
    info = train(POEMS, tmp_path / "model", epochs=10, progress=lambda *step: steps.append(step))
    tagger = Tagger.load(tmp_path / "model")
    assert share_right(tagger, UNSEEN) > 0.9
    assert (info.languages, info.has_seen(POEMS[0]), info.has_seen(UNSEEN[0])) == (("el",), True, False)
    assert steps == [(done, 80) for done in range(81)]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
    # Nobody taught it assonance.
    assert tagger.score_pairs([("πταλς", "πτελς", "el")])[0].p_assonance < 0.01


def test_a_killed_run_resumes_to_the_same_file(tmp_path, monkeypatch):
    unbroken = train(POEMS, tmp_path / "unbroken", epochs=1)
    monkeypatch.setattr(_run, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        train(POEMS, tmp_path / "model", epochs=1, progress=stop_at(7, KeyboardInterrupt))
    shutil.copy(tmp_path / "model.el.checkpoint", tmp_path / "other.el.checkpoint")
    steps = []
    assert train(POEMS, tmp_path / "model", epochs=1, progress=lambda done, _: steps.append(done)) == unbroken
    assert steps == [6, 7, 8]
    # With another seed, the checkpoint is of no use.
    with pytest.raises(InterruptedError):
        train(POEMS, tmp_path / "other", epochs=1, seed=1, progress=stop_at(0, InterruptedError))


def test_cancelling_keeps_the_old_file_and_leaves_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(_run, "_CHECKPOINT_SECONDS", 0)
    (tmp_path / "model").write_text("old")
    with pytest.raises(InterruptedError):
        train(POEMS[:2], tmp_path / "model", progress=stop_at(2, InterruptedError))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_fine_tuning_adds_a_language_and_leaves_the_others_as_they_were(tmp_path, tagger):
    english = poem("tide stone side alone")
    english.stanzas[0].scheme = Scheme("abab")
    # One stray poem is no reason to retrain English.
    info = fine_tune(SHIPPED_MODEL, [*POEMS, english], tmp_path / "greek")
    tuned = Tagger.load(tmp_path / "greek")
    assert info.languages == ("cs", "de", "el", "en", "es", "fr", "it", "pt", "ru")
    assert tuned.tag(UNSEEN[0]).warning is None
    assert 1 - share_right(tuned, UNSEEN) < (1 - share_right(tagger, UNSEEN)) / 2
    pairs = [(first, second, "en") for first, second in RHYMES]
    assert tuned.score_pairs(pairs) == Tagger.load().score_pairs(pairs)

    info = fine_tune(tmp_path / "greek", [english], tmp_path / "both", epochs=2)
    again = Tagger.load(tmp_path / "both")
    assert info.has_seen(POEMS[0]) and info.has_seen(english)
    assert share_right(again, UNSEEN) == share_right(tuned, UNSEEN)
    assert again.score_pairs([("lake", "fade", "en")])[0].label is Label.ASSONANCE


def test_broken_lines_and_unlabelled_stanzas_stay_out():
    broken = Stanza(["tide", "har-", "* * *", "side"], scheme=Scheme("abba"), problems=[Problem(BROKEN_LINE, "", 1)])
    corpus = Corpus([Poem([broken, Stanza(["deep", "sleep"])], language="en")], [], vocabulary=False)
    assert corpus.examples["en"].stanzas == [(["tide", "side"], Scheme("aa"), ())]


def test_impossible_requests_name_their_cause(tmp_path):
    with pytest.raises(InputError, match="nothing to train on"):
        train([poem("tide side")], tmp_path / "model")
    with pytest.raises(InputError, match="cannot be written"):
        train(POEMS, tmp_path / "missing" / "model")
    with pytest.raises(InputError, match="language"):
        fine_tune(SHIPPED_MODEL, [Poem(POEMS[0].stanzas)], tmp_path / "model")


@needs_espeak
def test_pronunciations_tell_rhyme_from_shared_vowels():
    sounds = pronounce(dict.fromkeys(["fraw", "blau", "haus"], 1), "de")
    assert sounds["fraw"].rhyme == sounds["blau"].rhyme != sounds["haus"].rhyme
    assert sounds["blau"].vowels == sounds["haus"].vowels
    with pytest.raises(InputError, match="“qqq”"):
        pronounce({"word": 1}, "qqq")


@needs_espeak
def test_pronunciations_and_pairs_are_enough_to_train_on(tmp_path):
    pairs = [("Haus", "Maus", "de", Label.RHYME), ("Haus", "Wein", "de", Label.NONE)]
    train([poem("Baum Traum Stein", language="de")], tmp_path / "model", pairs=pairs, epochs=4, pronounce=True)
    scores = Tagger.load(tmp_path / "model").score_pairs([("Baum", "Traum", "de"), ("Baum", "Stein", "de")])
    assert [score.label for score in scores] == [Label.RHYME, Label.NONE]


def test_a_language_learnt_without_labels_is_unmeasured_until_it_learns_from_people(tmp_path):
    info = fine_tune(SHIPPED_MODEL, POEMS[:20], tmp_path / "alone", epochs=1, labels=Labels.NONE, like="fr")
    assert (info.unmeasured, info.labels["en"], info.has_seen(POEMS[0])) == (("el",), Labels.PEOPLE, False)
    found = Tagger.load(tmp_path / "alone").tag(UNSEEN[0])
    assert "unmeasured" in found.to_json()["note"] and found.warning is None
    assert max(stanza.confidence for stanza in found.stanzas) <= 0.9
    assert fine_tune(tmp_path / "alone", POEMS[:5], tmp_path / "taught", epochs=1).unmeasured == ()


def test_a_few_labels_do_not_make_a_shipped_language_forget(tagger, tmp_path):
    labelled = poem("cielo casa suelo pasa", language="es")
    labelled.stanzas[0].scheme = Scheme([0, 1, 0, 1])
    fine_tune(SHIPPED_MODEL, [labelled], tmp_path / "model", epochs=2)
    pairs = [("sabe", "nave", "es"), ("pero", "perro", "es"), ("rápido", "pido", "es"), ("día", "alegría", "es")]
    before, after = (
        [score.p_rhyme for score in each.score_pairs(pairs)] for each in (tagger, Tagger.load(tmp_path / "model"))
    )
    assert after == pytest.approx(before, abs=0.1)
