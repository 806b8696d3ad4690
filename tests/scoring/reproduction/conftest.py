"""Corpora of invented words, which rhyme when their last two letters are the same."""

from random import Random

import pytest

from corpora import formats
from corpora.verse import Poem, Scheme, Stanza

ENDS = [vowel + consonant for vowel in "aeiou" for consonant in "kms"]


def word(end, random):
    return "".join(random.choices("bdfglnprt", k=2)) + end


def poems(count, seed):
    random = Random(seed)

    def stanza():
        scheme, ends = Scheme(random.choice(["abab", "aabb", "abba"])), random.sample(ENDS, 2)
        lines = [f"{word('o', random)} {word('a', random)} {word(ends[group], random)}" for group in scheme.groups]
        return Stanza(lines, scheme=scheme)

    return [Poem([stanza() for _ in range(3)], id=f"{seed} {n}", author=f"Poet {n % 6}") for n in range(count)]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    root, random = tmp_path_factory.mktemp("corpora"), Random(0)
    for name in ("dtr", "antik", "chicago/english_raw", "chicago/french_raw"):
        (root / name).mkdir(parents=True)
        (root / name / "poems.jsonl").write_text("".join(formats.write(poems(18, name), "jsonl")))
    (root / "sonnets.jsonl").write_text("".join(formats.write(poems(1, "sonnet"), "jsonl")))
    for part in ("train", "dev"):
        ends = {"rhyme": "ak", "assonance": "am", "none": "os"}
        rows = [f"{word('ak', random)},{word(end, random)},en,{label}\n" for label, end in list(ends.items()) * 15]
        (root / f"{part}-hiphop.csv").write_text("word1,word2,language,label\n" + "".join(rows))
    return root
