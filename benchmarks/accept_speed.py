"""Time Accept the rest on a large corpus: its steps in a request, and its jobs.

The sample is read by taking each suggestion as it is, so this says nothing about error rates.
"""

import argparse
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.common import SHARED, temporary_site


@contextmanager
def timed(name: str) -> Iterator[None]:
    """Print the time of what is inside, with the jobs that it asks for."""
    from corpora import jobs

    wall, cpu = time.perf_counter(), time.process_time()
    with jobs.inline():
        yield
    print(f"{time.perf_counter() - wall:6.1f} s {time.process_time() - cpu:6.1f} s of CPU   {name}", flush=True)


def measure(corpus: Any, curator: Any) -> None:
    from django.db import transaction

    from annotator import gold
    from annotator.accepting import candidates, facts, sampling, taking
    from annotator.models import Basis, Gold
    from corpora.models import Scope
    from scoring import versions

    poems = corpus.poems.filter(duplicate_of=None)
    with timed("Counting what each confidence would take"):
        candidates.overview(poems, Scope.STANZA, versions.active_info().version)
    with timed("Drawing the sample"):
        search = sampling.Search(poems)
        acceptance = sampling.draw(corpus, curator, search, scope=Scope.STANZA, threshold=0, size=sampling.USUAL_SIZE)
    with transaction.atomic():
        gold.assign([(each.unit, each.suggested, Basis.CURATOR) for each in sampling.checked(acceptance)])
    with timed("The sample's result, and counting the rest"):
        sampling.figures(acceptance)
        taking.count_rest(acceptance)
    for name, change in [("Accepting", taking.accept), ("Undoing", taking.undo), ("Redoing", taking.redo)]:
        with timed(name):
            change(acceptance, curator)
        print(f"Unread gold: {Gold.objects.unread().count():,} stanzas.")
    with timed("The facts for a data card"):
        facts.acceptances(corpus)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=SHARED / "corpora" / "dlk.jsonl.gz")
    file = parser.parse_args().file
    with temporary_site():
        from django.core.management import call_command

        from annotator.models import User
        from corpora.models import Corpus

        call_command("import_poems", "--corpus", "Large", str(file))
        measure(Corpus.objects.get(), User.objects.create(username="benchmark", is_curator=True))


if __name__ == "__main__":
    main()
