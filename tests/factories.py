"""Small poems, written for these tests, and ways to put them in the database."""

import json

from django.db import transaction

from annotator import annotations, importing
from annotator.models import Annotation, Campaign, Membership, Revision, User
from corpora import jobs
from corpora.formats import SourceFile
from corpora.models import Corpus, Job, Scope, Unit
from corpora.verse import notation

PASSWORD = "quiet-harbour-42"

TIDE = [
    "The harbour empties with the tide,",
    "a gull walks out alone,",
    "and every boat lies on its side",
    "among the weed and stone.",
]
NIGHT = [
    "The keeper climbs to trim the light",
    "and winds it for another night,",
    "while far below him, cold and deep,",
    "the herring turn and do not sleep.",
]
WHEEL = [
    "The miller's wheel is standing still,",
    "the stream has found another way,",
    "and nothing moves the livelong day",
    "but shadows walking down the hill.",
]


def poem(*stanzas, schemes=(), **metadata):
    """A JSONL poem. `schemes` gives letters, or None, for the first stanzas."""
    items = [{"lines": lines} for lines in stanzas]
    for item, letters in zip(items, schemes, strict=False):
        item.update(notation.parse(letters).to_json() if letters else {})
    return {"language": "en", **metadata, "stanzas": items}


EBB = poem(TIDE, NIGHT, id="ebb", title="Ebb", year=2026)
MILL = poem(WHEEL, id="mill", title="The Mill", year=2026)


def jsonl_file(*poems, name="poems.jsonl"):
    return SourceFile(name, "".join(json.dumps(poem) + "\n" for poem in poems).encode())


def person(username, **fields):
    return User.objects.create_user(username, password=PASSWORD, name=username.title(), **fields)


def corpus_of(*poems, name="Harbour", **item):
    corpus = Corpus.objects.get_or_create(name=name)[0]
    (report,) = importing.import_files(corpus, [importing.Item(jsonl_file(*poems), **item)])
    assert not report.error, report.error
    return corpus


def stanzas(corpus):
    return list(Unit.objects.filter(poem__corpus=corpus, scope=Scope.STANZA).order_by("poem", "position"))


def annotate(unit, user, letters, campaign=None, **fields):
    """Store an answer directly, without seats."""
    key = {"unit": unit, "annotator": user, "campaign": campaign}
    annotation = Annotation.objects.filter(**key).first() or Annotation(**key)
    for name, value in {"scheme": notation.parse(letters), "state": "submitted", **fields}.items():
        setattr(annotation, name, value)
    with transaction.atomic():
        annotations.save([annotation], Revision.Reason.ANSWER, by=user)
    return annotation


def run_jobs():
    """Do here what the sweep and the workers would, with the shipped model, until nothing waits."""
    jobs.sweep()
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        jobs.execute(job.pk, may_retry=False)
        job.refresh_from_db()
        assert job.state != Job.State.FAILED, job.error
        jobs.sweep()


def campaign_for(corpus, *students, **rules):
    """A campaign with members but without tasks; `annotator.campaigns` makes complete ones."""
    campaign = Campaign.objects.create(corpus=corpus, **{"name": "Seminar", **rules})
    Membership.objects.bulk_create([Membership(campaign=campaign, user=student) for student in students])
    return campaign
