"""Time Explore on a large corpus: the first count, every page and download, and from an edit to current figures.

Exits with 1 if a page, an SVG or a CSV takes more than a second, or an edit more than three. PDF and XLSX files are
only timed. Each poem gets made-up fields. For the pages from gold, every suggestion is made gold. With
`--gold-poems`, only the first poems get gold, and those pages are passed over.
"""

import argparse
import resource
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.common import SHARED, temporary_site
from tests.site import Site, wait_for

MOST_MILLISECONDS, MOST_SECONDS_TO_CURRENT = 1000, 3
LAST = "page=999999"
FILTER = "f{genre}=genre+3&f{born}_from=1600"
CHARTS = ["?", "?by=author", "?years=10", "schemes/?", f"schemes/?{LAST}", "unrhymed/?", "unrhymed/?by=author"]
CHARTS += ["purity/?", "purity/?by=author", "?by=f{genre}", "purity/?by=f{born}", f"?{FILTER}&by=f{{born}}"]
CHARTS += ["kinds/?", "kinds/?by=author", "kinds/?what=vowels", f"kinds/?{FILTER}&by=f{{born}}"]
CHARTS += ["sounds/word/?word={word}&language=de"]
DOWNLOADED = ["?by=author", "schemes/?", "compare/?count=poem_schemes&by=author"]
# What Compare is asked for each thing that it can count, after the inputs that some of them need.
INPUTS = "first_line=1&last_line=4&word={word}"
QUESTIONS = ["", "by=author", "by=none", f"{FILTER}&by=f{{genre}}&group1=genre+3&form=any_sonnet"]
LISTS = ["stanzas/?", "stanzas/?scheme=abab", "stanzas/?but=abab&but=aa", "stanzas/?kind=broken_line"]
LISTS += ["pairs/?", "pairs/?band=from_99", "pairs/?band=below_50", "pairs/?first_year=1700", "dictionary/?"]
LISTS += ["dictionary/?word=*en", f"pairs/?{FILTER}", "stanzas/?by=f{genre}&value=genre+3"]
EDITS = 5


