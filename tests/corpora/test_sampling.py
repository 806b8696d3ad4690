import json
import random
from collections import Counter
from itertools import combinations, count

import pytest
from django.core.management import CommandError, call_command

from corpora.sampling import Candidate, LeftOut, Rules, Shortfall, draw
from corpora.verse import InputError

KEYS = count()


def poem(author="A", stanzas=1, year=1700, **changes):
    key = next(KEYS)
    return Candidate(key, author, year, stanzas, 4, False, f"text {key}")._replace(**changes)


def one_slot(**rules):
    return Rules(**{"first_year": 1700, "last_year": 1719, "stanzas": 20} | rules)


def library(seed):
    rng = random.Random(seed)
    return [
        Candidate(
            key, f"author {int(rng.expovariate(0.2))}", rng.randint(1620, 1920), rng.randint(1, 12), 4, False, str(key)
        )
        for key in range(3000)
    ]


def poems_by_author(slot):
    return {share.author: share.poems for share in slot.authors}


@pytest.mark.parametrize("seed", range(3))
def test_every_slot_is_filled_evenly_with_whole_poems_of_its_years(seed):
    poems = library(seed)
    sample = draw(poems, seed=seed)
    assert (len(sample.slots), sample.unfilled) == (14, [])
    for slot in sample.slots:
        drawn = [poems[key] for key in slot.keys]
        assert 450 <= sum(poem.stanzas for poem in drawn) == slot.stanzas <= 550
        assert all(slot.slot.start <= poem.year <= slot.slot.end for poem in drawn)
        assert Counter(poem.author for poem in drawn) == Counter(poems_by_author(slot))
        most = max(share.poems for share in slot.authors)
        assert all(share.poems >= min(most - 1, share.available_poems) for share in slot.authors)


def test_the_seed_decides_and_the_order_does_not():
    poems = library(0)
    poems += [each._replace(key=each.key + 3000) for each in poems[:500]]
    assert draw(poems, seed=1) == draw(poems[::-1], seed=1)
    assert draw(poems, seed=1).keys != draw(poems, seed=2).keys


def test_a_prolific_author_gives_more_only_when_the_others_have_run_out():
    poems = [poem(author) for author, number in {"A": 200, "B": 3, None: 2, "N.N.": 2}.items() for _ in range(number)]
    assert poems_by_author(draw(poems, rules=one_slot()).slots[0]) == {"A": 13, "B": 3, None: 4}


def test_poems_that_cannot_be_drawn_are_counted_by_reason():
    good = poem(longest_stanza=24)
    bad = {
        LeftOut.NO_YEAR: poem(year=None),
        LeftOut.OUTSIDE_PERIOD: poem(year=1720),
        LeftOut.EMPTY: poem(stanzas=0),
        LeftOut.LONG_STANZA: poem(longest_stanza=25),
        LeftOut.BROKEN_LINE: poem(has_broken_line=True),
        LeftOut.LONG_POEM: poem(stanzas=23),
        LeftOut.DUPLICATE: poem(year=1710, fingerprint=good.fingerprint),
    }
    sample = draw([*bad.values(), good], rules=one_slot())
    assert (sample.keys, sample.left_out) == ([good.key], dict.fromkeys(bad, 1))
    assert "1 with a broken line" in sample.slots[0].message


def test_a_faulty_copy_does_not_keep_out_a_sound_one():
    faulty, sound = poem(fingerprint="x", longest_stanza=40), poem(fingerprint="x", year=1705)
    assert draw([faulty, sound]).keys == [sound.key]


def test_the_cap_holds_over_all_slots_and_is_shared_among_them():
    poems = [poem(year=year) for year in (1700, 1720) for _ in range(30)]
    sample = draw(poems, rules=one_slot(last_year=1739, max_per_author=10))
    assert [(slot.stanzas, slot.shortfall) for slot in sample.slots] == [(5, Shortfall.AUTHOR_LIMITS)] * 2


@pytest.mark.parametrize("seed", range(3))
def test_floor_and_cap_hold_together(seed):
    poems = library(seed)
    sample = draw(poems, rules=Rules(stanzas=100, min_per_author=3, max_per_author=20), seed=seed)
    assert min(share.poems for slot in sample.slots for share in slot.authors if share.poems) >= 3
    assert max(Counter(poems[key].author for key in sample.keys).values()) <= 20
    assert sample.left_out[LeftOut.BELOW_FLOOR] > 0
    assert sample.unfilled == []


@pytest.mark.parametrize(
    ("sizes", "shortfall", "words"),
    [
        ([], Shortfall.NO_POEMS, "no poems"),
        ([5, 6], Shortfall.TOO_FEW, "11 of the 18"),
        ([15, 15], Shortfall.NO_FIT, "from 18 to 22"),
    ],
)
def test_an_unfilled_slot_says_why(sizes, shortfall, words):
    [slot] = draw([poem(stanzas=size) for size in sizes], rules=one_slot()).unfilled
    assert slot.shortfall is shortfall
    assert words in slot.message


def test_a_slot_is_filled_whenever_some_choice_of_poems_fills_it():
    rng = random.Random(0)
    for seed in range(300):
        sizes = [rng.randint(3, 22) for _ in range(rng.randint(1, 5))]
        possible = any(18 <= sum(some) <= 22 for n in range(6) for some in combinations(sizes, n))
        [slot] = draw([poem(rng.choice("AB"), size) for size in sizes], rules=one_slot(), seed=seed).slots
        assert (slot.shortfall is None) == (18 <= slot.stanzas <= 22) == possible


@pytest.mark.parametrize(
    "rules",
    [
        {"stanzas": 0},
        {"slot_years": 0},
        {"last_year": 1600},
        {"last_year": 10**9},
        {"tolerance": float("nan")},
        {"max_lines": 0},
        {"min_per_author": 5, "max_per_author": 4},
    ],
)
def test_senseless_rules_are_refused(rules):
    with pytest.raises(InputError):
        Rules(**rules)


def run(path, poems, *flags):
    path.write_text("".join(json.dumps(each) + "\n" for each in poems))
    call_command("sample", path, *flags)


def test_the_command_prints_the_same_whole_poems_for_any_order(tmp_path, capsys):
    things = ["lamp", "boat", "gate", "well", "road", "hill"]
    poems = [
        {
            "id": "same",
            "author": "A",
            "year": 1700,
            "stanzas": [{"lines": [f"I saw the {thing}."]}, {"lines": ["No more."]}],
        }
        for thing in things
    ]
    outputs = []
    for given in (poems, poems[::-1]):
        run(tmp_path / "poems.jsonl", given, "--stanzas", "6", "--seed", "3")
        outputs.append(capsys.readouterr())
    assert outputs[0] == outputs[1]
    assert [len(json.loads(line)["stanzas"]) for line in outputs[0].out.splitlines()] == [2, 2, 2]
    assert "Slots filled: 1 of 14" in outputs[0].err
    assert "Not filled. There are no poems from these years." in outputs[0].err


def test_the_command_says_why_nothing_can_be_drawn(tmp_path):
    with pytest.raises(CommandError, match="1 without a year"):
        run(tmp_path / "poems.jsonl", [{"stanzas": [{"lines": ["No date."]}]}])
