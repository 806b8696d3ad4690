"""The part of `tests.classroom` that runs with the site's own database."""

from django.db import transaction
from django.db.models import Count
from django.test import Client

from annotator import campaigns, suggesting
from annotator.importing.uploads import steps
from annotator.importing.uploads.receiving import Part
from annotator.models import Annotation, Membership, Revision, Unchecked, User
from corpora import jobs
from corpora.models import Corpus, Job, Poem, Unit
from scoring.models import Suggestion
from tests.site import wait_for


@transaction.atomic
def enrol(count):
    campaign = campaigns.create(Corpus.objects.get(name="Class"), overlap=2)
    sessions = []
    for number in range(count):
        user, client = User.objects.create_user(f"student-{number}"), Client()
        Membership.objects.create(campaign=campaign, user=user)
        client.force_login(user)
        sessions.append(client.session.session_key)
    return campaign.pk, sessions


def _received(path):
    with open(path, "rb") as file, jobs.inline():  # noqa: PTH123
        return steps.receive(Corpus.objects.create(name="More"), [Part.from_bytes("more", file.read())])


def start_import(path):
    """Leave the import of a file into a new corpus to the workers."""
    steps.save(_received(path))


def start_scoring_and_import(name, path):
    upload = _received(path)
    suggesting.request_suggestions(Corpus.objects.get(name=name))
    steps.save(upload)


def answers():
    given = Annotation.objects.filter(campaign__isnull=False)
    return {
        "tokens": list(Revision.objects.exclude(token="").values_list("token", flat=True)),
        "annotations": given.count(),
        "most_for_a_stanza": max(given.values("unit").annotate(n=Count("pk")).values_list("n", flat=True)),
    }


def results():
    return {
        "jobs": sorted(set(Job.objects.values_list("state", flat=True))),
        "most_attempts": max(Job.objects.values_list("attempts", flat=True)),
        "unchecked": Unchecked.objects.count(),
        "poems": Poem.with_hidden.count(),
        "units": Unit.with_hidden.count(),
        "suggestions": Suggestion.objects.count(),
    }


def results_when_idle():
    open_jobs = Job.objects.filter(state__in=Job.OPEN)

    def results_if_idle():
        if Unchecked.objects.exists() or open_jobs.exists():
            return None
        found = results()
        return not found["unchecked"] and not set(Job.OPEN) & set(found["jobs"]) and found

    return wait_for(results_if_idle, 240, pause=0.5)
