"""Measure each step from import to release on DTR and on ten copies of it. Exits with 1 if a target is missed."""

import argparse
import json
import re
import shutil
import statistics
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase

from benchmarks.common import SHARED
from benchmarks.import_scale import Cost, run_command

MOST_MEGABYTES = 500
# How much more a poem may cost in the copies than in DTR: twelve times the CPU for ten times the poems.
MOST_GROWTH = 1.2
# How many times as long as `tag` an import with suggestions and flags may take.
MOST_AGAINST_TAG = 2.5
_UP_TO_FIRST_LINE = re.compile(rb"<lg\b.*?<l\b[^>]*(?<!/)>", re.DOTALL)


def write_copies(files: list[Path], copies: int, folder: Path) -> None:
    """Write the TEI files several times over. In each further copy, every stanza opens with a word of that copy's own.

    So no poem repeats another, while every pair of end words does: the hardest case for finding a pair's other uses.
    """
    folder.mkdir()
    for file in files:
        data = file.read_bytes()
        for number, letter in enumerate(ascii_lowercase[:copies]):
            opening = f"Ab{letter}er ".encode() if number else b""
            (folder / f"{letter}-{file.name}").write_bytes(_UP_TO_FIRST_LINE.sub(rb"\g<0>" + opening, data))


def write_two_annotators(release: Path, first: Path, second: Path) -> None:
    """Write the release's gold, and a copy by someone who hears no rhyme in the first stanza of every third poem."""
    with zipfile.ZipFile(release) as archive, archive.open("gold.jsonl") as gold, first.open("wb") as file:
        shutil.copyfileobj(gold, file)
    with first.open("rb") as lines, second.open("w") as file:
        for number, poem in enumerate(map(json.loads, lines)):
            if number % 3 == 0:
                verses = poem["stanzas"][0]["lines"]
                poem["stanzas"][0] = {"lines": verses, "groups": list(range(len(verses)))}
            print(json.dumps(poem), file=file)


def suggest() -> None:
    from annotator import suggesting
    from corpora import jobs
    from corpora.models import Corpus

    with jobs.inline():
        suggesting.request_suggestions(Corpus.objects.get())


def check() -> None:
    from corpora import jobs
    from corpora.models import Corpus

    with jobs.inline():
        jobs.enqueue("check", corpus=Corpus.objects.get())


def describe() -> None:
    """Print what the steps have made, and fail if a job did."""
    from annotator.models.review import Item
    from corpora.models import Job, Poem, Unit

    assert not Job.objects.filter(state=Job.State.FAILED).exists()
    poems, repeated = Poem.objects.count(), Poem.objects.exclude(duplicate_of=None).count()
    flagged = Item.objects.filter(open=True).count()
    print(f"{poems:,} poems ({repeated:,} repeated), {Unit.objects.count():,} units ({flagged:,} flagged)")


def call(function: str, home: Path, *, quiet: bool = True) -> Cost:
    """Run one of this module's functions in a process of its own, as a command."""
    code = f"from benchmarks.ten_times import {function}; {function}()"
    return run_command(["shell", "--no-imports", "-v0", "-c", code], home, quiet=quiet)


def steps(files: list[Path], copies: int, empty_site: Path) -> Iterator[tuple[str, Cost]]:
    """Yield each step's cost on a new site."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home = shutil.copytree(empty_site, folder / "home")
        poems, release, first, second = (folder / name for name in ("poems", "release.zip", "a.jsonl", "b.jsonl"))
        write_copies(files, copies, poems)
        yield "Import", run_command(["import_poems", "--corpus", "DTR", "--gold", "--no-suggest", poems], home)
        yield "Suggestions", call("suggest", home)
        yield "Check", call("check", home)
        yield "Release", run_command(["release", "--corpus", "DTR", "--out", release], home)
        write_two_annotators(release, first, second)
        yield "Agreement", run_command(["agreement", first, second], home)
        call("describe", home, quiet=False)


def measure_growth(corpus: Path, copies: int, empty_site: Path) -> bool:
    """Compare the copies with the corpus, also without the cost of starting, for which the smallest file stands."""
    files = sorted(corpus.glob("*.xml"))
    smallest = min(files, key=lambda file: file.stat().st_size)
    start, once = dict(steps([smallest], 1, empty_site)), dict(steps(files, 1, empty_site))
    print(f"{'':<12}{'Once':>17}{f'{copies} copies':>17}{'Ratio':>7}{'Without starting':>18}")
    is_met = True
    for name, cost in steps(files, copies, empty_site):
        idle, small, large = start[name].cpu_seconds, once[name].cpu_seconds, cost.cpu_seconds
        costs = "".join(f"{each.cpu_seconds:8.1f} s{each.megabytes:4.0f} MB" for each in (once[name], cost))
        print(f"{name:<12}{costs}{large / small:7.1f}{(large - idle) / (small - idle):18.1f}", flush=True)
        is_met &= large / small <= MOST_GROWTH * copies and cost.megabytes < MOST_MEGABYTES
    return is_met


def measure_against_tag(corpus: Path, empty_site: Path, runs: int) -> bool:
    """Compare a whole import, which also suggests and checks, with `tag`. Each figure is the median of the runs."""
    importing = ["import_poems", "--corpus", "DTR"]
    commands = {"tag": ["tag"], "import_poems": importing, "import_poems --gold": [*importing, "--gold"]}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as folder:
                home = shutil.copytree(empty_site, Path(folder, "home"))
                times[name].append(run_command([*command, corpus], home).cpu_seconds)
    medians = {name: statistics.median(found) for name, found in times.items()}
    for name, seconds in medians.items():
        print(f"{name:<20}{seconds:6.1f} s of CPU{seconds / medians['tag']:6.2f} times tag", flush=True)
    return max(medians.values()) <= MOST_AGAINST_TAG * medians["tag"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, default=SHARED / "corpora" / "dtr", help="a folder of TEI")
    parser.add_argument("--copies", type=int, default=10, choices=range(2, 27), metavar="N", help="default 10")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="of the comparison with tag (default 3)")
    parser.add_argument("--only", choices=["tag", "growth"], help="one of the two measurements")
    given = parser.parse_args()
    met = {}
    with tempfile.TemporaryDirectory() as folder:
        # Every run starts from a copy of this site, so that none pays for migrations.
        run_command(["migrate"], empty_site := Path(folder))
        if given.only != "growth":
            met["tag"] = measure_against_tag(given.corpus, empty_site, given.runs)
        if given.only != "tag":
            met["growth"] = measure_growth(given.corpus, given.copies, empty_site)
    if missed := [name for name, is_met in met.items() if not is_met]:
        sys.exit(f"Targets missed: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
