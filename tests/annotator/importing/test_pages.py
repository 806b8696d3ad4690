import gzip
import hashlib
import io
import json
import os
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.importing.uploads import staging
from annotator.models import Annotation, Gold
from annotator.models.uploads import Upload
from corpora import jobs, store
from corpora.formats import limits
from corpora.models import Corpus, Job, Poem, Source
from tests.corpora.test_fetch import server, small_dtr  # noqa: F401
from tests.factories import EBB, MILL, NIGHT, TIDE, WHEEL, jsonl_file, poem, stanzas
from tests.systems import posix_only

LABELLED = jsonl_file(poem(TIDE, NIGHT, schemes=["abab", "aabb"], id="ebb", title="Ebb")).data
GERMAN = "Die Möwe fliegt über das Meer,\nund der Hafen ist öde und leer.\n"


@pytest.fixture
def empty(db):
    return Corpus.objects.create(name="Empty")


def work():
    """What the worker would do, short of running the model."""
    for job in Job.objects.filter(state="queued").exclude(kind="suggest").order_by("pk"):
        jobs.execute(job.pk, may_retry=False)


def send(client, corpus, files=None, field="files", **data):
    data[field] = [SimpleUploadedFile(name, content) for name, content in (files or {}).items()]
    response = client.post(reverse("upload", args=[corpus.pk]), data)
    assert response.status_code == 302, response.text
    return Upload.objects.latest("pk")


def save(client, upload, **data):
    client.post(upload.get_absolute_url(), data)
    work()
    return client.get(upload.get_absolute_url())


def act(client, upload, action):
    return client.post(reverse("change_upload", args=[upload.corpus_id, upload.pk]), {"action": action}, follow=True)


def correct(client, upload, **data):
    return client.post(upload.files.first().get_absolute_url(), {"repair": "on", **data}, follow=True)


def test_the_preview_counts_schemes_as_the_report_does_and_names_an_unknown_language(curator, empty):
    whole = poem(TIDE, schemes=["abab"], poem_groups=[0, 1, 0, 1], language="hu")
    upload = send(curator, empty, {"poems.jsonl": jsonl_file(whole).data})
    work()
    page = curator.get(upload.get_absolute_url())
    assert "The model does not know the language “hu”" in page.text
    assert page.context["totals"]["schemes"] == 2
    assert "stanzas: 1, schemes: 2" in save(curator, upload).text


def test_a_pasted_poem_is_previewed_at_once_and_saved_with_one_click(curator, empty):
    upload = send(curator, empty, text="Ebb\r\n\r\n" + "\r\n".join(TIDE))
    assert "a gull walks out" in curator.get(upload.get_absolute_url()).text
    assert not Poem.with_hidden.exists()
    assert "Poems added: 1, stanzas: 1" in save(curator, upload).text
    assert (Poem.objects.get().title, Poem.objects.get().language) == ("Ebb", "en")
    assert Job.objects.filter(kind="suggest").exists()
    assert not staging.folder(upload).exists()


def test_licence_origin_annotator_and_gold_are_taken(curator, empty):
    said = {"licence": "CC0", "label_origin": "model-labelled", "annotator": "first", "as_gold": "on"}
    save(curator, send(curator, empty, {"a.jsonl": LABELLED}), **said)
    source = Source.objects.get()
    assert (source.licence, source.label_origin, Gold.objects.count()) == ("CC0", "model-labelled", 2)
    assert {str(label.annotator) for label in Annotation.objects.all()} == {"first"}
    download = curator.get(reverse("download_source", args=[empty.pk, source.pk]))
    assert (download.getvalue(), download["Content-Disposition"]) == (LABELLED, 'attachment; filename="a.jsonl"')


def test_each_file_can_be_another_annotators_copy(curator, empty):
    other = jsonl_file(poem(TIDE, NIGHT, schemes=["abcb"], id="ebb")).data
    upload = send(curator, empty, {"a.jsonl": LABELLED, "b.jsonl": other})
    correct(curator, upload, annotator="first")
    save(curator, upload, annotator="second")
    assert sorted(str(label.annotator) for label in Annotation.objects.all()) == ["first", "first", "second"]
    assert Poem.objects.count() == 1


