"""Teach the shipped model's first network Czech from half of 50 poems, and count its wrong schemes on the rest.

It takes the site's own path: import, release, fine-tuning job. Halving 0 is the one that the site makes; since a half
holds few wrong schemes, further random halvings are summed with it. The poems are otherwise for measuring only, and
the models that this makes are thrown away.
"""

import argparse
import time
from pathlib import Path
from typing import Any

from benchmarks.common import SHARED, temporary_site


def _release(labels: str) -> Any:
    from django.core.management import call_command

    from annotator.releases import making
    from corpora import jobs
    from corpora.models import Corpus

    path = SHARED / "bench/two-annotators" / f"{labels}.jsonl"
    call_command("import_poems", path, corpus=labels, gold=True, no_suggest=True)
    corpus = Corpus.objects.get(name=labels)
    with jobs.inline():
        making.start(corpus, making.Details())
    return corpus.releases.get()


def _use_first_network(home: Path) -> None:
    from scoring import versions
    from scoring.srn._model import Model

    Model.load(versions.path_of(None))[0].only_first().save(home / "first")
    versions.activate(versions.add(home / "first", "German, English and French"))


def _fine_tuned(release: Any, seed: int) -> dict[str, Any]:
    from annotator.learning import planning, training
    from corpora import jobs

    with jobs.inline():
        job = training.start(release, planning.HoldOutOptions(held_percent=50, trust_imported=True, seed=seed))
    job.refresh_from_db()
    if job.error:
        raise SystemExit(job.error)
    return dict(release.fine_tunings.get(job=job).report)


def _row(name: object, stanzas: int, before: int, after: int) -> str:
    wrong = f"wrong {before} -> {after} of {stanzas} stanzas ({1 - after / max(1, before):.0%} removed)"
    return f"{name}: {wrong}, exact {1 - before / stanzas:.3f} -> {1 - after / stanzas:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", default="cs-a", help="a file of bench/two-annotators (default: cs-a)")
    parser.add_argument("--halvings", type=int, default=6, help="default: 6")
    options, rows = parser.parse_args(), []
    with temporary_site() as home:
        _use_first_network(home)
        release = _release(options.labels)
        for seed in range(options.halvings):
            started, report = time.process_time(), _fine_tuned(release, seed)
            (found,) = report["comparison"]
            rows.append((found["stanzas"], found["old"]["wrong"], found["new"]["wrong"]))
            learnt = f"learnt from {report['stanzas']} stanzas in {time.process_time() - started:.0f} s of CPU time"
            print(f"{_row(f'Halving {seed}', *rows[-1])}; model {report['base']} {learnt}", flush=True)
    print(_row("Together", *map(sum, zip(*rows, strict=True))) + "; the target is 50% removed")


if __name__ == "__main__":
    main()
