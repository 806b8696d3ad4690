"""A list page needs as many queries on a larger site as on a small one."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.accounts import credentials
from annotator.campaigns import members
from annotator.importing.uploads import steps
from annotator.importing.uploads.receiving import Part
from annotator.metadata import changes, plans
from annotator.models.releases import FineTuning
from annotator.review import noise
from corpora import store
from corpora.models import Corpus
from corpora.verse import notation
from scoring.models import ModelVersion
from scoring.srn.modelfile import SHIPPED_MODEL
from tests import factories
from tests.annotator.campaigns.helpers import class_of, member, numbered_poems, work
from tests.annotator.releases.helpers import release_of
from tests.annotator.review.helpers import settle

pytestmark = pytest.mark.django_db

CURATOR_PAGES = """
    /
    /people/
    /tokens/
    /jobs/
    /models/
    /corpora/deleted/
    /corpora/{corpus}/
    /corpora/{corpus}/poems/
    /corpora/{corpus}/poems/?word=tide
    /corpora/{corpus}/poems/?by=f{field}&f{field}_has=school
    /corpora/{corpus}/sample/?by=f{field}&periods=no
    /corpora/{corpus}/poems/?form=none
    /corpora/{corpus}/forms/
    /corpora/{corpus}/fields/
    /corpora/{corpus}/fields/{field}/
    /corpora/{corpus}/fields/authors/
    /corpora/{corpus}/fields/authors/one/?name=Poet+0
    /corpora/{corpus}/fields/changes/
    /corpora/{corpus}/fields/changes/{change}/
    /corpora/{corpus}/uploads/{preview}/
    /corpora/{corpus}/uploads/{report}/
    /corpora/{corpus}/campaigns/
    /corpora/{corpus}/review/
    /corpora/{corpus}/review/decisions/
    /corpora/{corpus}/noise/
    /corpora/{corpus}/gold/
    /corpora/{corpus}/co-author/
    /corpora/{corpus}/explore/
    /corpora/{corpus}/explore/?by=f{field}&f{field}_has=school
    /corpora/{corpus}/explore/schemes/
    /corpora/{corpus}/explore/compare/?by=author&count=forms
    /corpora/{corpus}/explore/compare/verses/?count=forms
    /corpora/{corpus}/explore/unrhymed/
    /corpora/{corpus}/explore/kinds/
    /corpora/{corpus}/explore/compare/verses/?count=kinds
    /corpora/{corpus}/explore/sounds/
    /corpora/{corpus}/explore/purity/
    /corpora/{corpus}/explore/dictionary/
    /corpora/{corpus}/explore/dictionary/?word=tide
    /corpora/{corpus}/explore/stanzas/?scheme=abab
    /corpora/{corpus}/explore/pairs/?word=tide
    /campaigns/{campaign}/
    /campaigns/{campaign}/?by=f{field}
    /campaigns/{campaign}/agreement/?by=f{field}
    /campaigns/{campaign}/progress.csv
    /campaigns/{campaign}/answers/
    /campaigns/{campaign}/members/{student}/
    /campaigns/{campaign}/agreement/
    /campaigns/{campaign}/agreement/pair/?first={student}&second={other_student}
    /api/v1/jobs
    /api/v1/corpora
    /api/v1/corpora/{corpus}/poems
    /api/v1/corpora/{corpus}/annotations
    /api/v1/corpora/{corpus}/flags
    /api/v1/corpora/{corpus}/releases
    /api/v1/corpora/{corpus}/uploads/{preview}
    /api/v1/campaigns
    /api/v1/campaigns/{campaign}/annotations
"""
STUDENT_PAGES = """
    /
    /work/{campaign}/answers/
    /api/v1/campaigns
    /api/v1/campaigns/{campaign}/annotations
"""


def add_corpus(size, curator):
    """Add a corpus with `size` or more of everything. Return its first student, and the ids for the URLs."""
    name = f"Harbour {size}"
    for number in range(size):
        poems = numbered_poems(2, start=2 * number, schemes=["abab", "aabb"])
        corpus = factories.corpus_of(*[poem | {"author": f"Poet {number}", "year": 1900} for poem in poems], name=name)
        Corpus.objects.create(name=f"{name}, empty {number}")
        Corpus.objects.create(name=f"{name}, deleted {number}", deleted_at=timezone.now())
        credentials.issue_token(curator, f"{name}, token {number}")

    changes.save(plans.add_field(corpus, name="school", kind="choice", on_author=True).store(by=curator))
    for number in range(size):
        change = plans.change_author(corpus, f"Poet {number}", {"field:school": f"School {number}"}).store(by=curator)
        changes.save(change)

    students = [factories.person(f"student-{size}-{number}") for number in range(size)]
    campaigns = [class_of(corpus, *students, name=f"Seminar {n}", overlap=size, blind_percent=100) for n in range(size)]
    work(campaigns[0], students[0], lambda unit: "abba", comment="Is this right?")
    for student in students[1:]:
        work(campaigns[0], student)
    for unit in factories.stanzas(corpus)[1 : 2 * size : 2]:
        members.send_back(member(campaigns[0], students[0]), unit.pk, "Again", by=curator)

    for unit in factories.stanzas(corpus)[: 2 * size : 2]:
        settle(unit, "abab", curator)
    for seed in range(size):
        sample = noise.draw(corpus, curator, seed=seed)
        noise.save_readings(sample, {unit.pk: notation.parse("aaaa") for unit in factories.stanzas(corpus)}, curator)
        add_model(release_of(corpus))

    for student in students:
        corpus.answer_sheets.create(name="back.xlsx", kind="sheet", annotator=student)

    preview, report = add_upload(corpus, size, start=100), add_upload(corpus, size, start=200)
    steps.save(report, by=curator)
    factories.run_jobs()
    ids = {"corpus": corpus.pk, "campaign": campaigns[0].pk, "preview": preview.pk, "report": report.pk}
    ids |= {"field": corpus.fields.get().pk, "change": change.pk}
    return students[0], ids | {"student": students[0].pk, "other_student": students[1].pk}


def add_model(release):
    """List the shipped model's file once more, as if it had been fine-tuned on the release."""
    sha256 = store.put(SHIPPED_MODEL.read_bytes())
    model = ModelVersion.objects.create(version=f"copy-{release.pk}", sha256=sha256, name="Copy")
    FineTuning.objects.create(model=model, release=release, base_version="base", report={"comparison": []})


def add_upload(corpus, size, start):
    files = [factories.jsonl_file(poem) for poem in numbered_poems(size, start=start)]
    upload = steps.receive(corpus, [Part.from_bytes(f"{n}.jsonl", file.data) for n, file in enumerate(files)])
    factories.run_jobs()
    upload.refresh_from_db()
    return upload


def count_queries(user, pages, ids):
    client = Client(headers={"Authorization": f"Bearer {credentials.issue_token(user, 'test')}"})
    client.force_login(user)
    urls = {page: page.format(**ids) for page in pages.split()}
    # A first visit starts the jobs that a page waits for, such as Explore's counting.
    for url in urls.values():
        client.get(url)
    factories.run_jobs()
    counts = {}
    for page, url in urls.items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200, url
        counts[user.is_curator, page] = len(queries)
    return counts


def test_no_list_page_needs_more_queries_for_more_data(carla):
    counts = []
    for size in (2, 4):
        student, ids = add_corpus(size, carla)
        counts.append(count_queries(carla, CURATOR_PAGES, ids) | count_queries(student, STUDENT_PAGES, ids))
    small, larger = counts
    assert {page: (small[page], larger[page]) for page in small if small[page] != larger[page]} == {}
