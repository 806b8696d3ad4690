import os
import time
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.utils import timezone

from abbacus import tidying
from annotator.library import deletion
from annotator.models import AccessLink
from annotator.models.sent_forms import SentForm
from corpora.models import Corpus, Job, Worker

pytestmark = pytest.mark.django_db


def ago(days):
    return timezone.now() - timedelta(days=days)


def job(corpus, kind, days, state="done"):
    ended = None if state in Job.OPEN else ago(days - 0.1)
    return Job.objects.create(corpus=corpus, kind=kind, state=state, created_at=ago(days), finished_at=ended)


def test_old_jobs_go_unless_something_needs_them(carla):
    corpus = Corpus.objects.create(name="Harbour")
    gone = [job(corpus, "suggest", 90), job(corpus, "suggest", 80, "failed"), job(None, "compact", 40)]
    last_round = [job(corpus, "suggest", 60, "failed"), job(corpus, "suggest", 60)]
    of_an_upload, waiting = job(corpus, "import", 90), job(corpus, "import", 90, "queued")
    corpus.uploads.create(job=of_an_upload)
    recent = [job(corpus, "import", 20), job(corpus, "import", 10), job(None, "compact", 2)]
    tidying.tidy()
    assert set(Job.objects.all()) == {*last_round, of_an_upload, waiting, *recent}
    assert not Job.objects.filter(pk__in=[each.pk for each in gone])


def test_a_corpus_deleted_long_ago_still_resumes_its_work():
    corpus = Corpus.objects.create(name="Harbour", deleted_at=ago(90))
    stopped = job(corpus, "suggest", 90, "cancelled")
    tidying.tidy()
    deletion.restore_corpus(corpus)
    assert Job.objects.get(state="queued") == stopped


def test_expired_rows_go_and_current_ones_stay():
    for name, moment in [("old", ago(2)), ("new", ago(-1))]:
        Session.objects.create(session_key=name, expire_date=moment)
        AccessLink.objects.create(token_hash=name, expires_at=moment)
        Worker.objects.create(name=name, seen_at=moment)
        SentForm.objects.create(digest=name)
        SentForm.objects.filter(digest=name).update(sent_at=moment)
        AccessAttempt.objects.create(username=name, failures_since_start=1)
        AccessAttempt.objects.filter(username=name).update(attempt_time=moment)
    tidying.tidy()
    names = {Session: "session_key", AccessLink: "token_hash", Worker: "name", SentForm: "digest"}
    for model, name in (names | {AccessAttempt: "username"}).items():
        assert list(model.objects.values_list(name, flat=True)) == ["new"], model


def test_leftover_files_go_and_the_sites_own_stay(settings):
    home, waiting, key = settings.ABBACUS_HOME, job(None, "fine_tune", 9, "queued"), "0" * 32
    left = ["broker/messages/job-1.default.msg", "broker/control/default.exchange", "training/0/checkpoint"]
    left += [f"backups/.abbacus-draft-{key}/draft", f"files/00/draft-{key}"]
    kept = ["backups/daily-1.zip", f"files/00/{key * 2}", f"training/{waiting.pk}/checkpoint", "restore-notes.txt"]
    # What a user may have put into the data folder.
    kept += ["training/sonnets/one.xml", "training/poems.jsonl", "restore-20260131/database.sqlite3"]
    for name in left + kept:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).touch()
    for path in home.rglob("*"):
        os.utime(path, (0, time.time() - timedelta(days=8).total_seconds()))
    (home / "broker/messages/job-2.default.msg").touch()
    tidying.tidy()
    found = {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()}
    assert found == {*kept, "broker/messages/job-2.default.msg"}
