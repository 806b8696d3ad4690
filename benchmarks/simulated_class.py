"""A simulated class annotates each stanza once, with slips. A simulated curator settles the flags and reads samples.

python -m benchmarks.simulated_class [--poems FILE.jsonl] [--seed N] [--runs 100] [--sample 200]

The file's own schemes are the truth, and the curator knows it for the stanzas that she is shown.
"""

import argparse
import json
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean

from benchmarks.common import SHARED, temporary_site
from benchmarks.slips import mistyped
from corpora.verse import Scheme

NOISE = 0.16
STUDENTS = 6


def rhymes(scheme):
    return {(i, j) for i, j in combinations(range(len(scheme)), 2) if scheme.groups[i] == scheme.groups[j]}


def error_rates(schemes, truth):
    """The share of marked rhyme pairs that are wrong, and of true ones that are missed."""
    marked, true = ({(pk, *pair) for pk in schemes for pair in rhymes(side[pk])} for side in (schemes, truth))
    return len(marked - true) / len(marked), len(true - marked) / len(true)


def with_slips(truth, random):
    """Slips in one random stanza after another, until NOISE of the marked rhyme pairs are wrong."""
    typed, wrong, marked = dict(truth), 0, sum(len(rhymes(scheme)) for scheme in truth.values())
    for pk in random.sample(list(truth), len(truth)):
        if wrong >= NOISE * marked:
            break
        if len(truth[pk]) > 1:
            typed[pk] = mistyped(truth[pk], random)
            wrong += len(rhymes(typed[pk]) - rhymes(truth[pk]))
            marked += len(rhymes(typed[pk])) - len(rhymes(truth[pk]))
    return typed


class Simulation:
    def __init__(self, path):
        from annotator import campaigns, importing
        from annotator.models import User
        from corpora.formats import SourceFile
        from corpora.models import Corpus, Unit

        poems = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
        bare = [poem | {"stanzas": [{"lines": stanza["lines"]} for stanza in poem["stanzas"]]} for poem in poems]
        file = SourceFile(path.name, "".join(json.dumps(poem) + "\n" for poem in bare).encode())
        self.corpus = Corpus.objects.create(name="Class")
        importing.import_files(self.corpus, [importing.Item(file)])
        self.units = Unit.objects.filter(poem__corpus=self.corpus).select_related("poem").in_bulk()
        known = {poem["id"]: poem["stanzas"] for poem in poems}
        self.truth = {pk: Scheme(known[unit.poem.key][unit.position]["groups"]) for pk, unit in self.units.items()}
        self.curator = User.objects.create(username="curator", is_curator=True)
        self.students = [User.objects.create(username=f"student{n}") for n in range(STUDENTS)]
        self.campaign = campaigns.create(self.corpus, name="Class", overlap=1)

    def annotate(self, typed):
        from django.db import transaction

        from annotator import annotations
        from annotator.models import Annotation, Revision

        answers = [
            Annotation(
                unit=unit, annotator=self.students[unit.poem_id % STUDENTS], campaign=self.campaign, scheme=typed[pk]
            )
            for pk, unit in self.units.items()
        ]
        with transaction.atomic():
            annotations.save(answers, Revision.Reason.ANSWER)

    def check(self):
        from corpora import jobs

        with jobs.inline():
            job = jobs.enqueue("check", corpus=self.corpus)
        job.refresh_from_db()
        if job.error:
            sys.exit(job.error)

    def settle(self):
        """Work through the queue until a check opens nothing more. Returns what each item took."""
        from annotator.review import queue

        effort = {}
        self.check()
        while queue.open_count(self.corpus):
            while pk := queue.take_next(self.corpus, self.curator):
                effort[pk] = self._decide(pk)
            self.check()
        return effort

    def _decide(self, pk):
        from annotator.review import decisions
        from annotator.review.desk import open_unit

        desk, right = open_unit(self.units[pk]), self.truth[pk]
        draft = desk.first_draft()
        while draft.scheme != right and draft.pair and draft.pair not in draft.verdicts:
            draft = desk.add_verdict(draft, right.label(*draft.pair))
        took = {0: "nothing", 1: "one verdict"}.get(len(draft.verdicts), "several verdicts")
        if draft.scheme != right:
            draft, took = desk.retype(draft, right), "the proposed fix" if desk.proposal == right else "typing"
        decisions.confirm(self.units[pk], draft.scheme, self.curator, seen=desk.stamp, pairs=draft.verdicts)
        return took

    def gold(self):
        from annotator.models import Gold

        return dict(Gold.objects.values_list("unit", "scheme"))

    def estimate(self, size, seed):
        from annotator.review import noise

        sample = noise.draw(self.corpus, self.curator, size=size, seed=seed)
        noise.save_readings(
            sample, {pk: self.truth[pk] for pk in sample.readings.values_list("unit", flat=True)}, self.curator
        )
        return noise.figures(sample)


def report_coverage(name, rates, truth):
    covered = sum(rate["low"] <= truth <= rate["high"] for rate in rates)
    width = fmean(rate["high"] - rate["low"] for rate in rates)
    print(
        f"{name}: truth {truth:.2%}, covered in {covered} of {len(rates)} samples, mean width {100 * width:.1f} points"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--poems", type=Path, default=SHARED / "bench" / "dev-dtr.jsonl")
    parser.add_argument("--seed", type=int, default=0, help="for the slips")
    parser.add_argument("--runs", type=int, default=100, help="noise samples, with the seeds 0, 1, ...")
    parser.add_argument("--sample", type=int, default=200, help="stanzas in each")
    args = parser.parse_args()
    with temporary_site():
        from corpora import jobs

        with jobs.inline():
            run = Simulation(args.poems)
        truth, typed = run.truth, with_slips(run.truth, Random(args.seed))
        run.annotate(typed)
        effort, gold = run.settle(), run.gold()
        before, after, read = error_rates(typed, truth), error_rates(gold, truth), len(effort) / len(truth)
        print(f"{len(truth)} stanzas, {sum(typed[pk] != truth[pk] for pk in truth)} with a slip, {len(gold)} with gold")
        print(f"before review: {before[0]:.2%} of rhyme pairs wrong, {before[1]:.2%} missed")
        print(f"after review: {after[0]:.2%} wrong, {after[1]:.2%} missed (target: each under 1%)")
        print(f"read: {len(effort)} stanzas, {read:.1%} (target: at most 40%)")
        print(
            "an item took:", ", ".join(f"{what} {n}" for what, n in Counter(effort.values()).most_common()), flush=True
        )
        estimates = [run.estimate(args.sample, seed) for seed in range(args.runs)]
        for stage, rates in (("before", before), ("after", after)) if estimates else ():
            for kind, rate in zip(("wrong", "missed"), rates, strict=True):
                report_coverage(f"{kind} {stage}", [figures[stage][kind] for figures in estimates], rate)
    return max(after) >= 0.01 or read > 0.4 or len(gold) < len(truth)


if __name__ == "__main__":
    sys.exit(main())
