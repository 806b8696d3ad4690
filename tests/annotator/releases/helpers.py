import csv
import io
import json
import zipfile

from django.core.management import call_command
from django.db import transaction
from django.utils import timezone

from annotator import gold
from annotator.releases import making
from annotator.review import decisions
from annotator.review import records as unit_records
from corpora import jobs, store, texts
from corpora.models import Job, Scope, Unit
from corpora.verse import notation


def set_gold(unit, letters, basis="curator"):
    with transaction.atomic():
        gold.assign([(unit, notation.parse(letters), basis)])


def decide(unit, curator, letters):
    """Confirm a scheme as at the review desk."""
    seen = decisions.version_stamp(unit_records.of_units([unit.pk])[unit.pk])
    decisions.confirm(unit, notation.parse(letters), curator, seen=seen)


def sheet_of(corpus, person):
    return corpus.answer_sheets.create(annotator=person, state="saved", saved_at=timezone.now())


def whole_unit(poem):
    texts.add_whole_units(poem.corpus.poems.filter(pk=poem.pk))
    return Unit.objects.get(poem=poem, scope=Scope.POEM)


def export(corpus, to, *flags):
    call_command("export_gold", "--corpus", corpus.name, "--to", to, *map(str, flags), stdout=(out := io.StringIO()))
    return out.getvalue()


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def pairs(corpus, *flags):
    return [(row["word1"], row["word2"], row["label"]) for row in rows(export(corpus, "pairs", *flags))]


def records(corpus, *flags):
    return [json.loads(line) for line in export(corpus, "jsonl", *flags).splitlines()]


def body(response):
    assert response.status_code == 200
    assert response.streaming
    return b"".join(response.streaming_content)


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def files(release):
    return unzipped(store.get(release.sha256))


def release_of(corpus, **details):
    job = making.start(corpus, making.Details(**details))
    jobs.execute(job.pk, may_retry=False)
    job.refresh_from_db()
    assert job.state == Job.State.DONE, job.error
    return corpus.releases.get(job=job)
