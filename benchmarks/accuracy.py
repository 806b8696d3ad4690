"""The shipped model's accuracy on the test sets: the headline figures of docs/model.md and docs/figures.md.

    ABBACUS_DATA=data python -m benchmarks.accuracy [SET ...]

docs/fetch.md says how to build the folder. Sets that it lacks are named at the end.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from statistics import fmean

from benchmarks.common import SHARED
from benchmarks.slips import mistyped
from corpora.verse import Label, Poem
from scoring.srn import Tagger, metrics
from scoring.srn._pairtable import read_labelled
from scoring.srn.pronouncing import Pronouncer

BENCH = SHARED / "bench"
MAIN_SETS = ("dtr", "antik", "en", "fr")
SHARE_WITH_SLIPS = 0.16

# What was measured, its value, and on how many.
Figures = Iterator[tuple[str, float, int]]


class Measures:
    """Each public method takes a set's name and files, and yields figures."""

    def __init__(self, tagger: Tagger) -> None:
        self.tagger = tagger
        self.confidences: list[tuple[float, bool]] = []

    def schemes(self, name: str, file: str) -> Figures:
        poems = _poems(file)
        suggestions = self._tag(poems)
        stanzas = [
            (suggestion, number, stanza.scheme)
            for poem, suggestion in zip(poems, suggestions, strict=True)
            for number, stanza in enumerate(poem.stanzas)
        ]
        results = [(each.stanzas[n].confidence, each.stanzas[n].scheme == gold) for each, n, gold in stanzas]
        yield "whole scheme right", fmean(right for _, right in results), len(results)
        if name == "es":
            whole = [poem.scheme == suggestion.scheme for poem, suggestion in zip(poems, suggestions, strict=True)]
            yield "whole sonnets right", fmean(whole), len(whole)
        if name in MAIN_SETS:
            self.confidences += results
            yield from _slips_found(stanzas)

    def pairs(self, name: str, file: str) -> Figures:
        (rows,) = read_labelled([BENCH / file], None)[1].values()
        scores = self.tagger.score_pairs(row[:3] for row in rows)
        labels = [(row[3], score.label) for row, score in zip(rows, scores, strict=True)]
        assonances = [found is Label.ASSONANCE for true, found in labels if true is Label.ASSONANCE]
        yield "pair accuracy", metrics.balanced_accuracy(labels, {Label.RHYME}).value, len(labels) - len(assonances)
        if assonances:
            either = metrics.balanced_accuracy(labels, {Label.RHYME, Label.ASSONANCE})
            yield "rhyme or assonance against none", either.value, len(labels)
            yield "assonances labelled so", fmean(assonances), len(assonances)

    def people(self, name: str, *files: str) -> Figures:
        first, second = map(_poems, files)
        suggestions = self._tag(first)
        yield "whole poems, F1 with two people", fmean(_f1(each, suggestions) for each in (first, second)), len(first)
        yield "their F1 with each other", _f1(first, second), len(first)

    def cadences(self, name: str, file: str) -> Figures:
        poems = _poems(file)
        described = Pronouncer.load().describe_many((each.poem, each.scheme) for each in self._tag(poems))
        found = [cadence for kinds in described for cadence in kinds.cadences]
        marked = [cadence for poem in poems for stanza in poem.stanzas for cadence in stanza.extra["cadences"]]
        right = [true == cadence for true, cadence in zip(marked, found, strict=True) if true]
        yield "cadence right", fmean(right), len(right)

    def _tag(self, poems: list[Poem]) -> list:
        """Return the suggestions. The model is not shown the labels."""
        bare = (
            Poem([replace(stanza, scheme=None) for stanza in poem.stanzas], language=poem.language) for poem in poems
        )
        return list(self.tagger.tag_many(bare))


def _poems(file: str) -> list[Poem]:
    (document,), _ = read_labelled([BENCH / file], None)
    return list(document.poems)


def _slips_found(stanzas: list) -> Figures:
    """Plant slips, and find their share in the most suspicious fifth of the stanzas."""
    random = Random(0)
    with_slip = set(random.sample(range(len(stanzas)), round(SHARE_WITH_SLIPS * len(stanzas))))
    suspicions = [
        suggestion.suspicion(mistyped(gold, random) if index in with_slip else gold, stanza=number)
        for index, (suggestion, number, gold) in enumerate(stanzas)
    ]
    ranked = sorted(range(len(stanzas)), key=suspicions.__getitem__, reverse=True)
    if with_slip:
        found = with_slip.intersection(ranked[: len(ranked) // 5])
        yield "planted slips found", len(found) / len(with_slip), len(with_slip)


def _f1(first: list, second: list) -> float:
    """Return F1 over the rhyme links of whole poems."""
    counts = [metrics.link_counts(a.scheme.groups, b.scheme.groups) for a, b in zip(first, second, strict=True)]
    return sum(both for both, _ in counts) / sum(total for _, total in counts)


def _plan() -> Iterator[tuple]:
    """Yield each set's name, a method of Measures and its files."""
    for name in (*MAIN_SETS, "ru", "es", "it", "pt"):
        stem = f"dev-{name}" if name in MAIN_SETS else f"languages/dev-{name}"
        yield name, Measures.schemes, f"{stem}.jsonl"
        yield name, Measures.pairs, f"{stem}.csv"
    yield "hiphop", Measures.pairs, "dev-hiphop.csv"
    yield "sonnets", Measures.schemes, "sonnets.jsonl"
    for code in ("de", "en", "fr", "cs", "ru"):
        yield "people", Measures.people, f"two-annotators/{code}-a.jsonl", f"two-annotators/{code}-b.jsonl"
    for code in ("de", "ru"):
        yield "cadences", Measures.cadences, f"cadences/dev-{code}.jsonl"


def main() -> None:
    names = list(dict.fromkeys(name for name, *_ in _plan()))
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"default: all of {', '.join(names)}")
    chosen = parser.parse_args().sets or names
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"“{unknown[0]}” is not a set; choose from {', '.join(names)}")
    if not BENCH.is_dir():
        sys.exit("No test sets were found. Set ABBACUS_DATA to the folder that “abbacus build_sets” made.")
    measures, absent = Measures(Tagger.load()), []
    print(f"Model {measures.tagger.info.version}")
    for name, measure, *files in _plan():
        if name in chosen and all((BENCH / file).is_file() for file in files):
            for figure, value, count in measure(measures, name, *files):
                print(f"{files[0]:28}{figure:33}{value:.3f}  n = {count:,}", flush=True)
        elif name in chosen:
            absent.append(name)
    if results := measures.confidences:
        gap = metrics.calibration_error(results)
        print(f"{'':28}{'gap of the confidence':33}{gap:.3f}  n = {len(results):,}")
    if absent:
        print(f"Not in this folder: {', '.join(dict.fromkeys(absent))}.")


if __name__ == "__main__":
    main()
