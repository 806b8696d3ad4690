from itertools import product
from random import Random

import pytest

from annotator.learning.comparison import Links, Obstacle, Outcome, compare, figures, hold_out, obstacle
from annotator.learning.planning import TRUSTED
from corpora.verse import Poem, Stanza, notation
from scoring.srn import Tagger

NAMES = ["".join(letters) for letters in product("bdgkl", "aeiou", "mnrs")]


def poem(name, basis="agreed", stanzas=4):
    scheme = notation.parse("aa")
    return Poem(
        [Stanza([f"{name} day", "way"], scheme=scheme, extra={"basis": basis}) for _ in range(stanzas)], id=name
    )


def split(poems, percent=20, seen=lambda poem: False):
    return [[poem.id for poem in part] for part in hold_out(poems, percent, TRUSTED, seen)]


def test_a_share_of_the_poems_is_held_out_whatever_their_order():
    learnt, held = split([poem(name) for name in NAMES])
    assert (len(learnt), len(held), set(learnt) | set(held)) == (80, 20, set(NAMES))
    assert split([poem(name) for name in reversed(NAMES)])[1] == held


def test_only_unseen_poems_with_blind_or_adjudicated_gold_are_held_out():
    bases = {"b": "assisted", "d": "imported", "g": "curator", "k": "single", "l": "agreed"}
    held = split([poem(name, bases[name[0]]) for name in NAMES], 50, seen=lambda poem: poem.id[0] == "l")[1]
    assert set(held) == {name for name in NAMES if name[0] in "gk"}


def test_gold_that_was_accepted_unread_is_never_held_out():
    poems = [poem(name, "unread") for name in NAMES]
    assert split(poems)[1] == []
    assert obstacle(poems, 20, TRUSTED, lambda poem: False) == Obstacle.UNREAD


def test_a_copy_of_a_held_out_poem_is_not_trained_on():
    learnt, held = split([poem(name) for name in NAMES * 2])
    assert (len(learnt), len(held), set(learnt) & set(held)) == (160, 20, set())


def test_a_small_corpus_gives_up_to_half_and_a_smaller_one_nothing():
    assert [len(part) for part in split([poem(name) for name in NAMES[:12]])] == [7, 5]
    assert [len(part) for part in split([poem(name) for name in NAMES[:8]])] == [8, 0]


def outcomes(*poems):
    return [Outcome("en", list(right)) for right in poems]


SAME, MENDED, SPOILT = (True, True), (False, True), (True, False)


@pytest.mark.parametrize(
    ("poems", "verdict"),
    [
        ([[SAME, SAME, MENDED, MENDED]] * 10, "better"),
        ([[SAME, SAME, SPOILT, SPOILT]] * 10, "worse"),
        ([[SAME] * 4] * 10, "unclear"),
        ([[MENDED] * 20] + [[SAME] * 4] * 9, "unclear"),
        ([[MENDED] * 20] * 4, "too_few"),
        ([[MENDED]] * 19, "too_few"),
        ([], "too_few"),
    ],
)
def test_a_verdict_needs_enough_poems_that_point_one_way(poems, verdict):
    assert figures(outcomes(*poems))["verdict"] == verdict


def test_figures_have_their_counts_and_intervals():
    found = figures(outcomes(*[[SAME, MENDED, MENDED, SPOILT, (False, False)]] * 10))
    assert [found[key] for key in ("poems", "stanzas", "mended", "spoilt")] == [10, 50, 20, 10]
    assert (found["old"]["value"], found["new"]["value"], found["new"]["wrong"]) == (0.4, 0.6, 20)
    assert found["gain"]["low"] < found["gain"]["value"] == 0.2 < found["gain"]["high"]


def test_the_interval_of_the_gain_covers_the_truth():
    random, covered = Random(0), 0
    for _ in range(40):
        odds = [random.choice([0.0, 0.4]) for _ in range(25)]
        gain = figures(outcomes(*[[MENDED if random.random() < p else SAME for _ in range(4)] for p in odds]))["gain"]
        covered += gain["low"] <= 0.2 <= gain["high"]
    assert covered >= 35


def test_whole_poems_can_be_worse_where_stanzas_are_the_same():
    found = figures([Outcome("en", [SAME] * 4, (Links(12, 12), Links(8, 10)))] * 6)
    whole = found["whole"]
    assert (found["verdict"], whole["verdict"], whole["poems"]) == ("unclear", "worse", 6)
    assert [(whole[side]["value"], whole[side]["exact"]) for side in ("old", "new")] == [(1, 6), (0.8, 0)]


@pytest.mark.parametrize(("basis", "poems", "f1"), [("curator", 5, 8 / 9), ("assisted", 0, None)])
def test_whole_poems_count_rhymes_across_stanzas_where_their_gold_is_trusted(basis, poems, f1):
    # The gold joins "stone" and "warm", which no model will.
    ends = [("day", "way"), ("night", "light"), ("sea", "free"), ("hill", "still"), ("stone",), ("warm",)]
    stanzas = [
        Stanza(list(lines), scheme=notation.parse("a" * len(lines)), extra={"basis": "agreed"}) for lines in ends
    ]
    whole = Poem(stanzas, language="en", scheme=notation.parse("aabbccddee"), extra={"basis": basis})
    tagger = Tagger.load()
    found = compare(tagger, tagger, [whole] * 5, TRUSTED)[0]["whole"]
    assert (found["poems"], found.get("new", {}).get("value")) == (poems, f1)
