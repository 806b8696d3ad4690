"""Import a large corpus, time its pages, and draw a sample from it. Exits with 1 if a target is missed."""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import ROOT, SHARED, temporary_site

MOST_SECONDS, MOST_MEGABYTES, MOST_MILLISECONDS = 120, 500, 200
# How much more a poem of the whole corpus may cost than one of a quarter of it.
MOST_GROWTH = 1.25
SEARCHES = [
    "", "page=500", "order=year", "order=author", "order=title", "word=und", "word=Schön", "word=herz*", "word=*ung",
    "word=herz+schmerz", "word=nacht&at_end=on", "word=*erz&at_end=on", "author=opitz",
    "first_year=1700&last_year=1750", "scheme=abab", "word=liebe&author=a&first_year=1700&state=no_gold",
]  # fmt: skip


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_import(file: Path, home: Path) -> Cost:
    command = [sys.executable, str(ROOT / "manage.py"), "import_poems", "--corpus", "Large", "--no-suggest", str(file)]
    start = time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | {"ABBACUS_HOME": str(home)}, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The import failed.")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def import_every(step: int, file: Path) -> Cost:
    """Import one poem in `step`, into a site of its own."""
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, "part.jsonl")
        with gzip.open(file) as source, part.open("wb") as target:
            target.writelines(islice(source, 0, None, step))
        return run_import(part, Path(folder, "home"))


def measure_import(file: Path, home: Path) -> bool:
    start, quarter, whole = import_every(10**9, file), import_every(4, file), run_import(file, home)
    for name, cost in (("One poem, in a new site", start), ("A quarter, in a new site", quarter), ("All", whole)):
        print(f"{name:<26}{cost.seconds:6.1f} s{cost.cpu_seconds:7.1f} s of CPU{cost.megabytes:6.0f} MB")
    growth = whole.cpu_seconds / (4 * (quarter.cpu_seconds - start.cpu_seconds))
    print(f"CPU time a poem, all against a quarter: {growth:.2f}")
    return whole.seconds <= MOST_SECONDS and whole.megabytes < MOST_MEGABYTES and growth <= MOST_GROWTH


def addresses() -> Iterator[str]:
    from annotator.library.poem_search import STATES
    from corpora.models import Corpus

    corpus = Corpus.objects.get()
    yield from ("/", corpus.get_absolute_url())
    yield from (f"{corpus.get_absolute_url()}poems/?{query}" for query in [*SEARCHES, *(f"state={s}" for s in STATES)])
    longest_stanza = corpus.poems.latest("longest_stanza")
    by_length = corpus.poems.order_by("line_count")
    yield from (by_length[(by_length.count() - 1) * share // 100].get_absolute_url() for share in (50, 99, 100))
    yield longest_stanza.get_absolute_url()


def measure_pages() -> bool:
    """The median of five requests each. Poems: the median, 99th percentile, longest, and with the longest stanza."""
    from django.test import Client

    from annotator.models import User

    client = Client()
    client.force_login(User.objects.get_or_create(username="benchmark", is_curator=True)[0])
    slowest = 0.0
    for address in addresses():
        times = []
        for _ in range(5):
            start = time.perf_counter(), time.process_time()
            assert client.get(address).status_code == 200, address
            times.append((1000 * (time.perf_counter() - start[0]), 1000 * (time.process_time() - start[1])))
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        slowest = max(slowest, wall)
        print(f"{wall:6.0f} ms{cpu:6.0f} ms of CPU  {address}")
    return slowest <= MOST_MILLISECONDS


def measure_sample() -> bool:
    from annotator.library import samples
    from corpora.models import Corpus
    from corpora.sampling import Rules

    start = time.perf_counter()
    sample = samples.draw(Corpus.objects.get(), samples.Recipe(Rules(), seed=0))
    filled = len(sample.slots) - len(sample.unfilled)
    print(f"Sample: {filled} of {len(sample.slots)} slots filled, in {time.perf_counter() - start:.2f} s")
    return not sample.unfilled


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", nargs="?", type=Path, default=SHARED / "corpora" / "dlk.jsonl.gz", help="JSONL, gzipped"
    )
    file = parser.parse_args().file
    with temporary_site() as home:
        met = {"import": measure_import(file, home), "pages": measure_pages(), "sample": measure_sample()}
    if missed := [name for name, is_met in met.items() if not is_met]:
        sys.exit(f"Targets missed: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
