"""The pages and commands, and sheets that arrive at the upload of poems."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from django.utils.html import strip_tags

from annotator.models import Gold
from annotator.models.sheets import AnswerSheet
from corpora.management.base import Error
from tests import factories
from tests.annotator.review.helpers import codes
from tests.annotator.sheets.helpers import answers, as_csv, as_rows, as_xlsx, cells, download, pairs_of, set_gold


@pytest.fixture
def corpus(corpus):
    set_gold(corpus)
    return corpus


def uploaded(file):
    return SimpleUploadedFile(file.name, file.data)


def test_a_search_goes_out_and_comes_back_with_preview_undo_and_redo(curator, corpus):
    home, address = (reverse(name, args=[corpus.pk]) for name in ("answer_sheets", "download_answer_sheet"))
    chosen = curator.post(reverse("choose_poems", args=[corpus.pk]) + "?word=miller", {"all": 1, "next": home})
    assert "Poems chosen: 1" in curator.get(chosen.url).text
    (row,) = as_rows(curator.get(f"{address}?{chosen.url.partition('?')[2]}").getvalue())
    row |= {"scheme": "ABAB", "comment": "<b>by ear"}
    page = curator.post(home, {"file": uploaded(as_xlsx(cells([row, {"scheme": "aa"}])))}, follow=True)
    for shown in ("Differ from the gold: 1", "Capitals were read as rhymes.", "&lt;b&gt;by ear", "Row 3", "has no id"):
        assert shown in page.text
    assert "In the sheet ABAB Read as abab" in " ".join(strip_tags(page.text).split())
    sheet = AnswerSheet.objects.get()
    form = {"stamp": sheet.report["stamp"], "save": ""}
    assert "Say whose answers" in curator.post(sheet.get_absolute_url(), form).text
    assert "An account has this name" in curator.post(sheet.get_absolute_url(), form | {"name": "carla"}).text
    assert answers() == []
    saved = curator.post(sheet.get_absolute_url(), form | {"name": "Maria"}, follow=True)
    assert "Saved as the answers of Maria" in saved.text
    factories.run_jobs()
    desk = curator.get(reverse("review_unit", args=[corpus.pk, factories.stanzas(corpus)[2].pk])).text
    assert all(shown in desk for shown in ("A co-author differs", "Maria", "not blind", "&lt;b&gt;by ear"))
    for action, stored in (("undo", []), ("redo", ["abab"])):
        curator.post(reverse("change_answer_sheet", args=[corpus.pk, sheet.pk]), {"action": action})
        assert answers() == stored


@pytest.mark.parametrize("table", [download, pairs_of])
def test_answers_that_are_uploaded_as_poems_are_led_to_their_page(curator, corpus, table):
    file = uploaded(as_csv(cells(table(corpus))))
    page = curator.post(reverse("upload", args=[corpus.pk]), {"files": file}, follow=True).text
    onward = reverse("take_over_answer_sheet", args=[corpus.pk, corpus.uploads.get().files.get().pk])
    assert onward in page
    assert "Save the poems" not in page
    assert "Left as they came" in curator.post(onward, follow=True).text
    assert (corpus.poems.count(), corpus.uploads.count()) == (2, 0)


def test_a_sheet_among_poems_is_kept_when_those_are_saved(curator, corpus):
    poems = factories.jsonl_file(factories.poem(["a new verse for the day", "and another for the way"]))
    files = [uploaded(as_xlsx(cells(download(corpus, "abcb")))), uploaded(poems)]
    upload = curator.post(reverse("upload", args=[corpus.pk]), {"files": files}).url
    factories.run_jobs()
    curator.post(upload)
    factories.run_jobs()
    assert "It waits among" in curator.get(upload).text
    assert (corpus.poems.count(), AnswerSheet.objects.get().report["counts"]["differs"]) == (3, 1)


def test_the_commands_send_a_sheet_out_and_take_it_back(corpus, tmp_path):
    def run(*arguments):
        call_command(*arguments, "--corpus", "Harbour", stdout=(out := io.StringIO()), stderr=out)
        return out.getvalue()

    path = tmp_path / "sheet.xlsx"
    run("export_gold", "--to", "sheet", "--blank", "--poem", "ebb", "--out", path)
    rows = as_rows(path.read_bytes())
    assert [row["scheme"] for row in rows] == [None, None]
    path.write_bytes(as_xlsx(cells([rows[0] | {"scheme": "-a-a"}, rows[1] | {"scheme": "aab"}])).data)
    with pytest.raises(SystemExit):
        call_command("import_poems", path, "--corpus", "Harbour", stderr=(said := io.StringIO()))
    assert f"abbacus import_sheet --corpus Harbour --annotator WHO {path}" in said.getvalue()
    shown = run("import_sheet", path, "--annotator", "Maria", "--preview")
    assert "Row 2 (Ebb, stanza 1): -a-a, read as abcb; the gold is abab." in shown
    assert "Row 3 is left out" in shown
    assert (answers(), AnswerSheet.objects.count(), corpus.poems.count()) == ([], 0, 2)
    run("import_sheet", path, "--annotator", "Maria")
    assert codes(factories.stanzas(corpus)[0]) == {"sheet"}
    assert "Stored already: 1" in run("import_sheet", path, "--annotator", "Maria")
    for wrong, cause in ((["--to", "sheet"], "name it with --out"), (["--blank"], "only with --to sheet")):
        with pytest.raises(Error, match=cause):
            run("export_gold", *wrong)


def test_unread_schemes_of_an_export_do_not_come_in_as_labels(db):
    poem = factories.poem(factories.TIDE, factories.NIGHT, schemes=["abab", "aabb"])
    poem["stanzas"][0]["basis"] = "unread"
    corpus = factories.corpus_of(poem, as_gold=True)
    assert [gold.unit for gold in Gold.objects.all()] == factories.stanzas(corpus)[1:]
    assert corpus.sources.get().warnings == ["Schemes that the file marks as accepted unread, left out: 1."]
