from dataclasses import replace
from random import Random

import pytest

from corpora.verse import InputError, Poem, Stanza
from scoring.srn import Tagger, unlabelled
from scoring.srn.modelfile import SHIPPED_MODEL
from scoring.srn.outcomes import Recipe, Result
from scoring.srn.unlabelled import _trials
from tests.scoring.srn.verse import invented_in_two_spellings as invented
from tests.scoring.srn.verse import poem, share_right

POEMS, UNSEEN = invented(100, seed=1), invented(20, seed=2)
BARE = [replace(each, stanzas=[Stanza(stanza.lines) for stanza in each.stanzas]) for each in POEMS]


def test_a_language_in_another_script_is_learnt_without_labels_or_espeak(tagger, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(_trials, "_STEPS", (150, 250))
    english = poem("tide stone side alone")
    learnt, stray = unlabelled.learn(SHIPPED_MODEL, [*BARE, english], tmp_path / "model")
    assert (learnt.result, stray.result) == (Result.LEARNT, Result.KNOWN)
    assert {trial.recipe for trial in learnt.trials} == {Recipe.UNCHANGED, Recipe.FORM, Recipe.SPELLING}
    new = Tagger.load(tmp_path / "model")
    assert share_right(new, UNSEEN) > share_right(tagger, UNSEEN) + 0.3
    found = new.tag(UNSEEN[0])
    assert (found.warning, new.info.unmeasured) == (None, ("ka",))
    assert "unmeasured" in found.note
    assert max(stanza.confidence for stanza in found.stanzas) <= 0.9
    assert new.tag(english).to_json() == tagger.tag(english).to_json()


def test_poems_without_rhyme_leave_the_model_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr(_trials, "_STEPS", (20,))
    lines, random = [line for each in BARE for line in each.lines], Random(0)
    poems = [Poem([Stanza(random.sample(lines, 4)) for _ in range(4)], language="ka") for _ in range(60)]
    (outcome,) = unlabelled.learn(SHIPPED_MODEL, poems, tmp_path / "model")
    assert outcome.result is Result.NO_GAIN
    assert (tmp_path / "model").read_bytes() == SHIPPED_MODEL.read_bytes()


@pytest.mark.parametrize(
    ("poems", "cause"),
    [
        (BARE[:5], "at least 300 lines, about 75 quatrains, and these poems have 80"),
        (BARE[:1] * 100, "these poems have 16"),
        ([replace(each, language=None) for each in BARE], "needs to know the poems' language"),
    ],
)
def test_what_cannot_be_learnt_from_is_refused_with_the_cause(tmp_path, poems, cause):
    with pytest.raises(InputError, match=cause):
        unlabelled.learn(SHIPPED_MODEL, poems, tmp_path / "model")
    assert not list(tmp_path.iterdir())
