from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse

from annotator.library import samples
from annotator.models import Annotation, Gold
from corpora import formats, jobs, sampling
from corpora.models import Corpus, Job, Poem, Source
from tests.factories import annotate, campaign_for, corpus_of, jsonl_file, poem, stanzas

RULES = {"first_year": 1700, "last_year": 1739, "stanzas": 4, "seed": 3}
POEMS = [
    poem([f"{'la ' * n}tide", "side"], schemes=["aa"], id=f"p{n}", author=f"Poet {n % 2}", year=1700 + n)
    for n in range(21)
]


@pytest.fixture
def large(db):
    return corpus_of(*POEMS, licence="CC0", as_gold=True)


def look(client, corpus, **rules):
    return client.get(reverse("sample", args=[corpus.pk]), RULES | rules)


def save(client, corpus, **data):
    page = look(client, corpus)
    return client.post(page.wsgi_request.get_full_path(), {"name": "Few", "mark": page.context["mark"], **data})


def test_the_page_draws_what_the_command_draws_and_explains_a_short_slot(curator, large):
    page = look(curator, large)
    candidates = [sampling.candidate(plain.id, plain) for plain in formats.read(jsonl_file(*POEMS)).poems]
    expected = sampling.draw(candidates, rules=page.context["form"].rules, seed=3)
    assert [Poem.objects.get(pk=pk).key for pk in page.context["sample"].keys] == expected.keys
    assert [(share.poems, width) for share, width in page.context["chart"].rows[0].parts] == [(2, 50), (2, 50)]
    assert "Its usable poems have 1 of the 4 stanzas needed." in page.text


@pytest.mark.parametrize(
    ("rules", "cause"),
    [({"last_year": 1600}, "is before the first"), ({"seed": "x"}, "whole number"), ({"tolerance": "nan"}, "a number")],
)
def test_rules_that_make_no_sense_are_explained(curator, large, rules, cause):
    assert cause in look(curator, large, **rules).text


def test_a_saved_sample_has_copies_with_source_labels_and_their_origin(curator, large, alice):
    campaign = campaign_for(large, alice)
    for unit in stanzas(large):
        annotate(unit, alice, "ab", campaign)
    save(curator, large)
    sample = Corpus.objects.get(name="Few")
    assert "being copied" in curator.get(sample.get_absolute_url()).text
    jobs.execute(Job.objects.get(kind="copy_sample").pk)
    assert [copy.origin_id for copy in sample.poems.order_by("pk")] == look(curator, large).context["sample"].keys
    assert (sample.sample_of, sample.sample_rules["seed"], large.poems.count()) == (large, 3, 21)
    assert [str(label.annotator) for label in Annotation.objects.filter(unit__poem__corpus=sample)] == ["source"] * 5
    assert Gold.objects.filter(unit__poem__corpus=sample).count() == 5
    assert "CC0" in curator.get(sample.get_absolute_url()).text
    assert len(curator.get(reverse("poems", args=[sample.pk]), {"word": "side"}).context["hits"]) == 5


def test_a_sample_other_than_the_one_shown_is_not_saved(curator, large):
    assert "The corpus has changed" in save(curator, large, mark="older").text
    assert Corpus.objects.count() == 1


def test_rules_that_were_changed_but_not_drawn_are_drawn_before_anything_is_saved(curator, large):
    changed = RULES | {"stanzas": 8}
    page = curator.get(save(curator, large, **changed).url)
    assert Corpus.objects.count() == 1
    assert "Not saved yet" in page.text and 'value="Few"' in page.text
    curator.post(page.wsgi_request.get_full_path(), changed | {"name": "Few", "mark": page.context["mark"]})
    jobs.execute(Job.objects.get(kind="copy_sample").pk)
    sample = Corpus.objects.get(name="Few")
    assert (sample.sample_rules["stanzas"], sample.poems.count()) == (8, 9)


def test_a_sample_is_filtered_and_balanced_by_fields(curator, db):
    corpus = corpus_of(*(each | {"genre": "song" if n % 4 else "ode", "page": n} for n, each in enumerate(POEMS)))
    genre, page = (f"f{field.pk}" for field in corpus.fields.all())
    shown = look(curator, corpus, by=genre, periods="no", **{f"{page}_from": 4})
    drawn = [poem.fields for poem in corpus.poems.filter(pk__in=shown.context["sample"].keys)]
    assert sorted(fields["genre"] for fields in drawn) == ["ode"] * 4 + ["song"] * 4
    assert min(fields["page"] for fields in drawn) >= 4
    lists = [curator.get(f"{reverse('poems', args=[corpus.pk])}?{row.query}") for row in shown.context["chart"].rows]
    assert [len(found.context["hits"]) for found in lists] == [5, 12]


def test_a_cancelled_copy_leaves_no_poems(curator, large, monkeypatch):
    monkeypatch.setattr(samples, "_BATCH", 2)
    save(curator, large)
    jobs.execute(Job.objects.get(kind="copy_sample").pk, watch=lambda job, done, total: done and jobs.cancel(job))
    assert Poem.with_hidden.count() == 21


def saved_sample(client, corpus, **data):
    save(client, corpus, **data)
    jobs.execute(Job.objects.filter(kind="copy_sample").last().pk)
    return Corpus.objects.get(name="Few")


@pytest.mark.parametrize("is_older", [False, True])
def test_a_samples_terms_and_its_parents_are_changed_apart(curator, large, is_older):
    sample, theirs = saved_sample(curator, large), large.sources.get()
    if is_older:
        sample.poems.update(source=theirs)
        sample.sources.all().delete()
        migration = import_module("annotator.migrations.0008_campaign_filter_and_sample_sources")
        migration.give_samples_their_own_sources(apps, connection.schema_editor())
    ours = Source.objects.filter(poems__corpus=sample).distinct().get()
    assert (ours.licence, ours.name, ours.sha256) == ("CC0", theirs.name, theirs.sha256)
    curator.post(reverse("source", args=[sample.pk, ours.pk]), {"licence": "CC BY", "label_origin": "A seminar"})
    assert list(large.sources.values_list("licence", "label_origin")) == [("CC0", "")]
    curator.post(reverse("source", args=[large.pk, theirs.pk]), {"licence": "Public domain"})
    assert list(sample.sources.values_list("licence", "label_origin")) == [("CC BY", "A seminar")]
    assert curator.post(reverse("source", args=[sample.pk, theirs.pk])).status_code == 404