def test_a_bad_file_is_named_with_line_and_cause_and_the_others_load(curator, empty):
    upload = send(curator, empty, {"good.jsonl": LABELLED, "bad.xml": b"<TEI>\n<lg>\n<l>a</lg>", "none.txt": b""})
    for page in (curator.get(upload.get_absolute_url()), save(curator, upload)):
        assert "bad.xml, line 3: " in page.text
        assert "none.txt: The file is empty." in page.text
    assert Poem.objects.count() == 1


def test_a_fault_in_a_reader_costs_only_that_file(curator, empty, monkeypatch):
    monkeypatch.setattr("corpora.formats.text.read", lambda file, options: [][0])
    upload = send(curator, empty, {"a.txt": GERMAN.encode(), "good.jsonl": LABELLED})
    assert "a.txt: The reader failed on this file" in save(curator, upload).text
    assert Poem.objects.count() == 1


def test_archives_are_read_by_the_worker(curator, empty):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("poems/a.jsonl", LABELLED)
    upload = send(curator, empty, {"a.zip": packed.getvalue(), "b.jsonl.gz": gzip.compress(jsonl_file(MILL).data)})
    assert "Reading files" in curator.get(upload.get_absolute_url()).text
    work()
    assert curator.get(upload.get_absolute_url(), headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    save(curator, upload)
    assert sorted(Source.objects.values_list("name", flat=True)) == ["a.jsonl", "b.jsonl"]


def test_a_folder_keeps_its_paths_and_loses_its_clutter(curator, empty):
    files = {"a.jsonl": LABELLED, "b.jsonl": jsonl_file(MILL).data, ".DS_Store": b"\0"}
    paths = json.dumps(["all/early/a.jsonl", "all/b.jsonl", "all/.DS_Store"])
    upload = send(curator, empty, files, "folder", paths=paths)
    work()
    assert [file.name for file in upload.files.order_by("number")] == ["b.jsonl", "early/a.jsonl"]


@posix_only
def test_more_files_than_a_process_may_hold_open_are_taken(curator, empty):
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, hard))
    try:
        upload = send(curator, empty, {f"{n}.txt": b"%5d" % n * 2000 for n in range(300)})
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    assert staging.received_path(upload, 299).read_bytes() == b"  299" * 2000


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, "Choose files or a folder"),
        ({"files": [b"x" * 3000]}, "larger than the limit"),
        ({"files": [b"x"] * 4}, "more than 3 files"),
        ({"text": "x" * 6000}, "too much text"),
        ({"public": "other"}, "no such public corpus"),
    ],
)
def test_what_is_past_a_limit_is_refused_with_its_cause(curator, empty, settings, monkeypatch, data, cause):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES, settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 3, 5000
    monkeypatch.setattr(limits, "FILE_BYTES", 2000)
    data = data | {"files": [SimpleUploadedFile("a.txt", content) for content in data.get("files", [])]}
    assert cause in curator.post(reverse("upload", args=[empty.pk]), data, follow=True).text
    assert not Upload.objects.exists()


def test_an_upload_needs_its_form_token(carla, empty):
    client = Client(enforce_csrf_checks=True)
    client.force_login(carla)
    assert client.post(reverse("upload", args=[empty.pk]), {"text": GERMAN}).status_code == 403


def test_guesses_can_be_corrected(curator, empty):
    upload = send(curator, empty, {"a.txt": GERMAN.encode("mac-roman")})
    assert "a.txt, line 1: This is not utf-8 text" in correct(curator, upload, encoding="utf-8").text
    assert "Möwe" in correct(curator, upload, encoding="mac-roman", language="Dutch", author="N", year=1700).text
    save(curator, upload)
    assert Poem.objects.values_list("language", "author", "year").get() == ("nl", "N", 1700)


def test_columns_can_be_corrected(curator, empty):
    rows = [f"{first.strip(',')};{second.strip(',')}" for first, second in zip(TIDE, WHEEL, strict=True)]
    upload = send(curator, empty, {"a.csv": "\n".join(["text;draft", *rows]).encode()})
    correct(curator, upload, column_text="=draft")
    save(curator, upload)
    assert Poem.objects.get().first_line.startswith("The miller")


