"""Time every Explore page and download on a large corpus. Exits with 1 if one takes more than a second.

For the pages from gold, every suggestion is made gold: the most that a corpus can have.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.common import SHARED, temporary_site

MOST_MILLISECONDS = 1000
LAST = "page=999999"
CHARTS = ["?", "?by=author", "?years=10", "schemes/?", f"schemes/?{LAST}", "unrhymed/?", "unrhymed/?by=author"]
CHARTS += ["purity/?", "purity/?by=author"]
LISTS = ["stanzas/?", "stanzas/?scheme=abab", "stanzas/?but=abab&but=aa", "stanzas/?kind=broken_line"]
LISTS += ["pairs/?", "pairs/?band=from_99", "pairs/?band=below_50", "pairs/?first_year=1700", "dictionary/?"]
LISTS += ["dictionary/?word=*en"]


def clocked(work: Callable[[], object]) -> tuple[float, float]:
    """Wall and CPU time in milliseconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


@contextmanager
def running_jobs(name: str) -> Iterator[None]:
    """Time the jobs that the requests inside ask for."""
    from corpora import jobs

    with jobs.inline():
        yield
        wall, cpu = time.perf_counter(), time.process_time()
    print(f"{time.perf_counter() - wall:6.1f} s {time.process_time() - cpu:6.1f} s of CPU   {name}", flush=True)


def with_downloads(addresses: list[str]) -> list[str]:
    return [address + to for address in addresses for to in ("", "&to=svg", "&to=csv")]


def corpus_addresses(corpus: Any, source: str) -> list[str]:
    from django.utils.http import urlencode

    from annotator.explore import index

    with index.open_index(corpus, source) as found:
        (word,) = found.rows("SELECT folded FROM word ORDER BY pairs DESC LIMIT 1")[0]
        (author,) = found.rows("SELECT author FROM shelf GROUP BY 1 ORDER BY sum(poems) DESC LIMIT 1")[0]
        (longest,) = found.rows("SELECT letters FROM scheme ORDER BY length(letters) DESC LIMIT 1")[0]
    charts = [*CHARTS, f"?{urlencode({'author': author})}", f"dictionary/?word={word}"]
    lists = [*LISTS, f"pairs/?word={word}", f"dictionary/?word={word}"]
    ends = [*with_downloads(charts), *lists, *(f"{each}&{LAST}" for each in lists)]
    ends.append(f"stanzas/?{urlencode({'scheme': longest})}")
    return [f"{corpus.get_absolute_url()}explore/{end}&source={source}" for end in dict.fromkeys(ends)]


def fetch(client: Any, address: str) -> None:
    response = client.get(address)
    body = response.getvalue()
    assert response.status_code == 200, address
    assert not any(sign in body for sign in (b'class="empty"', b"Out of date")), address


def measure(client: Any, addresses: list[str]) -> float:
    """Print the median of three requests each, and return the slowest request of all."""
    slowest = 0.0
    for address in addresses:
        walls, cpus = zip(*(clocked(partial(fetch, client, address)) for _ in range(3)), strict=True)
        slowest = max(slowest, *walls)
        print(
            f"{statistics.median(walls):6.0f} ms{statistics.median(cpus):6.0f} ms of CPU  {address[:100]}", flush=True
        )
    return slowest


def measure_source(client: Any, corpus: Any, source: str) -> float:
    from annotator.explore import files

    with running_jobs(f"Counting from {source}"):
        client.get(f"{corpus.get_absolute_url()}explore/?source={source}")
    print(f"Its index has {files.index_path(corpus.pk, source).stat().st_size / 1e6:.0f} MB.")
    return measure(client, corpus_addresses(corpus, source))


def measure_longest_poem(client: Any, corpus: Any) -> float:
    poem = corpus.poems.latest("line_count")
    heat_map = f"{poem.get_absolute_url()}scores/?"
    with running_jobs(f"Scoring the longest poem, of {poem.line_count:,} lines"):
        client.get(heat_map)
    return measure(client, [poem.get_absolute_url(), *with_downloads([heat_map, f"{heat_map}part=999999"])])


def make_all_gold(corpus: Any) -> None:
    from django.db import transaction

    from annotator import gold
    from annotator.models import Basis
    from corpora import texts
    from scoring import suggestions

    for batch in texts.batches(corpus.poems.all()):
        units = [unit for text in batch for unit in text.units]
        found = suggestions.current(unit.pk for unit in units)
        with transaction.atomic():
            gold.assign([(unit, found[unit.pk].scheme, Basis.IMPORTED) for unit in units])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=SHARED / "corpora" / "dlk.jsonl.gz")
    file = parser.parse_args().file
    with temporary_site():
        from django.core.management import call_command
        from django.test import Client

        from annotator.models import User
        from corpora.models import Corpus

        call_command("import_poems", "--corpus", "Large", str(file))
        corpus, client = Corpus.objects.get(), Client()
        client.force_login(User.objects.create(username="benchmark", is_curator=True))
        slowest = max(measure_source(client, corpus, "suggestions"), measure_longest_poem(client, corpus))
        make_all_gold(corpus)
        slowest = max(slowest, measure_source(client, corpus, "gold"))
    print(f"The slowest single request took {slowest:.0f} ms.")
    if slowest > MOST_MILLISECONDS:
        sys.exit("The target is missed.")


if __name__ == "__main__":
    main()
