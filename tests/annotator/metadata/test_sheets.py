import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.library import poem_search
from annotator.metadata import details
from tests.annotator.metadata.conftest import press, values
from tests.factories import NIGHT, corpus_of, poem


def upload(client, corpus, content, name="sheet.csv"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(reverse("upload_sheet", args=[corpus.pk]), {"file": file}, follow=True)


def save(client, page, **corrections):
    result = client.post(page.request["PATH_INFO"], page.context["form"].data | corrections, follow=True)
    press(client, "save")
    return result


def rows(remarks):
    return [remark.row for remark in remarks]


def test_rows_are_matched_by_title_and_author_and_the_rest_is_named(curator, shelf):
    corpus_of(*(poem([line], id=line, title="Song", author="Tom Ash") for line in NIGHT[:2]))
    before = details.load(shelf.poems.all())
    page = upload(
        curator,
        shelf,
        "My notes\nTitel;Autor;Genre;Jahr;Metre\n"
        "EBB!;Reed, A.;hymn;;iambic\nThe Light;Ann Reed;;17. Jh.;\nThe Mill;Tom Ash;;soon;\n"
        "The Mill;Eve Lake;elegy;;\nSong;Tom Ash;song;;\n",
    )
    report = page.context["report"]
    assert (report.matched, rows(report.similar), rows(report.ambiguous)) == (3, [6], [7])
    assert rows(report.unreadable) == [5]
    assert [total.label for total in page.context["totals"] if total.overwritten] == ["genre"]
    save(curator, page)
    assert values(shelf, "genre") == {"ebb": "hymn", "light": "song", "mill": "ode"}
    assert values(shelf, "Metre") == {"ebb": "iambic"}
    assert set(shelf.poems.filter(author="Ann Reed").values_list("year", "date")) == {(1850, ""), (1650, "17. Jh.")}
    press(curator, "undo")
    assert details.load(shelf.poems.all()) == before and shelf.fields.count() == 3


def test_a_doubtful_row_changes_only_the_poem_that_the_curator_chooses(curator, shelf):
    corpus_of(*(poem([line], id=line, title="Song", author="Tom Ash") for line in NIGHT[:2]))
    page = upload(curator, shelf, "title,metre\nSong,iambic\nThe Milll,free\nNowhere,free\n")
    report = page.context["report"]
    assert (report.matched, rows(report.ambiguous), rows(report.similar), rows(report.unmatched)) == (0, [2], [3], [4])
    choice = report.ambiguous[0].choice
    save(curator, page, **{choice.name: choice.options[1].value})
    assert values(shelf, "metre") == {NIGHT[1]: "iambic"}


def test_a_list_of_authors_is_known_by_its_cells(curator, shelf):
    page = upload(curator, shelf, 'Who,sex,died\n"Reed, Ann",f,1890\nT. Ash,m,1700\nTom Ash,m,1701\nEve Lake,f,\n')
    report = page.context["report"]
    assert (rows(report.respelled), rows(report.contradicting), rows(report.unmatched)) == ([3], [3, 4], [5])
    save(curator, page)
    assert values(shelf, "sex") == {"ebb": "f", "light": "f", "mill": "m"}
    assert values(shelf, "died") == {"ebb": 1890, "light": 1890}
    assert shelf.fields.values_list("kind", "on_author").get(name="died") == ("year", True)


def test_the_guess_can_be_corrected_and_present_values_kept(curator, shelf):
    page = upload(curator, shelf, "a,b,c\na gull,x,y\nthe harbour empties with the tide,hymn,Deutsch\n")
    assert page.context["form"].data == {"by": "first_line", "c0": "first_line", "c1": "new", "c2": "new"}
    assert "which column holds" in curator.get(page.request["PATH_INFO"], {"by": "id", "c0": "title"}).text
    assert rows(page.context["report"].ambiguous) == [3]

    page = upload(curator, shelf, "id,b,c\nebb,hymn,Deutsch\nscrap,hymn,\n")
    save(curator, page, c1=f"f{shelf.fields.get(name='genre').pk}", c2="", only_gaps="on")
    assert values(shelf, "genre") == {"ebb": "ode", "light": "song", "mill": "ode", "scrap": "hymn"}


@pytest.mark.parametrize("query", [{}, {"xlsx": "on"}, {"xlsx": "on", "authors": "on"}])
def test_the_downloaded_values_come_back_unchanged(curator, shelf, query):
    shelf.fields.filter(name="born").update(on_author=True)
    corpus_of(poem(NIGHT[:2], id="ebb", title="=1+1", author="Tom Ash", genre="-", tags=["a b", 2], odd={"x": True}))
    page = upload(curator, shelf, curator.get(reverse("download_sheet", args=[shelf.pk]), query).getvalue())
    assert page.context["report"].matched == len(page.context["table"].rows) > 1
    assert page.context["totals"] == []


def test_a_changed_download_corrects_titles_and_all_poems_of_an_author(curator, shelf):
    shelf.fields.filter(name="born").update(on_author=True)
    text = curator.get(reverse("download_sheet", args=[shelf.pk])).getvalue().decode()
    save(curator, upload(curator, shelf, text.replace("1820", "1822").replace("The Mill", "Millrace")))
    assert values(shelf, "born") == {"ebb": 1822, "light": 1822, "mill": "17th century"}
    assert len(poem_search.poem_ids(shelf, poem_search.Query(word="millrace"))) == 1


@pytest.mark.parametrize(("content", "cause"), [("title,genre\n", "has no table"), (b"PK\x03\x04 torn", "sheet.csv")])
def test_a_file_without_a_table_is_refused_with_the_cause(curator, shelf, content, cause):
    assert cause in upload(curator, shelf, content).context["error"]


def test_the_curator_decides_the_rows_that_are_in_doubt(curator, shelf):
    corpus_of(*(poem([line], id=line, title="Song", author="Tom Ash") for line in NIGHT[:2]))
    page = upload(curator, shelf, "title,metre\nSong,free\nLight,iambic\nThe Mil,trochaic\nThe Well,none\n")
    report = page.context["report"]
    assert (report.matched, rows(report.ambiguous), rows(report.similar), rows(report.unmatched)) == (
        0,
        [2],
        [3, 4],
        [5],
    )
    light = report.similar[0].choice
    assert light.options[0].label.startswith("The Light · Ann Reed") and len(report.without_row) == 6
    save(curator, page, **{report.ambiguous[0].choice.name: "all", light.name: light.options[0].value})
    assert values(shelf, "metre") == {"light": "iambic", NIGHT[0]: "free", NIGHT[1]: "free"}


def test_a_guessed_author_can_be_declined_and_a_namesake_chosen(curator, shelf):
    page = upload(curator, shelf, "Seminar,2026\nNachname,Vorname,sex,died\nReed,A.,m,1900.0\nAsh,Thomas,m,1701.0\n")
    (reed,), (ash,) = page.context["report"].respelled, page.context["report"].similar
    assert page.context["report"].without_row == ["Tom Ash"]
    save(curator, page, **{reed.choice.name: "", ash.choice.name: ash.choice.options[0].value})
    assert (values(shelf, "sex"), values(shelf, "died")) == ({"mill": "m"}, {"mill": 1701})


def test_a_row_holds_for_all_spellings_of_its_author(curator, shelf):
    corpus_of(poem(NIGHT[:2], id="other", author="Reed, Ann M."))
    save(curator, upload(curator, shelf, "author,born\nReed,1821/03/04\n"))
    assert values(shelf, "born") == dict.fromkeys(["ebb", "light", "other"], "1821/03/04") | {"mill": "17th century"}
    assert set(shelf.fields.get(name="born").values.values_list("number", flat=True)) == {1650, 1821}


def test_rows_may_name_files_and_list_several_choices(curator, db):
    corpus = corpus_of(*(poem([line], id=f"odes/{n}.xml#1") for n, line in zip("ab", NIGHT, strict=False)))
    page = upload(curator, corpus, "file,theme,page\nA.xml,sea; night,1.210\nb,Sea,7\n")
    assert rows(page.context["report"].perhaps_thousands) == [2]
    assert save(curator, page).context["look_alikes"] == [["Sea", "sea"]]
    assert values(corpus, "theme") == {"odes/a.xml#1": ["sea", "night"], "odes/b.xml#1": "Sea"}


def test_a_column_of_codes_or_genres_is_not_taken_for_first_lines_or_titles(curator, shelf):
    corpus_of(poem(["F.", *NIGHT[:2]], id="initial", title="Ode", author="Eve Lake"))
    page = upload(curator, shelf, "author,sex,known for\nAnn Reed,f,Ode\nEve Lake,f,Ode\nTom Ash,m,Ode\n")
    assert page.context["form"].data == {"by": "author", "c0": "author", "c1": "new_on_authors", "c2": "new_on_authors"}
