"""Measure the naming of forms, through the shipped model's suggestions as `abbacus tag --kinds` prints them.

    python -m benchmarks.forms [--dlk]

It names four sets whose form is known, counts false names on poems that have no form, and times very long poems.
With `--dlk` it also counts the forms in DLK and times their naming. Exits 1 on a miss.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.common import SHARED
from corpora.verse import Scheme, end_word
from corpora.verse.forms import Rhymes, name_form

Record = dict[str, Any]

# Each set with its form, and the share that must get it.
KNOWN = {
    "bench/languages/dev-es.jsonl": ("petrarchan_sonnet", 0.97),
    "bench/languages/dev-pt.jsonl": ("ottava_rima", 0.97),
    "bench/languages/dev-it.jsonl": ("ottava_rima", 0.97),
    "books/shakespeare.txt": ("shakespearean_sonnet", 145 / 154),
}
LABELLED = ("dev-antik", "dev-dtr", "dev-en", "dev-fr", "train-dtr", "train-en")
BALLAD_STANZAS = {Scheme("abab"), Scheme("abcb")}


def tagged(path: Path, *flags: str) -> Iterator[Record]:
    with tempfile.TemporaryFile() as output:
        command = [sys.executable, "-m", "abbacus", "tag", str(path), "--to", "jsonl", *flags]
        subprocess.run(command, stdout=output, stderr=subprocess.DEVNULL, check=True)
        output.seek(0)
        yield from map(json.loads, output)


def lines_of(poem: Record) -> list[str]:
    return [line for stanza in poem["stanzas"] for line in stanza["lines"]]


def with_lines(poem: Record, stanzas: Iterable[list[str]], trial: str) -> Record:
    return {"language": poem["language"], "trial": trial, "stanzas": [{"lines": lines} for lines in stanzas]}


def variants(name: str, poems: list[Record]) -> Iterator[Record]:
    """Yield each poem without its stanza breaks, and two poems of its shape that have no rhymes."""
    chance, all_lines = random.Random(0), [line for poem in poems for line in lines_of(poem)]
    for poem in poems:
        stanzas = [stanza["lines"] for stanza in poem["stanzas"]]
        yield with_lines(poem, [lines_of(poem)], f"{name}, in one block")
        yield with_lines(poem, (chance.sample(all_lines, len(lines)) for lines in stanzas), "Lines drawn at random")
        shortened = ([line.rsplit(maxsplit=1)[0] for line in lines] for lines in stanzas)
        yield with_lines(poem, shortened, "Each line without its last word")


def formless() -> Iterator[Record]:
    """Yield the poems of eight lines or more that people's labels show to be all but unrhymed, or in ballad stanzas."""
    for name in LABELLED:
        for poem in map(json.loads, (SHARED / f"bench/{name}.jsonl").read_text(encoding="utf-8").splitlines()):
            sizes = [size for stanza in poem["stanzas"] for size in Counter(stanza["groups"]).values()]
            stanzas = [stanza["lines"] for stanza in poem["stanzas"]]
            if sum(sizes) < 8:
                continue
            if sum(size for size in sizes if size > 1) < sum(sizes) / 5:
                yield with_lines(poem, stanzas, "Unrhymed by people's labels")
            elif all(Scheme(stanza["groups"]) in BALLAD_STANZAS for stanza in poem["stanzas"]):
                yield with_lines(poem, stanzas, "In abab or abcb by people's labels")


def report(title: str, forms: Iterable[tuple[str | None, bool]]) -> Counter[str | None]:
    """Print how many poems got each form, with the irregular ones in brackets."""
    found = Counter(forms)
    totals = Counter(form for form, _ in found.elements())
    parts = (f"{form} {number} ({found[form, True]})" for form, number in totals.most_common())
    print(f"{title}, {totals.total()} poems: {', '.join(parts)}")
    return totals


def suggested(poems: Iterable[Record]) -> Iterator[tuple[str | None, bool]]:
    return ((poem["suggestion"]["form"], poem["suggestion"].get("form_irregular", False)) for poem in poems)


def time_long_poems() -> None:
    """Time poems in one block: in ottava rima, on one rhyme, and without rhyme."""
    for lines in (10_000, 100_000):
        start = time.process_time()
        for groups in ([(n // 8, "abababcc"[n % 8]) for n in range(lines)], [0] * lines, range(lines)):
            name_form(Rhymes(groups, [lines]))
        print(f"A poem of {lines:,} lines: {(time.process_time() - start) / 3:.2f} s of CPU")


def measure_dlk() -> None:
    forms, seconds = [], 0.0
    for poem in tagged(SHARED / "corpora/dlk.jsonl.gz"):
        words = [end_word(line) for line in lines_of(poem)]
        lengths = [len(stanza["lines"]) for stanza in poem["stanzas"]]
        start = time.process_time()
        found = name_form(Rhymes(poem["suggestion"]["poem_groups"], lengths, words))
        seconds += time.process_time() - start
        forms.append((found.form, found.irregular) if found else (None, False))
    report(f"DLK, named in {seconds:.1f} s of CPU", forms)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dlk", action="store_true")
    options, missed, trials = parser.parse_args(), False, list(formless())
    for name, (form, share) in KNOWN.items():
        poems = list(tagged(SHARED / name, "--kinds"))
        missed |= report(name, suggested(poems))[form] < share * len(poems)
        trials += variants(name, poems)
    by_trial = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "trials.jsonl")
        path.write_text("".join(json.dumps(poem) + "\n" for poem in trials), encoding="utf-8")
        for poem in tagged(path, "--kinds"):
            by_trial[poem["trial"]].append(poem)
    for trial, poems in by_trial.items():
        report(trial, suggested(poems))
    time_long_poems()
    if options.dlk:
        measure_dlk()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
