import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from corpora import jobs
from corpora.jobs import registry, running, sweeping
from corpora.models import Job, Worker
from corpora.verse import InputError

pytestmark = pytest.mark.django_db


@pytest.fixture
def job_that(monkeypatch):
    def make(function, **options):
        monkeypatch.setitem(registry.kinds(), "test", registry.Kind(function, "Testing", "default", False))
        return jobs.enqueue("test", **options)

    return make


def after_run(job):
    jobs.execute(job.pk)
    job.refresh_from_db()
    return job


def failing(error):
    def handler(run):
        raise error

    return handler


def abandon(job, attempts=1):
    late = timezone.now() - timedelta(seconds=1)
    Job.objects.filter(pk=job.pk).update(state="running", lease="dead", attempts=attempts, due_at=late)


def test_a_message_that_arrives_twice_runs_the_job_once(job_that):
    calls = []
    job = job_that(lambda run, word: calls.append(word) or {"seen": word}, word="tide")
    after_run(after_run(job))
    assert (calls, job.state, job.result) == (["tide"], "done", {"seen": "tide"})


def test_the_same_job_waits_only_once(job_that):
    assert job_that(print, n=1) == jobs.enqueue("test", n=1) != jobs.enqueue("test", n=2)


def test_a_users_mistake_fails_at_once_with_its_sentence(job_that):
    job = after_run(job_that(failing(InputError("The file is empty."))))
    assert (job.state, job.error) == ("failed", "The file is empty.")


def test_other_errors_are_tried_three_times_and_can_be_retried_by_hand(job_that):
    job = job_that(failing(OSError(errno.ENOSPC, "No space left on device")))
    assert [after_run(job).state for _ in range(3)] == ["queued", "queued", "failed"]
    assert job.error.startswith("The disk is full.")
    jobs.retry(job)
    assert (after_run(job).state, job.attempts) == ("queued", 1)


def test_a_cancelled_job_stops_at_its_next_report(job_that):
    steps = []

    def handler(run):
        jobs.cancel(run.job)
        run.progress(1, 2)
        steps.append("went on")

    assert (after_run(job_that(handler)).state, steps) == ("cancelled", [])


def test_a_run_that_lost_its_lease_cannot_finish_the_job(job_that):
    def handler(run):
        Job.objects.update(lease="another run")
        return {"stale": True}

    job = after_run(job_that(handler))
    assert (job.state, job.result) == ("running", {})


def test_the_sweep_sends_a_dead_workers_job_again(job_that, monkeypatch):
    sent = []
    monkeypatch.setattr(sweeping, "send", lambda job: sent.append(job) or True)
    abandon(job := job_that(lambda run: None))
    jobs.sweep()
    assert (sent, after_run(job).state, job.attempts) == ([job], "done", 2)


def test_a_job_that_keeps_killing_its_worker_is_given_up(job_that):
    abandon(job := job_that(lambda run: None), running.MAX_ATTEMPTS)
    jobs.sweep()
    assert after_run(job).state == "failed"


def test_inline_jobs_and_their_followers_finish_before_the_block_is_left(job_that):
    with jobs.inline():
        job_that(lambda run, n: {"next": n and jobs.enqueue("test", n=n - 1).pk}, n=2)
    assert list(Job.objects.values_list("state", flat=True)) == ["done"] * 3


def test_chunks_share_one_progress_bar(job_that, corpus):
    Job.objects.all().delete()
    first, second = job_that(lambda run, n: None, corpus=corpus, n=1), jobs.enqueue("test", corpus=corpus, n=2)
    after_run(first)
    Job.objects.filter(pk=second.pk).update(state="running", done=1, total=2)
    assert [bar.percent for bar in jobs.summarise(corpus).running] == [75]


def test_the_jobs_page_says_when_no_worker_is_alive(curator, job_that):
    job = job_that(print)
    assert "No worker is alive" in curator.get("/jobs/").text
    Worker.objects.bulk_create([Worker(name="1", queue=queue, seen_at=timezone.now()) for queue in jobs.QUEUES])
    assert "No worker is alive" not in curator.get("/jobs/").text
    curator.post(f"/jobs/{job.pk}/cancel/")
    assert "Try again" in curator.get("/jobs/").text
    curator.post(f"/jobs/{job.pk}/retry/")
    assert Job.objects.get().state == "queued"


def test_a_page_hears_once_of_a_job_that_ended_before_its_first_poll(curator, job_that, corpus):
    Job.objects.all().delete()
    made = timezone.now().timestamp()
    after_run(job_that(lambda run: None, corpus=corpus))
    first = curator.get(f"/corpora/{corpus.pk}/progress/", {"since": made})
    second = curator.get(f"/corpora/{corpus.pk}/progress/", {"since": first.context["since"]})
    assert (first.get("HX-Trigger"), second.get("HX-Trigger")) == ("jobs-done", None)


def test_routine_checks_are_listed_only_until_they_succeed(corpus):
    check = jobs.enqueue("check", corpus=corpus)
    assert check in jobs.noteworthy()
    assert after_run(check) not in jobs.noteworthy()
