import re

import pytest
from django.urls import reverse

from annotator import importing
from annotator.editing import removals
from annotator.library import samples
from annotator.models.uploads import TextEdit
from corpora import jobs
from corpora.models import Corpus, Job, Removal
from tests.annotator.editing.helpers import answers, golds, poems, shelf
from tests.factories import EBB, MILL, NIGHT, TIDE, WHEEL, corpus_of, jsonl_file, poem, stanzas

pytestmark = pytest.mark.django_db


def send_form(client, page, **more):
    """Post the page's hidden inputs back to it."""
    hidden = dict(re.findall(r'type="hidden" name="(first|first_version|version)" value="(\d+)"', page.text))
    return client.post(page.wsgi_request.get_full_path(), hidden | more, follow=True)


def listed(client, corpus):
    return [str(hit.poem) for hit in client.get(reverse("poems", args=[corpus.pk])).context["hits"]]


def test_a_split_is_shown_first_and_can_be_undone_and_redone(curator, long_poem, alice):
    corpus, before = corpus_of(MILL), (answers(alice), golds())
    job_count = Job.objects.count()
    page = curator.get(reverse("split_poem", args=[long_poem.pk]), {"stanza": stanzas(corpus)[1].pk})
    assert "count as before: 2." in page.text
    assert (len(poems()), TextEdit.objects.count(), Job.objects.count()) == (2, 0, job_count)
    done = send_form(curator, page, title="The Keeper")
    assert "This poem was split off from" in done.text
    assert done.context["neighbours"][:2] == (long_poem, poems()[2])
    assert listed(curator, corpus) == ["The Coast", "The Keeper", "The Mill"]
    assert "changed meanwhile" in send_form(curator, page, title="Twice").text
    edit = reverse("edit_poem", args=[long_poem.pk])
    undone = curator.post(edit, {"action": "undo", "version": 1}, follow=True)
    assert shelf()[0] == [TIDE, NIGHT, WHEEL]
    send_form(curator, undone, action="redo")
    assert listed(curator, corpus) == ["The Coast", "The Keeper", "The Mill"]
    assert (answers(alice), golds()) == before


def test_a_join_names_the_details_that_it_drops_and_old_links_lead_to_the_joined_poem(curator, corpus):
    ebb, mill = poems()
    page = curator.get(reverse("join_poem", args=[mill.pk]))
    assert page.context["lost"] == [("Title", "The Mill")]
    assert len(poems()) == 2
    send_form(curator, page)
    assert shelf() == [[TIDE, NIGHT, WHEEL]]
    assert curator.get(mill.get_absolute_url()).url == ebb.get_absolute_url()
    assert "first poem of its file" in curator.get(reverse("join_poem", args=[ebb.pk]), follow=True).text


def test_a_join_is_refused_if_another_poem_stands_before_by_now(curator):
    corpus = corpus_of(poem(TIDE, id="a"), poem(NIGHT, id="b"), MILL)
    page = curator.get(reverse("join_poem", args=[poems()[2].pk]))
    removals.remove(corpus, poem_ids=[poems()[1].pk])
    assert "changed meanwhile" in send_form(curator, page).text
    assert shelf() == [[TIDE], [WHEEL]]


def test_removing_says_first_what_hangs_on_the_poem_and_links_to_it_lead_to_the_removal(curator, long_poem):
    corpus, unit = long_poem.corpus, stanzas(long_poem.corpus)[0]
    page = curator.get(reverse("remove_poems", args=[corpus.pk]), {"poem": long_poem.pk})
    assert (page.context["work"], len(poems())) == (removals.Work(answers=3, gold=3, own_gold=3), 1)
    removed = send_form(curator, page)
    for link in (unit.get_absolute_url(), reverse("review_unit", args=[corpus.pk, unit.pk])):
        assert curator.get(link).url.startswith(Removal.objects.get().get_absolute_url())
    back = send_form(curator, removed, all="")
    assert poems() == [long_poem]
    assert not curator.get(reverse("poems", args=[corpus.pk]), {"state": "edited"}).context["hits"]
    assert "brought back already" in send_form(curator, removed, all="").text
    send_form(curator, curator.get(re.search(r'href="([^"]+)">Remove them again', back.text)[1]))
    assert poems() == []


def test_a_whole_import_is_removed_and_earlier_ones_stay(curator):
    corpus = corpus_of(poem(NIGHT, id="earlier"))
    importing.import_files(corpus, [importing.Item(jsonl_file(each, name=each["id"])) for each in (EBB, MILL)])
    corpus.sources.filter(name="ebb").update(import_mark=corpus.sources.get(name="mill").import_mark)
    page = curator.get(reverse("remove_poems", args=[corpus.pk]), {"import": corpus.sources.latest("pk").pk})
    removed = send_form(curator, page)
    assert (shelf(), corpus.sources.count()) == ([[NIGHT]], 1)
    (row,) = curator.get(reverse("removed_poems", args=[corpus.pk])).context["rows"]
    assert (row.name, row.poems, row.files) == ("ebb", 2, 2)
    send_form(curator, removed, poem=removed.context["poems"][1].pk)
    assert (shelf(), corpus.sources.count()) == ([[NIGHT], [WHEEL]], 2)


def test_a_new_year_takes_the_place_of_a_rough_date_in_the_byline(curator, long_poem):
    address = reverse("poem_metadata", args=[long_poem.pk])
    assert "c. 1650" in curator.post(address, {"year": "c. 1650"}, follow=True).text
    assert "c. 1650" not in curator.post(address, {"year": "1700"}, follow=True).text


def test_a_sample_is_not_saved_short_of_a_poem_that_was_removed_after_the_draw(corpus):
    ebb, mill = poems()
    samples.save(corpus, [ebb.pk, mill.pk], name="Sample", rules={})
    removals.remove(corpus, poem_ids=[ebb.pk])
    jobs.execute(Job.objects.get(kind="copy_sample").pk, may_retry=False)
    assert "removed or joined since it was drawn" in Job.objects.get(kind="copy_sample").error
    assert not Corpus.objects.get(name="Sample").poems.exists()
