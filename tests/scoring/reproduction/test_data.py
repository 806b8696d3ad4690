from dataclasses import replace

import pytest

from corpora.verse import InputError, Label, Poem, Problem, Repair, Scheme, Stanza
from scoring.reproduction import counting, pairs, sources
from scoring.reproduction.presets import PRESETS, TYPE11
from scoring.reproduction.scores import Score, best_threshold, f_score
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


def test_false_rhymes_replace_their_share_of_the_rhymes_and_nothing_else(found):
    clean, noisy = trial(found, TYPE11), trial(found, PRESETS["type11-false-rhymes-16"])
    labelled = [pair for pair in examples(noisy) if pair[2]]
    # The invented words rhyme by their last two letters.
    false = [pair for pair in labelled if pair[0][-2:] != pair[1][-2:]]
    assert len(false) == round(0.16 * len(labelled)) > 0
    assert [pair[2] for pair in examples(clean)] == [pair[2] for pair in examples(noisy)]
    assert set(examples(noisy)) - set(examples(clean)) == set(false)
    assert clean.tests["DTR"] == noisy.tests["DTR"]


def test_false_rhymes_need_unrhymed_lines(found):
    couplets = [Stanza([f"b{end}", f"d{end}"], scheme=Scheme("aa")) for end in "aeiouklmns"]
    with pytest.raises(InputError, match="too few unrhymed pairs"):
        trial(replace(found, train={"DTR": [Poem(couplets)]}), PRESETS["type11-false-rhymes-16"])


def test_each_way_of_counting_rhyme_pairs():
    def stanza(words, letters, **more):
        return Stanza(words.split(), scheme=Scheme(letters), source_scheme=letters, **more)

    stanzas = [
        stanza("tide side Tide", "aaa"),
        stanza("day way", "aa"),
        stanza("day way", "aa"),
        stanza("sea free", "aa", repairs=[Repair("stanza_number", 0, ["1."], [])]),
        Stanza(["night", "light"], source_scheme="aabb"),
    ]
    assert counting.count([Poem(stanzas)]) == {
        counting.ALL: 6,
        counting.NEIGHBOURS: 5,
        counting.DIFFERENT_WORDS: 5,
        counting.ORDERED: 5,
        counting.UNORDERED: 4,
        counting.WITHOUT_COPIES: 5,
        counting.AS_PUBLISHED: 5,
        counting.WITH_FAULTY: 8,
    }


@pytest.mark.parametrize(
    ("gold", "suggested", "expected"),
    [
        ("abab", "abab", 1),
        ("abab", "aabb", 0),
        ("abab", "abcb", 1 / 2),
        # Precisions of 1/3 and 1/2, and full recall.
        ("abab", "aaaa", 10 / 17),
        ("abcb", "abab", 1),
        ("abc", "aaa", None),
    ],
)
def test_the_f_score_averages_over_words_with_a_later_rhyme(gold, suggested, expected):
    assert f_score([(Scheme(gold), Scheme(suggested))]) == pytest.approx(expected)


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
