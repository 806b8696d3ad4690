"""Time all agreement figures for a simulated class: python benchmarks/agreement_figures.py"""

import random
import time
from collections.abc import Iterator

from annotator.agreement import Answer, compare
from corpora.verse import Scheme, notation

PEOPLE, POEMS, STANZAS = 30, 2000, 4
COMMON = [notation.parse(text) for text in ("abab", "aabb", "abba", "abcb", "aabccb", "ababcc", "ababcdcd", "aaA")]


def _scheme(rng: random.Random, lines: int) -> Scheme:
    return Scheme(rng.choices(range(lines // 2 + 1), k=lines))


def _slip(rng: random.Random, scheme: Scheme) -> Scheme:
    groups = list(scheme.groups)
    groups[rng.randrange(len(groups))] = rng.randrange(len(groups))
    return Scheme(groups)


def _answers(partners: int, calibration: int) -> Iterator[Answer]:
    """A tenth of the stanzas are irregular, five have 1,500 lines, and 15% of the answers have a slip."""
    rng = random.Random(0)
    for poem in range(POEMS):
        first = rng.randrange(PEOPLE)
        people = range(PEOPLE) if poem < calibration else (first, (first + rng.randint(1, partners)) % PEOPLE)
        for unit in range(STANZAS):
            truth = rng.choice(COMMON) if rng.random() < 0.9 else _scheme(rng, rng.randint(2, 24))
            if poem % 400 == 399 and not unit:
                truth = _scheme(rng, 1500)
            for person in people:
                yield Answer(person, poem, unit, _slip(rng, truth) if rng.random() < 0.15 else truth)


def main() -> None:
    classes = {"six partners each": (3, 0), "all with all": (29, 0), "six partners, 60 calibration stanzas": (3, 15)}
    for name, shape in classes.items():
        answers = list(_answers(*shape))
        for pair_intervals in (True, False):
            times = []
            for _ in range(3):
                wall, cpu = time.perf_counter(), time.process_time()
                compare(answers, pair_intervals=pair_intervals)
                times.append((time.process_time() - cpu, time.perf_counter() - wall))
            cpu, wall = min(times)
            print(f"{name}, {len(answers):,} answers, {pair_intervals=}: {cpu:.2f} s of CPU, {wall:.2f} s in all")


if __name__ == "__main__":
    main()