def test_the_keys_of_foreign_json_are_shown_and_can_be_corrected(curator, empty):
    poem = {"nimi": "The Mill", "first_published": 1850, "lines": TIDE, "drafts": [{"verse": line} for line in WHEEL]}
    upload = send(curator, empty, {"a.json": json.dumps(poem).encode()})
    page = curator.get(upload.files.get().get_absolute_url()).text
    assert "As found: lines" in page and "=drafts.verse" in page
    assert "first printed 1850" in page
    correct(curator, upload, column_text="=drafts.verse", column_title="=nimi")
    save(curator, upload)
    stored = Poem.objects.get()
    assert (stored.title, stored.first_line, stored.year_of) == ("The Mill", WHEEL[0], "first_print")


def test_repairs_can_be_switched_off(curator, empty):
    upload = send(curator, empty, {"a.xml": b"<TEI><text><lg><l>out with the tide</l><l>* *</l></lg></text></TEI>"})
    assert "A line without words was removed" in curator.get(upload.files.get().get_absolute_url()).text
    correct(curator, upload, repair="")
    save(curator, upload)
    assert Poem.objects.get().line_count == 2


def test_unticked_files_poems_and_stanzas_stay_out(curator, empty):
    upload = send(curator, empty, {"a.jsonl": jsonl_file(EBB, MILL).data, "b.txt": GERMAN.encode()})
    first, second = upload.files.order_by("number")
    ticks = {"shown": [0, 1], "poem": [0], "shown-0": [0, 1], "stanza-0": [1], "shown-1": [0], "stanza-1": [0]}
    curator.post(first.get_absolute_url(), ticks | {"layout": first.found["layout"]})
    correct(curator, upload, language="en")
    save(curator, upload, shown=[first.pk, second.pk], file=[first.pk])
    assert [[line["text"] for line in unit.lines] for unit in stanzas(empty)] == [NIGHT]


@pytest.mark.parametrize("is_same_layout", [True, False])
def test_ticks_that_an_earlier_release_staged_hold_only_for_the_same_poems(curator, empty, is_same_layout):
    upload = send(curator, empty, {"a.jsonl": jsonl_file(EBB, MILL).data})
    found = {"layout": hashlib.sha256(b"2,1," if is_same_layout else b"1,1,1,").hexdigest()}
    upload.files.update(leave_out={"0": [0], "1": None}, found=found, is_read=False)
    assert "Abbacus was updated" in curator.get(upload.get_absolute_url()).text
    act(curator, upload, "read")
    work()
    assert ("all are ticked again" in curator.get(upload.get_absolute_url()).text) != is_same_layout
    save(curator, upload)
    expected = [NIGHT] if is_same_layout else [TIDE, NIGHT, WHEEL]
    assert [[line["text"] for line in unit.lines] for unit in stanzas(empty)] == expected


def test_a_long_file_is_previewed_page_by_page(curator, empty):
    poems = [poem([f"{'la ' * n}tide", "side"], title=f"Song {n}!") for n in range(45)]
    address = send(curator, empty, {"a.jsonl": jsonl_file(*poems, poems[3]).data}).files.get().get_absolute_url()
    assert [shown.index for shown in curator.get(address, {"page": 3}).context["poems"]] == list(range(40, 46))
    assert [shown.poem.title for shown in curator.get(address, {"noted": ""}).context["poems"]] == ["Song 3!"]


def test_duplicates_in_the_corpus_and_in_the_batch_are_shown(curator, corpus):
    files = {"again.jsonl": jsonl_file(EBB, MILL).data, "a.jsonl": LABELLED, "b.txt": GERMAN.encode()}
    page = curator.get(send(curator, corpus, files | {"c.txt": GERMAN.upper().encode()}).get_absolute_url()).text
    assert "This file is in the corpus already." in page
    assert "The corpus has poems of this file from poems.jsonl." in page
    assert "Duplicates of poems in b.txt: 1." in page


