"""Download 16,000 annotations, and the gold of their 8,000 stanzas, through the site's views. The target is 2 s."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from typing import Any

from benchmarks.common import SHARED, temporary_site

STANZAS = 8000
DOWNLOADS = {
    "answers, CSV": "answers/",
    "answers, a file each": "answers/?to=zip",
    "pairs": "download/?to=pairs",
    "pairs, types 1:1 shuffled split": "download/?repeats=types&ratio=1:1&negatives=shuffled&split=all",
    "TEI": "download/?to=tei",
    "JSONL": "download/?to=jsonl",
    ".pgold": "download/?to=pgold",
    "GraphML": "download/?to=graphml",
    "PoePy": "download/?to=poepy",
}


def _poems() -> Iterator[str]:
    """Labelled German poems, over again under new ids if there are too few."""
    import json
    from itertools import cycle

    left = STANZAS
    for number, line in enumerate(cycle((SHARED / "bench/train-dtr.jsonl").read_text().splitlines())):
        poem = json.loads(line)
        stanzas = poem["stanzas"][:left]
        stanzas[0]["lines"][0] = f"{number} {stanzas[0]['lines'][0]}"
        yield json.dumps(poem | {"id": str(number), "stanzas": stanzas}) + "\n"
        if not (left := left - len(stanzas)):
            return


def labelled_corpus() -> Any:
    from annotator import importing
    from corpora.formats import SourceFile
    from corpora.models import Corpus

    corpus, file = Corpus.objects.create(name="Speed"), SourceFile("poems.jsonl", "".join(_poems()).encode())
    for name, as_gold in (("first", False), ("second", True)):
        importing.import_files(corpus, [importing.Item(file, annotator=name, as_gold=as_gold)], suggest=False)
    return corpus


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    with temporary_site():
        from django.test import Client

        from annotator.models import Annotation, Gold, User
        from annotator.releases import making
        from corpora import jobs

        corpus, client = labelled_corpus(), Client()
        client.force_login(User.objects.create_user("curator", is_curator=True))
        print(f"{Annotation.objects.count():,} annotations, {Gold.objects.count():,} stanzas with gold; best of 3")
        print(f"{'':32} {'wall s':>7} {'CPU s':>7} {'MB':>6} {'peak MiB':>9}")
        for name, path in DOWNLOADS.items():

            def download(path: str = path) -> int:
                response: Any = client.get(f"/corpora/{corpus.pk}/gold/{path}")
                return sum(map(len, response.streaming_content))

            wall, cpu = (min(times) for times in zip(*(_timed(download) for _ in range(3)), strict=True))
            tracemalloc.start()
            size, peak = download(), tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(f"{name:32} {wall:7.2f} {cpu:7.2f} {size / 1e6:6.1f} {peak / 2**20:9.1f}")

        def release() -> None:
            with jobs.inline():
                making.start(corpus, making.Details())

        wall, cpu = _timed(release)
        print(f"{'making a release (once)':32} {wall:7.2f} {cpu:7.2f} {corpus.releases.get().size / 1e6:6.1f}")


if __name__ == "__main__":
    main()
