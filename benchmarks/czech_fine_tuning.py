"""Teach the shipped model Czech from half of 50 poems, and count its wrong schemes on the other half.

It takes the site's own path: import, release, fine-tuning job. The poems are otherwise for measuring only,
and the model that this makes is thrown away.
"""

import argparse
import time
from typing import Any

from benchmarks.common import SHARED, temporary_site


def experiment(name: str) -> dict[str, Any]:
    from django.core.management import call_command

    from annotator.learning import training
    from annotator.models.releases import FineTuning
    from annotator.releases import making
    from corpora import jobs
    from corpora.models import Corpus

    call_command(
        "import_poems", SHARED / "bench/two-annotators" / f"{name}.jsonl", corpus=name, gold=True, no_suggest=True
    )
    corpus = Corpus.objects.get(name=name)
    with jobs.inline():
        making.start(corpus, making.Details())
    with jobs.inline():
        job = training.start(corpus.releases.get(), held_percent=50, trust_imported=True)
    job.refresh_from_db()
    if job.error:
        raise SystemExit(job.error)
    return dict(FineTuning.objects.get(job=job).report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", default=["cs-a", "cs-b"], help="files of bench/two-annotators, by stem")
    names = parser.parse_args().labels
    with temporary_site():
        for name in names:
            started = time.process_time()
            report = experiment(name)
            (found,) = report["comparison"]
            old, new, gain = found["old"], found["new"], found["gain"]
            print(f"Model {report['base']} learnt from {report['poems']} poems ({report['stanzas']} stanzas)", end="")
            print(f" in {time.process_time() - started:.0f} s of CPU time")
            print(f"Held out: {found['poems']} poems, {found['stanzas']} stanzas")
            print(f"Wrong schemes: {old['wrong']} before, {new['wrong']} after", end="")
            print(f" ({1 - new['wrong'] / max(1, old['wrong']):.0%} removed; the target is 50%)")
            print(f"Exact schemes: {old['value']:.3f} before, {new['value']:.3f} after", end="")
            print(f" (gain {gain['low']:+.3f} to {gain['high']:+.3f})\n")


if __name__ == "__main__":
    main()
