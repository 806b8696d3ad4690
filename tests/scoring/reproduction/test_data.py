from dataclasses import replace

import pytest

from corpora.verse import InputError, Label, Poem, Problem, Scheme, Stanza
from scoring.reproduction import pairs, sources
from scoring.reproduction.presets import PRESETS, TYPE11
from scoring.reproduction.scores import Score, best_threshold
from scoring.reproduction.trials import Trial
from scoring.srn.modelfile import SHIPPED_MODEL, read_info
from scoring.srn.paper import Schedule


@pytest.fixture(scope="module")
def found(folder):
    return sources.read(folder, read_info(SHIPPED_MODEL), seed=0)


def trial(found, preset, **options):
    return Trial.of(preset, pairs.Pairs(found, 0), Schedule(1), 0, **options)


def examples(trial):
    return trial.train + trial.validation


def test_test_authors_are_not_trained_on(found):
    train, test = ({poem.author for poem in part["DTR"]} for part in (found.train, found.test))
    assert (len(train), len(test), train & test) == (4, 2, set())


@pytest.mark.parametrize("name", PRESETS)
def test_no_test_pair_occurs_in_training_though_the_poems_share_them(found, name):
    leaky = replace(found, train=found.train | {"DTR": [*found.train["DTR"], found.test["ANTI-K"][0], *found.sonnets]})
    made = trial(leaky, PRESETS[name])
    tested = {frozenset(pair[:2]) for test, part in made.tests.items() if "dev" not in test for pair in part}
    tested |= {frozenset(words) for words, _ in pairs.of_poems(found.sonnets)}
    assert tested
    assert tested.isdisjoint(frozenset(pair[:2]) for pair in examples(made))


@pytest.mark.parametrize(("name", "ratio"), [("type11", 1), ("type23", 1.5), ("type14", 4)])
def test_presets_have_their_ratio_and_hold_out_a_fifth(found, name, ratio):
    made = trial(found, PRESETS[name])
    rhymes = sum(rhymes for _, _, rhymes in examples(made))
    assert len(examples(made)) == rhymes + round(rhymes * ratio)
    assert len(made.validation) == len(examples(made)) // 5


def test_only_tokens_repeat(found):
    doubled = replace(found, train=found.train | {"DTR": found.train["DTR"] * 2})
    tokens, types = ([p for p in examples(trial(doubled, PRESETS[name])) if p[2]] for name in ("token23", "type23"))
    assert (len(tokens), set(tokens)) == (2 * len(types), set(types))


def test_noise_flips_its_share_of_the_same_pairs_and_spares_the_tests(found):
    clean, noisy = trial(found, TYPE11), trial(found, PRESETS["type11-noise-30"])
    both = list(zip(examples(clean), examples(noisy), strict=True))
    assert all(one[:2] == other[:2] for one, other in both)
    assert sum(one != other for one, other in both) == round(0.3 * len(both))
    assert clean.tests["DTR"] == noisy.tests["DTR"]


def test_flagged_rhymes_are_dropped(found):
    flagged = next(pair for pair in trial(found, TYPE11).train if pair[2])[:2]
    assert flagged not in {pair[:2] for pair in examples(trial(found, PRESETS["clean11"], without={flagged}))}


def test_pairs_leave_out_broken_lines_and_repeated_words():
    stanza = Stanza(["Tide", "side", "tide", "sto-"], scheme=Scheme("aaab"), problems=[Problem("broken_line", "", 3)])
    assert list(pairs.of_poems([Poem([stanza])])) == [(("side", "tide"), Label.RHYME)] * 2


def test_a_missing_corpus_is_named(folder):
    with pytest.raises(InputError, match=r"lacks the folders dtr, antik\."):
        sources.read(folder / "chicago", read_info(SHIPPED_MODEL), seed=0)


def test_scores_and_the_best_threshold():
    labelled = [("a", "b", rhymes) for rhymes in (True, True, True, False, False)]
    cosines = [0.9, 0.4, 0.3, 0.6, 0.1]
    score = Score.of(labelled, cosines)
    assert (score.accuracy.value, score.precision, score.recall, score.f1) == pytest.approx((0.4, 0.5, 1 / 3, 0.4))
    assert best_threshold(labelled, cosines) == 0.1
    assert Score.of(labelled, [0] * 5).precision is None
