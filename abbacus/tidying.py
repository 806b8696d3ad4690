"""Clear away what weeks of running leave behind. Nothing here is anybody's work."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotator.learning import training
from annotator.models import AccessLink
from annotator.web import sent_forms
from corpora import atomic, jobs, store
from corpora.models import Job, Worker

_DAY = timedelta(days=1)
_KEEP_CHECKPOINTS = timedelta(days=7)
_LEFTOVERS = (
    "broker/messages/*",  # a job that still waits is sent again
    # These come only from earlier releases.
    "broker/control",
    "backups/.abbacus-backup-*",
    f"backups/draft-{'?' * 32}",
    f"files/??/draft-{'?' * 32}",
)


def tidy() -> None:
    # Files come first: they make room on a full disk, where no row can be deleted.
    _remove_files()
    _delete_rows()


def _remove_files() -> None:
    home = settings.ABBACUS_HOME
    for folder in (home, store.backup_folder(), *store.folder().glob("??")):
        atomic.remove_abandoned(folder)
    for pattern in _LEFTOVERS:
        for path in home.glob(pattern):
            _remove_if_older(path, _DAY)
    in_use = {training.work_folder(job) for job in Job.objects.filter(state__in=Job.OPEN).only("pk")}
    for folder in set(home.glob("training/*")) - in_use:
        if folder.name.isdigit():  # a job's number; anything else is the user's own
            _remove_if_older(folder, _KEEP_CHECKPOINTS)


def _remove_if_older(path: Path, age: timedelta) -> None:
    with suppress(OSError):  # gone since it was listed
        if time.time() - path.stat().st_mtime < age.total_seconds():
            return
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def _delete_rows() -> None:
    now = timezone.now()
    jobs.forget_old()
    sent_forms.forget_old()
    Session.objects.filter(expire_date__lt=now).delete()
    AccessLink.objects.filter(expires_at__lt=now).delete()
    AccessAttempt.objects.filter(attempt_time__lt=now - _DAY).delete()
    Worker.objects.filter(seen_at__lt=now - _DAY).delete()
