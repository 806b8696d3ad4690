"""Measure sounds, cadences and kinds on words that the pronouncer never met, and time `tag --kinds`.

    python -m benchmarks.kinds [LANGUAGE ...]
    python -m benchmarks.kinds --time data/corpora/dlk.jsonl.gz

It needs the packages that rebuilding the pronouncer needs. A pair is described twice, with the reference's sounds and
with the pronouncer's, and counts if at least one of its words is held out.
"""

import argparse
import os
import subprocess
import sys
import time
import zlib
from collections import defaultdict
from pathlib import Path

import regex

from benchmarks.common import SHARED
from corpora.verse import InputError, Poem, Stanza
from scoring import kinds
from scoring.kinds import notation
from scoring.kinds.sounds import STRESS
from scoring.srn import Tagger
from scoring.srn.further import _dictionaries, _russian
from scoring.srn.further._rules import stressed
from scoring.srn.pronouncing import Pronouncer, _lessons
from scoring.srn.pronouncing._rules import english_ways, french_ending, transcribe
from scoring.srn.training._examples import plain_words
from scoring.srn.training._phonetics import espeak

BENCH = SHARED / "bench"
TRAINED_ON = {
    "de": [BENCH / "train-dtr.jsonl", SHARED / "corpora/dlk.jsonl.gz"],
    "en": [BENCH / "train-en.jsonl"],
    "fr": [BENCH / "train-fr.jsonl"],
    **{code: [BENCH / f"languages/train-{code}.jsonl.gz"] for code in ("cs", "es", "it", "ru")},
    "pt": [],
}
MEASURED_ON = {
    **{code: [BENCH / f"dev-{name}.jsonl"] for code, name in (("de", "dtr"), ("en", "en"), ("fr", "fr"))},
    **{code: [BENCH / f"languages/dev-{code}.jsonl"] for code in ("es", "it", "pt", "ru")},
    "cs": [],
}
MOST_POEMS = 2_500
# From eSpeak NG's narrow signs to the inventory's broad ones.
ESPEAK = {
    "cs": [("oʊ", "ou"), ("aʊ", "au"), ("tts", "ts")],
    "es": [("jj|^j", "ʝ"), ("ɪ", "j"), ("ʊ", "w"), ("ɛ", "e"), ("ɔ", "o"), ("ː", "")],
    "pt": [
        ("ʊ̃", "w"), ("(?<=ɐ̃)y", "j"), ("lj", "ʎ"), ("eɪ(?=[mnŋ][^aeiouæʊy])", "e"), ("eɪŋ$", "ẽj"),
        ("(?<=[aeiouɛɔ])ɪ", "j"), ("(?<=[aeiouɛɔ])ʊ(?!s?$)|(?<=ˈ[aeoɛ])ʊ", "w"), ("ʊ", "o"),
        ("æ", "a"), ("(?<=[td])[ʃʒ]", ""), ("y(?=[aeo])", "j"), ("y", "e"), ("ə", ""), ("x", "ʁ"),
        ("ej[mnŋ](?![aeiou])", "ẽ"),
        *((f"{a}[mnŋ](?![ˈaeiouɐɛɔj])", b) for a, b in zip("eiou", "ẽĩõũ", strict=True)), ("(?<=ɐ̃)ŋ", ""),
        ("ɐ̃(?=[mnɲ])", "a"),
    ],
}  # fmt: skip

Reference = tuple[dict[str, str], set[str]]


def from_lessons(language: str, trained_on: list[Poem]) -> Reference:
    """Return the dictionary's sounds, and the words that training held out by their hash."""
    words = _lessons.gather(language, trained_on)
    found = {}
    for word, text in words.sounds.items():
        sounds = text.split()
        if language == "it":
            place = next(n for n, letter in enumerate(sounds) if STRESS in letter)
            sounds = list(transcribe(stressed(word, place), language))
        if language == "fr":
            sounds = french_ending(sounds, word)
        fixed = notation.with_fixed_stress(sounds, language)
        ways = dict.fromkeys(english_ways(fixed, word) if language == "en" else [fixed])
        found[word] = notation.write(notation.Reading(way, 1 / number) for number, way in enumerate(ways, 1))
    return found, words.held_out