def clocked(work: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU time in milliseconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def database_megabytes(home: Path) -> float:
    return sum(path.stat().st_size for path in home.glob("abbacus.sqlite3*")) / 1e6


@contextmanager
def running_jobs(name: str, home: Path) -> Iterator[None]:
    """Time the jobs that the requests inside ask for."""
    from corpora import jobs

    with jobs.inline() as turns:
        yield
        wall, cpu, size = time.perf_counter(), time.process_time(), database_megabytes(home)
    print(f"{time.perf_counter() - wall:6.1f} s {time.process_time() - cpu:6.1f} s of CPU   {name}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(
        f"{len(turns)} turns; the database grew by {database_megabytes(home) - size:.0f} MB; peak memory {peak:.0f} MB"
    )


def with_downloads(addresses: list[str], formats: tuple[str, ...] = ("svg", "pdf", "csv", "xlsx")) -> list[str]:
    return [*addresses, *(f"{address}&to={to}" for address in addresses for to in formats)]


def comparisons() -> list[str]:
    from annotator.explore.compare.subjects import SUBJECTS

    asked = [f"?count={subject}&{INPUTS}" for subject in SUBJECTS]
    pages = [f"compare/{each}&{question}" for each in asked for question in QUESTIONS]
    return [*pages, *(f"compare/verses/{each}&{LAST}" for each in asked)]


def corpus_addresses(corpus: Any, source: str) -> list[str]:
    from django.utils.http import urlencode

    from annotator.counts import measures, reading, words

    with reading.opened(corpus, source) as figures:
        word = words.WordsLike(figures.counting, "")[0:1][0].folded
        author = statistics.mode(filter(None, corpus.poems.values_list("author", flat=True)))
        longest = max(figures.tally(measures.SCHEME).totals(), key=len)
    charts = [*CHARTS, f"?{urlencode({'author': author})}"]
    downloaded = with_downloads([*DOWNLOADED, f"dictionary/?word={word}"])
    lists = [*LISTS, f"pairs/?word={word}", f"dictionary/?word={word}", f"dictionary/?word={word}&{FILTER}"]
    ends = [*charts, *downloaded, *comparisons(), *lists, *(f"{each}&{LAST}" for each in lists)]
    ends.append(f"stanzas/?{urlencode({'scheme': longest})}")
    fields = dict(corpus.fields.values_list("name", "pk"), word=word)
    return [f"{corpus.get_absolute_url()}explore/{end.format(**fields)}&source={source}" for end in dict.fromkeys(ends)]


def fetch(client: Any, address: str) -> None:
    response = client.get(address)
    body = response.getvalue()
    assert response.status_code == 200, address
    assert not any(sign in body for sign in (b'class="empty"', b"Out of date")), address


def measure(client: Any, addresses: list[str], requests: int) -> float:
    """Print the median of the requests to each address, and return the slowest request that has a target."""
    from corpora import jobs

    slowest = 0.0
    for address in addresses:
        if "/sounds/" in address:
            # It first has the words pronounced that no count has needed.
            with jobs.inline():
                client.get(address)
        walls, cpus = zip(*(clocked(partial(fetch, client, address)) for _ in range(requests)), strict=True)
        if not any(f"to={to}" in address for to in ("pdf", "xlsx")):
            slowest = max(slowest, *walls)
        print(
            f"{statistics.median(walls):6.0f} ms{statistics.median(cpus):6.0f} ms of CPU  {address[:100]}", flush=True
        )
    return slowest


def first_count(client: Any, corpus: Any, source: str, home: Path) -> None:
    with running_jobs(f"The first count from {source}", home):
        client.get(f"{corpus.get_absolute_url()}explore/?source={source}")


def measure_longest_poem(client: Any, corpus: Any, home: Path, requests: int) -> float:
    poem = corpus.poems.latest("line_count")
    heat_map = f"{poem.get_absolute_url()}scores/?"
    with running_jobs(f"Scoring the longest poem, of {poem.line_count:,} lines", home):
        client.get(heat_map)
    return measure(
        client,
        [poem.get_absolute_url(), *with_downloads([heat_map, f"{heat_map}part=999999"], ("svg", "csv"))],
        requests,
    )


def measure_edits(client: Any, corpus: Any, home: Path) -> tuple[float, float]:
    """With the real workers, time changes of text and of gold until all countings are current.

    Return the seconds of the slowest, and the milliseconds of the slowest first view after one.
    """
    from django.db import transaction

    from annotator import gold
    from annotator.counts import freshness
    from annotator.editing import changes, edits
    from annotator.models import Basis
    from annotator.models.counts import Counting
    from corpora.models import Job
    from corpora.verse import Scheme

    def correct(unit: Any) -> None:
        edits.edit(
            unit.poem, changes.Change("correct", unit.line_ids[0], "ein anderer Vers"), version=unit.poem.version
        )

    def set_gold(unit: Any) -> None:
        with transaction.atomic():
            gold.assign([(unit, Scheme([0] * len(unit.lines)), Basis.CURATOR)])

    def seconds(change: Callable[[Any], None], poem: Any, countings: Any) -> float:
        wait_for(lambda: not Job.objects.filter(state__in=Job.OPEN).exists())
        unit, start = poem.units.first(), time.time()
        change(unit)
        wait_for(lambda: all(each.counted_at.timestamp() > start for each in countings.all()), pause=0.05)
        taken = time.time() - start
        assert all(map(freshness.is_current, countings.all()))
        views.append(clocked(partial(fetch, client, page))[0])
        return taken

    poems, started = iter(corpus.poems.order_by("?")[: 2 * EDITS + 2]), time.time()
    page, views = f"{corpus.get_absolute_url()}explore/?source=suggestions", list[float]()
    site = Site(home, ABBACUS_PRELOAD="1").start()
    try:
        wait_for(lambda: all(each.counted_at.timestamp() > started for each in Counting.objects.all()))
        slowest = seconds(correct, next(poems), Counting.objects)
        print(f"{slowest:6.1f} s   The first edit after the start")
        for change, countings in ((correct, Counting.objects), (set_gold, Counting.objects.filter(source="gold"))):
            times = [seconds(change, next(poems), countings) for _ in range(EDITS)]
            print(f"{statistics.median(times):6.1f} s, at most {max(times):.1f} s   {change.__name__}", flush=True)
            slowest = max(slowest, *times)
        print(f"{statistics.median(views):6.0f} ms, at most {max(views):.0f} ms   The first view of current figures")
        correct(next(poems).units.first())
        views.append(clocked(partial(client.get, page))[0])
        print(f"{views[-1]:6.0f} ms   A view while the change is being counted")
    finally:
        site.stop()
    return slowest, max(views)


def add_fields(corpus: Any) -> None:
    """Give each poem a made-up genre, and its author a made-up year of birth."""
    from more_itertools import chunked

    from annotator.metadata import settling
    from corpora import field_index

    for poems in chunked(list(corpus.poems.only("corpus", "author", "fields")), 500):
        for poem in poems:
            poem.fields = {"genre": f"genre {poem.pk % 8}", "born": 1550 + zlib.crc32(poem.author.encode()) % 350}
        field_index.save(poems, "fields", names=["genre", "born"])
    settling.settle(corpus)


def make_gold(corpus: Any, most_poems: int | None) -> None:
    from django.db import transaction

    from annotator import gold
    from annotator.models import Basis
    from corpora import texts
    from scoring import suggestions

    first = corpus.poems.order_by("pk").values("pk")[:most_poems]
    for batch in texts.batches(corpus.poems.filter(pk__in=first)):
        units = [unit for text in batch for unit in text.units]
        found = suggestions.current(unit.pk for unit in units)
        with transaction.atomic():
            gold.assign([(unit, found[unit.pk].scheme, Basis.IMPORTED) for unit in units])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=SHARED / "corpora" / "dlk.jsonl.gz")
    parser.add_argument("--database", type=Path, help="a SQLite database with only that corpus, to copy and not import")
    parser.add_argument("--requests", type=int, default=3, help="to each address")
    parser.add_argument("--gold-poems", type=int, metavar="N", help="how many poems get gold; all by default")
    options = parser.parse_args()
    with temporary_site(options.database) as home:
        from django.core.management import call_command
        from django.test import Client

        from annotator.models import User
        from corpora.models import Corpus

        if not options.database:
            call_command("import_poems", "--corpus", "Large", str(options.file))
        corpus, client = Corpus.objects.get(), Client()
        client.force_login(User.objects.create(username="benchmark", is_curator=True))
        add_fields(corpus)
        print(f"The database has {database_megabytes(home):.0f} MB.")
        first_count(client, corpus, "suggestions", home)
        slowest = measure(client, corpus_addresses(corpus, "suggestions"), options.requests)
        slowest = max(slowest, measure_longest_poem(client, corpus, home, options.requests))
        make_gold(corpus, options.gold_poems)
        first_count(client, corpus, "gold", home)
        if not options.gold_poems:
            slowest = max(slowest, measure(client, corpus_addresses(corpus, "gold"), options.requests))
        to_current, first_view = measure_edits(client, corpus, home)
        slowest = max(slowest, first_view)
    print(f"The slowest single request took {slowest:.0f} ms, and the slowest change {to_current:.1f} s.")
    if slowest > MOST_MILLISECONDS or to_current > MOST_SECONDS_TO_CURRENT:
        sys.exit("A target is missed.")


if __name__ == "__main__":
    main()
