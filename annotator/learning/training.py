"""Fine-tunes the model in use on a release."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from annotator.learning import comparison, planning
from annotator.learning.planning import HoldOutOptions
from annotator.models import User
from annotator.models.releases import FineTuning, Release
from annotator.releases import archive
from corpora import jobs
from corpora.models import Job
from corpora.verse import InputError
from scoring import versions
from scoring.models import ModelVersion

JOB = "fine_tune"


def start(release: Release, options: HoldOutOptions | None = None, *, name: str = "", by: User | None = None) -> Job:
    """Fine-tune the model in use. The new one gets `name`, or the release's. A second click starts no second job."""
    base = versions.active()
    versions.info_of(base)
    archive.checked_path(release)
    if not any(release.card["languages"]):
        raise InputError(_("No poem in this release has a language. Set the poems' language, then make a new release."))
    arguments = {"release": release.pk, "base": base and base.pk, **asdict(options or HoldOutOptions())}
    arguments |= {"name": name} if name else {}
    running = Job.objects.filter(kind=JOB, state=Job.State.RUNNING)
    same = next((job for job in running if job.arguments == arguments), None)
    return same or jobs.enqueue(JOB, corpus=release.corpus, by=by, **arguments)


def fine_tune(
    run: jobs.Run, release: Release, base: ModelVersion | None, options: HoldOutOptions, name: str = ""
) -> FineTuning:
    train = partial(_train, run, release, base, options)
    return make_model(run, train, name or release.card["title"], release)


def work_folder(job: Job) -> Path:
    return Path(settings.ABBACUS_HOME) / "training" / str(job.pk)


def make_model(
    run: jobs.Run, train: Callable[[Path], dict[str, Any]], name: str, release: Release | None = None
) -> FineTuning:
    """Keep the model that `train` writes to the path that it is given, with the report that it returns."""
    if done := FineTuning.objects.filter(job=run.job).first():
        return done
    # The folder outlives a killed worker, whose successor resumes from the checkpoint in it.
    folder = work_folder(run.job)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        report = train(folder / "model.safetensors")
        with transaction.atomic():
            run.confirm()
            model = versions.add(folder / "model.safetensors", name)
            return FineTuning.objects.create(
                model=model, release=release, job=run.job, base_version=report["base"], report=report
            )
    finally:
        successors = Job.objects.filter(pk=run.job.pk, state__in=Job.OPEN).exclude(lease=run.job.lease)
        if not successors.exists():
            shutil.rmtree(folder, ignore_errors=True)


def _train(
    run: jobs.Run, release: Release, base: ModelVersion | None, options: HoldOutOptions, out: Path
) -> dict[str, Any]:
    from scoring.srn import Tagger, training  # torch must not load in the web process

    old = versions.tagger_of(base)
    learnt, tested, obstacle = planning.divide(release, old.info, options)
    training.fine_tune(versions.path_of(base), learnt, out, progress=run.progress)
    return {
        "base": old.info.version,
        "base_name": base.name if base else None,
        "languages": sorted({poem.language or "" for poem in learnt}),
        "poems": len(learnt),
        "stanzas": sum(bool(stanza.scheme) for poem in learnt for stanza in poem.stanzas),
        **asdict(options),
        "comparison": comparison.compare(old, Tagger.load(out), tested, options.trusted),
        "obstacle": obstacle,
    }
