from collections import Counter, defaultdict
from itertools import product

import pytest
from django.core.management import call_command

from annotator.releases import exports, pairs
from corpora.verse import Poem, Stanza, notation
from scoring.srn._pairtable import read_labelled
from scoring.srn.modelfile import read_info
from tests.annotator.releases.helpers import export, rows

ENDINGS = [vowel + tail for vowel, tail in product("aeiou", ("nd", "ll", "st", "ck", "mp", "sh", "ng", "ft"))]


def stanza(words, letters, basis="agreed"):
    return Stanza(words.split(), scheme=notation.parse(letters), extra={"basis": basis})


def table(*stanzas, bases=(), assonance=True, **training):
    poems = [Poem([each], id=str(n), language="en") for n, each in enumerate(stanzas)]
    options = exports.Options(bases=bases, assonance=assonance, training=pairs.Training(**training))
    return rows("".join(exports.write(exports.GoldSet("", lambda: poems), "pairs", options)))


def labelled(found):
    return Counter((row["word1"], row["word2"], row["label"]) for row in found)


def key(row):
    return frozenset((row["word1"].lower(), row["word2"].lower()))


MANY = [
    stanza(f"b{one} b{other} {head}{one} {head}{other}", "abab")
    for head in ("l", "m", "l")
    for one, other in zip(ENDINGS, ENDINGS[7:] + ENDINGS[:7], strict=True)
]


def test_types_have_each_pair_once_whatever_its_order_and_spelling():
    stanzas = stanza("Raſt Gaſt", "aa"), stanza("gast Rast", "aa"), stanza("Gast Rast", "AA")
    assert len(table(*stanzas)) == 3
    (row,) = table(*stanzas, types=True)
    assert (row["word1"], row["word2"], row["label"], row["count"]) == ("Raſt", "Gaſt", "rhyme", "2")


def test_a_known_rhyme_is_never_a_negative_even_if_its_gold_is_filtered_out():
    far = stanza("day way night light May say", "aabbcc")
    found = labelled(table(far, stanza("Say day", "aa", "assisted"), bases=["agreed"]))
    assert ("day", "May", "none") in found
    assert not any({first.lower(), second} == {"day", "say"} for first, second, _ in found)


@pytest.mark.parametrize("types", [False, True])
@pytest.mark.parametrize("negatives", pairs.NEGATIVES)
@pytest.mark.parametrize(("ratio", "share"), [("1:1", 1), ("2:3", 1.5), ("1:4", 4)])
def test_the_ratio_holds(types, negatives, ratio, share):
    counts = Counter(row["label"] for row in table(*MANY, types=types, negatives=negatives, ratio=ratio))
    assert counts["none"] == share * counts["rhyme"] > 0


def test_shuffled_negatives_avoid_words_with_a_common_rhyme_and_claim_no_place():
    found = [row for row in table(*MANY, negatives="shuffled", ratio="1:4") if row["label"] == "none"]
    assert len(found) == len(set(map(key, found))) == 4 * 2 * len(MANY)
    assert all(row["word1"][1:] != row["word2"][1:] for row in found)
    assert {(row["poem"], row["basis"]) for row in found} == {("", "shuffled")}


def test_shuffling_ends_when_all_words_rhyme():
    assert table(stanza("day way say", "aaa"), negatives="shuffled", ratio="1:4") == []


def test_assonances_can_be_left_out_and_never_become_negatives():
    stanzas = stanza("day way lake stone", "aaAb"), stanza("lake day", "ab")
    assert Counter(row["label"] for row in table(*stanzas)) == {"rhyme": 1, "assonance": 2, "none": 3}
    assert Counter(row["label"] for row in table(*stanzas, assonance=False)) == {"rhyme": 1, "none": 3}


@pytest.mark.parametrize("negatives", pairs.NEGATIVES)
def test_no_word_pair_is_in_two_parts_and_each_part_keeps_the_ratio(negatives):
    stanzas = [*MANY, *(stanza(" ".join(each.lines[::-1]).upper(), "abab") for each in MANY)]
    found, parts = table(*stanzas, negatives=negatives, ratio="1:1", split="all"), defaultdict(set)
    for row in found:
        parts[key(row)].add(row["split"])
    assert max(map(len, parts.values())) == 1
    counts = Counter((row["split"], row["label"]) for row in found)
    assert all(counts[part, "rhyme"] == counts[part, "none"] > 0 for part in pairs.PARTS)
    assert counts["train", "rhyme"] > 3 * counts["dev", "rhyme"]
    assert table(*stanzas, negatives=negatives, ratio="1:1", split="dev") == [r for r in found if r["split"] == "dev"]


def test_the_seed_decides_the_draw():
    first, same, other = (table(*MANY, negatives="shuffled", split="test", seed=seed) for seed in (1, 1, 2))
    assert first == same
    assert labelled(first) != labelled(other)


def test_train_reads_the_pairs_back(gilded, tmp_path):
    path = tmp_path / "pairs.csv"
    export(gilded, "pairs", "--types", "--ratio", "2:3", "--out", path)
    written = [tuple(row.values())[:4] for row in rows(path.read_text("utf-8-sig"))]
    assert list(read_labelled([path], None)[1].values()) == [written]
    assert len(written) == 15
    call_command("train", path, "--epochs", "1", "--out", tmp_path / "model.safetensors")
    assert read_info(tmp_path / "model.safetensors").languages == ("en",)
