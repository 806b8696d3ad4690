"""Import a large corpus, time its pages, and draw a sample from it. Exits with 1 if a target is missed."""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import ROOT, SHARED, temporary_site

MOST_SECONDS, MOST_MEGABYTES, MOST_MILLISECONDS = 120, 500, 200
# How much more a poem of the whole corpus may cost than one of a quarter of it.
MOST_GROWTH = 1.25
# How much more an import with five fields may cost than one without.
MOST_FOR_FIELDS = 1.2
SEARCHES = [
    "", "page=500", "order=year", "order=author", "order=title", "word=und", "word=Schön", "word=herz*", "word=*ung",
    "word=herz+schmerz", "word=nacht&at_end=on", "word=*erz&at_end=on", "author=opitz",
    "first_year=1700&last_year=1750", "scheme=abab", "word=liebe&author=a&first_year=1700&state=no_gold",
]  # fmt: skip
FIELD_SEARCHES = [
    "", "f{genre}=genre+3", "f{born}_from=1600&f{born}_to=1750", "f{note}_has=copy+12", "no_value={genre}",
    "f{genre}=genre+3&f{region}=region+5&f{born}_from=1600&order=year", "f{genre}=genre+3&word=herz*",
    "by=f{genre}", "by=f{born}", "f{genre}=genre+3&by=f{region}",
]  # fmt: skip


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_command(arguments: Sequence[str | Path], home: Path, *, quiet: bool = True) -> Cost:
    """Run a command of Abbacus on the site in `home`. If it is `quiet`, its messages show only when it fails."""
    command, start = [sys.executable, ROOT / "manage.py", *arguments], time.perf_counter()
    with tempfile.TemporaryFile() as messages:
        environment, output = os.environ | {"ABBACUS_HOME": str(home)}, subprocess.DEVNULL if quiet else None
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=messages if quiet else None)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            messages.seek(0)
            sys.exit(f"{messages.read().decode()}The command {arguments[0]} failed.")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def run_import(file: Path, home: Path) -> Cost:
    return run_command(["import_poems", "--corpus", "Large", "--no-suggest", file], home)


def add_fields(line: bytes) -> bytes:
    """Give a poem made-up values: two choices, a year, a number, and a text that no other poem has."""
    poem = json.loads(line)
    own, authors = zlib.crc32(line), zlib.crc32(str(poem.get("author")).encode())
    poem |= {"genre": f"genre {own % 8}", "region": f"region {authors % 12}", "born": 1550 + authors % 350}
    poem |= {"page number": own % 700, "note": f"Compared with copy {own}"}
    return json.dumps(poem, ensure_ascii=False).encode() + b"\n"


def import_every(step: int, file: Path, *, home: Path | None = None, with_fields: bool = False) -> Cost:
    """Import one poem in `step`, into `home` or else a site of its own."""
    with tempfile.TemporaryDirectory() as folder:
        part = Path(folder, "part.jsonl")
        with gzip.open(file) as source, part.open("wb") as target:
            lines = islice(source, 0, None, step)
            target.writelines(map(add_fields, lines) if with_fields else lines)
        return run_import(part, home or Path(folder, "home"))


def print_cost(name: str, cost: Cost) -> None:
    print(f"{name:<26}{cost.seconds:6.1f} s{cost.cpu_seconds:7.1f} s of CPU{cost.megabytes:6.0f} MB")


def measure_import(file: Path, home: Path) -> bool:
    start, quarter, whole = import_every(10**9, file), import_every(4, file), run_import(file, home)
    for name, cost in (("One poem, in a new site", start), ("A quarter, in a new site", quarter), ("All", whole)):
        print_cost(name, cost)
    growth = whole.cpu_seconds / (4 * (quarter.cpu_seconds - start.cpu_seconds))
    print(f"CPU time a poem, all against a quarter: {growth:.2f}")
    return whole.seconds <= MOST_SECONDS and whole.megabytes < MOST_MEGABYTES and growth <= MOST_GROWTH


def measure_import_with_fields(file: Path, home: Path, step: int) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        # A copy of the empty site, so that neither import pays for migrations.
        without = import_every(step, file, home=shutil.copytree(home, Path(folder, "home")))
    with_fields = import_every(step, file, home=home, with_fields=True)
    print_cost("Without fields", without)
    print_cost("With five fields", with_fields)
    factor = with_fields.cpu_seconds / without.cpu_seconds
    print(f"CPU time with fields against without: {factor:.2f}")
    return factor <= MOST_FOR_FIELDS


def field_addresses() -> Iterator[str]:
    """Yield the pages about fields, and the list of poems under each kind of filter."""
    from annotator.metadata import changes, plans
    from corpora.models import Corpus

    corpus = Corpus.objects.get()
    for field in corpus.fields.filter(name__in=["region", "born"]):
        changes.save(plans.change_field(field, name=field.name, kind=field.kind, on_author=True).store())
    start, ids = corpus.get_absolute_url(), dict(corpus.fields.values_list("name", "pk"))
    yield from (start, f"{start}fields/", f"{start}fields/authors/")
    yield from (f"{start}fields/{ids[name]}/" for name in ("genre", "note"))
    yield from (f"{start}poems/?{query.format(**ids)}" for query in FIELD_SEARCHES)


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


def measure_pages(pages: Iterable[str]) -> bool:
    """The median of five requests each. Poems: the median, 99th percentile, longest, and with the longest stanza."""
    from django.test import Client

    from annotator.models import User

    client = Client()
    client.force_login(User.objects.get_or_create(username="benchmark", is_curator=True)[0])
    slowest = 0.0
    for address in pages:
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
    parser.add_argument("--fields", action="store_true", help="measure what five fields on each poem cost")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="with --fields: take one poem in N")
    given = parser.parse_args()
    with temporary_site() as home:
        if given.fields:
            met = {"import": measure_import_with_fields(given.file, home, given.every)}
            met["pages"] = measure_pages(field_addresses())
        else:
            met = {"import": measure_import(given.file, home)}
            met |= {"pages": measure_pages(addresses()), "sample": measure_sample()}
    if missed := [name for name, is_met in met.items() if not is_met]:
        sys.exit(f"Targets missed: {', '.join(missed)}.")


if __name__ == "__main__":
    main()