def from_wiktionary(trained_on: list[Poem], words: set[str]) -> Reference:
    """Return Russian sounds by Wiktionary's stress. Held out are forms in neither the word list nor the poems."""
    wiktionary = _russian.wiktionary()
    met = {
        *_dictionaries._listed("ru"),
        *(word for poem in trained_on for line in poem.lines for word in plain_words(line)),
    }
    met = {word.replace("ё", "е") for word in met}
    sample = {word for word in wiktionary if zlib.crc32(word.encode()) % 200 == 0 and regex.fullmatch("[а-я]+", word)}
    found = {
        word: notation.write(notation.Reading(transcribe(form, "ru")) for form in forms)
        for word in words | sample
        if (forms := _russian.stressed_forms(word, wiktionary, {}))
    }
    return found, {word for word in found if word.replace("ё", "е") not in met}


def from_espeak(language: str, words: set[str]) -> Reference:
    """Return eSpeak NG's sounds. Rules learn no words, so all count as held out."""
    found = {}
    for word, phones in espeak(sorted(filter(str.isalpha, words)), language.replace("pt", "pt-br"), secondary=False):
        ipa = "".join(phones)
        for old, new in ESPEAK[language]:
            ipa = regex.sub(old, new, ipa)
        try:
            found[word] = kinds.parse_sounds(ipa, language)
        except InputError:
            continue
    return found, set(found)


def measure(language: str, pronouncer: Pronouncer) -> None:
    trained_on = _lessons.poems_in(TRAINED_ON[language], language) if TRAINED_ON[language] else []
    poems = _lessons.poems_in(MEASURED_ON[language], language) if MEASURED_ON[language] else []
    poems += trained_on[:: len(trained_on) // MOST_POEMS + 1]
    words = {word for poem in poems for word in kinds.words_to_pronounce(poem)}
    if language == "ru":
        reference, held_out = from_wiktionary(trained_on, words)
    else:
        reference, held_out = from_espeak(language, words) if language in ESPEAK else from_lessons(language, trained_on)
    ours = pronouncer.pronounce(words | held_out, language)
    right: dict[str, list[bool]] = defaultdict(list)
    for word in held_out:
        poem = Poem([Stanza([word])], language=language)
        true, found = (kinds.describe(poem, sounds).lines[0] for sounds in (reference, ours))
        if true:
            right["rhyming sounds"].append(bool(found and found.ending.tail == true.ending.tail))
            right["cadence"].append(bool(found and found.cadence == true.cadence))
    unlabelled = Tagger.load().tag_many(poem for poem in poems if not poem.has_scheme)
    for poem in poems:
        scheme = None if poem.has_scheme else next(unlabelled).scheme
        expected, got = (kinds.describe(poem, sounds, scheme) for sounds in (reference, ours))
        for pair, our_pair in zip(expected.pairs, got.pairs, strict=True):
            keys = {key for n in pair[:2] if (line := expected.lines[n]) for key in line.words}
            if pair.kind:
                right["kind, all pairs"].append(pair.kind == our_pair.kind)
            if pair.kind and keys & held_out:
                right["kind"].append(pair.kind == our_pair.kind)
                if pair.kind is kinds.Kind.IMPERFECT:
                    right["correspondences"].append(pair[3:5] == our_pair[3:5])
    print(
        language,
        *(f"{name} {sum(each) / len(each):.3f} of {len(each)}" for name, each in sorted(right.items())),
        sep="; ",
    )


def time_tag(corpus: Path) -> None:
    for flags in ([], ["--kinds"]):
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "abbacus", "tag", corpus, *flags], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("abbacus tag failed")
        seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
        print(
            "tag",
            *flags,
            f"{seconds:.0f} s, {cpu:.0f} s of CPU, {usage.ru_maxrss / 1000:.0f} MB in its largest process",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help="default: all")
    parser.add_argument(
        "--time", type=Path, metavar="CORPUS", help="only time tag on this file, without and with --kinds"
    )
    args = parser.parse_args()
    if args.time:
        time_tag(args.time)
        return
    pronouncer = Pronouncer.load()
    for language in args.languages or kinds.LANGUAGES:
        measure(language, pronouncer)


if __name__ == "__main__":
    main()