def test_a_cancelled_import_leaves_nothing_and_can_be_started_again(curator, empty):
    upload = send(curator, empty, {"a.jsonl": LABELLED, "b.txt": GERMAN.encode()})
    curator.post(upload.get_absolute_url())
    job = Job.objects.get(kind="import_upload")
    jobs.execute(job.pk, watch=lambda job, done, total: done == 2 and act(curator, upload, "cancel"))
    assert (Poem.with_hidden.count(), Source.objects.count(), list(store.folder().glob("*/*"))) == (0, 0, [])
    assert "Nothing was saved." in curator.get(upload.get_absolute_url()).text
    save(curator, upload)
    assert Poem.objects.count() == 2


def test_a_second_click_imports_nothing_twice(curator, empty):
    upload = send(curator, empty, {"a.jsonl": LABELLED})
    curator.post(upload.get_absolute_url())
    save(curator, upload)
    save(curator, upload)
    assert (Job.objects.filter(kind="import_upload").count(), Poem.objects.count()) == (1, 1)


def test_a_public_corpus_is_downloaded_with_its_terms_and_credit(curator, empty, server, small_dtr):  # noqa: F811
    assert "CC BY-NC 3.0 DE" in curator.get(reverse("upload", args=[empty.pk])).text
    server.status = 503
    upload = send(curator, empty, public="dtr")
    work()
    assert "503 Service Unavailable" in curator.get(upload.get_absolute_url()).text
    server.status = 200
    act(curator, upload, "read")
    work()
    save(curator, upload, label_origin=curator.get(upload.get_absolute_url()).context["form"]["label_origin"].value())
    source = Source.objects.get(name="Möwe.txt")
    assert "CC BY-NC" in source.licence
    assert source.label_origin.startswith("Haider and Kuhn")


def test_discarded_and_abandoned_uploads_are_cleared_up(curator, empty):
    discarded, abandoned, fresh = (send(curator, empty, text=GERMAN) for _ in range(3))
    (stray := staging.folder(Upload())).mkdir()
    os.utime(stray, (0, 0))
    act(curator, discarded, "discard")
    Upload.objects.filter(pk=abandoned.pk).update(touched_at=timezone.now() - timedelta(days=8))
    jobs.sweep()
    assert list(Upload.objects.all()) == [fresh]
    assert list(stray.parent.iterdir()) == [staging.folder(fresh)]


def test_an_upload_whose_files_are_gone_says_so(curator, empty):
    upload = send(curator, empty, text=GERMAN)
    staging.clear(upload)
    assert "no longer there" in save(curator, upload).text
    assert "is discarded" in act(curator, upload, "discard").text


def test_a_second_upload_shows_what_differs_and_updates_on_request(curator, empty):
    save(curator, send(curator, empty, {"book.jsonl": jsonl_file(EBB, MILL).data}))
    edition = jsonl_file(EBB | {"year": 1890}, MILL).data.replace(b"a gull", b"a <tern>")
    upload = send(curator, empty, {"book.jsonl": edition})
    preview = curator.get(upload.get_absolute_url())
    assert preview.context["differences"] == {"changed": 1, "same": 1}
    assert preview.context["again"].value() == ""
    page = curator.get(reverse("upload_differences", args=[empty.pk, upload.pk, upload.files.get().pk])).text
    assert "<del>a gull walks out alone,</del>" in page
    assert "<ins>a &lt;tern&gt; walks out alone,</ins>" in page
    assert "<ins>1890</ins>" in page
    assert "Poems updated: 1." in save(curator, upload, again="update").text
    assert [(poem.key, poem.year) for poem in Poem.objects.order_by("pk")] == [("ebb", 1890), ("mill", 2026)]
    assert stanzas(empty)[0].lines[1]["text"] == "a <tern> walks out alone,"


@pytest.mark.parametrize("word", ["gull", "tern"])
def test_a_second_upload_is_read_with_the_corrections_of_the_first(curator, empty, word):
    first = send(curator, empty, {"tide.txt": "\n".join(TIDE).encode()})
    correct(curator, first, language="sco")
    save(curator, first)
    second = send(curator, empty, {"tide.txt": "\n".join(TIDE).replace("gull", word).encode()})
    assert second.files.get().found["languages"] == {"sco": 1}
    assert "corrections from its earlier upload" in curator.get(second.get_absolute_url()).text
