"""What goes out in a sheet, and how it is read after a co-author and a spreadsheet have had it."""

import io
import zipfile

import openpyxl
import pytest

from annotator.editing import removals
from annotator.sheets import letters, tables, writing
from annotator.sheets.findings import Options, Unusable
from corpora.formats import SourceFile
from corpora.verse import InputError, notation
from tests import factories
from tests.annotator.review.helpers import correct
from tests.annotator.sheets.helpers import as_csv, as_xlsx, cells, download, left_out, outcomes, preview, set_gold


@pytest.fixture
def corpus(corpus):
    set_gold(corpus)
    return corpus


def test_a_sheet_has_the_verse_and_the_gold_and_names_what_is_unread(corpus):
    set_gold(corpus, "unread", [None, None, "abba"])
    rows = download(corpus)
    assert [(row["title"], row["stanza"], row["scheme"], row["basis"]) for row in rows] == [
        ("Ebb", 1, "abab", "imported"),
        ("Ebb", 2, "aabb", "imported"),
        ("The Mill", 1, "abba", "unread"),
    ]
    assert rows[0]["verse"].splitlines() == factories.TIDE
    assert [row["title"] for row in download(corpus, bases=["unread"])] == ["The Mill"]
    assert [row["scheme"] for row in download(corpus, whole_poems=True)] == ["abab ccdd", "abba"]


def test_a_blank_sheet_is_the_same_whatever_the_gold(corpus):
    def content():
        archive = zipfile.ZipFile(io.BytesIO(writing.write(corpus, writing.Layout(blank=True))))
        return {name: archive.read(name) for name in archive.namelist() if name != "docProps/core.xml"}

    before = content()
    set_gold(corpus, "curator", ["aaaa", "abcd"])
    assert content() == before
    assert not any(row["scheme"] or "basis" in row for row in download(corpus, blank=True))


def test_verse_is_no_formula_and_the_cells_to_fill_in_are_text(db):
    corpus = factories.corpus_of(factories.poem(["=1+1 is the tide", "and the side"], title="=A1"))
    sheet = openpyxl.load_workbook(io.BytesIO(writing.write(corpus, writing.Layout()))).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["D2"].data_type) == ("=A1", "s", "s")
    assert (sheet["E1"].value, sheet["E2"].number_format) == ("scheme", "@")


@pytest.mark.parametrize(
    ("typed", "meant", "guessed"),
    [
        ("abab", "abab", False),
        ("cdcd", "abab", False),
        ("a b, a b", "abab", False),
        ("a-b-a-b", "abab", False),
        ("-aa-", "abbc", False),
        ("'-aa-", "abbc", False),
        ("=-a-a", "abcb", False),
        ("=-@a-@a", "abcb", False),
        ("–a–a", "abcb", False),
        ("ABAB", "abab", True),
        ("Abab", "abab", True),
        ("aBaB", "aBaB", True),
        ("xaxa", "abcb", True),
        ("XAXA", "abcb", True),
        ("xyxy", "abab", False),
    ],
)
def test_a_scheme_is_read_as_it_was_meant(typed, meant, guessed):
    found = letters.read(typed, 4, Options())
    assert (found.scheme, bool(found.guesses)) == (notation.parse(meant), guessed)


@pytest.mark.parametrize("typed", ["aba", "#NAME?", "Err:509", "good", "1212", "abab?", "=E2&E3", "абаб", "-", "0"])
def test_what_is_no_scheme_is_not_guessed_at(typed):
    with pytest.raises(Unusable):
        letters.read(typed, 4, Options())


def test_a_guess_can_be_corrected(corpus):
    rows = download(corpus, "ABBA", "xaxa")
    assert outcomes(preview(corpus, rows)) == [("differs", "abba"), ("differs", "abcb")]
    told = preview(corpus, rows, capitals="assonance", x_is_a_letter=True)
    assert outcomes(told) == [("differs", "ABBA"), ("differs", "abab")]


def test_our_own_capitals_come_back_as_they_went_out(corpus):
    set_gold(corpus, "curator", ["ABAB", "Aaab"])
    assert preview(corpus, download(corpus), capitals="rhyme").report["counts"]["untouched"] == 3
    assert outcomes(preview(corpus, download(corpus, None, "Aabb"))) == [("differs", "AAbb")]


def as_ods(table):
    def cell(value):
        formula = f' table:formula="of:{value}"' if str(value).startswith("=") else ""
        text = "" if formula else "".join(f"<text:p>{line}</text:p>" for line in str(value or "").splitlines())
        return f'<table:table-cell{formula} office:value-type="string">{text}</table:table-cell>'

    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in table)
    body = f'<office:spreadsheet><table:table table:name="Poems">{rows}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        content = f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>"
        archive.writestr("content.xml", content)
    return SourceFile("back.ods", file.getvalue())


@pytest.mark.parametrize("save_as", [as_xlsx, as_ods, as_csv, lambda table: as_csv(table, delimiter=";")])
def test_rows_and_columns_may_be_moved_added_and_deleted(corpus, save_as):
    tide, _night, wheel = download(corpus, "=-a-a", None, "abab")
    headings, *rows = cells([{"mine": "seen", **dict(reversed(row.items()))} for row in (wheel, tide)])
    sheet = preview(corpus, save_as([["From Maria"], [], rows[0], headings, rows[1]]))
    assert outcomes(sheet) == [("differs", "abcb"), ("differs", "abab")]
    assert (left_out(sheet), sheet.report["other_columns"]) == ({}, ["mine"])


def test_a_note_on_a_cell_is_a_comment(corpus):
    book = openpyxl.load_workbook(io.BytesIO(writing.write(corpus, writing.Layout())))
    book.active["D3"].comment = openpyxl.comments.Comment("Is this couplet meant?", "Maria")
    book.save(file := io.BytesIO())
    (entry,) = preview(corpus, SourceFile("back.xlsx", file.getvalue())).report["entries"]
    assert (entry["stanza"], entry["outcome"], entry["comment"]) == (2, "commented", "Is this couplet meant?")


def test_stanzas_that_are_each_lettered_from_a_get_a_remark(corpus):
    (entry,) = preview(corpus, download(corpus, "abab aabb", whole_poems=True)).report["entries"]
    assert "a rhyme across stanzas" in entry["remarks"][0][0]


def test_answers_in_a_column_of_their_own_are_noticed_and_can_be_chosen(corpus):
    rows = download(corpus)
    rows[1]["Maria's"] = "abab"
    assert preview(corpus, rows).report["other_columns"] == ["Maria's"]
    chosen = preview(corpus, rows, answer_column="Maria's")
    assert (outcomes(chosen), left_out(chosen)) == ([("differs", "abab")], {})


def test_a_csv_that_lost_its_old_letters_still_fits(db):
    corpus = factories.corpus_of(factories.poem(["Der Tag war ſchoͤn", "wir mußten gehn"], language="de"))
    sheet = preview(corpus, as_csv(cells(download(corpus, "aa")), encoding="cp1252"))
    assert outcomes(sheet) == [("no_gold", "aa")]


def test_rows_that_no_longer_fit_are_named_and_the_others_load(corpus, carla):
    rows = download(corpus, "abcb", "abab", "aaaa")
    tide, night, wheel = factories.stanzas(corpus)
    correct(tide, 0, "The harbour drains out with the tide,")
    correct(night, 0, "The keeper climbs to trim the lamp")
    removals.remove(corpus, poem_ids=[wheel.poem_id], by=carla)
    sheet = preview(corpus, [*rows, {"scheme": "abab"}])
    assert outcomes(sheet) == [("differs", "abcb")]
    why = left_out(sheet)
    assert ["changed" in why["3"], "removed" in why["4"], "no id" in why["5"]] == [True] * 3


def test_columns_that_were_sorted_apart_are_not_misread(corpus):
    rows = download(corpus, "abcb", "abab")
    rows[0]["id"], rows[1]["id"] = rows[1]["id"], rows[0]["id"]
    sheet = preview(corpus, rows)
    assert (outcomes(sheet), list(left_out(sheet))) == ([], ["2", "3"])


def test_a_row_twice_with_two_schemes_and_an_emptied_one_are_named(corpus):
    tide, night, wheel = download(corpus, "abcb", "", "abab")
    sheet = preview(corpus, [tide, night, wheel, {**tide, "scheme": "aaaa"}, wheel])
    assert (outcomes(sheet), sorted(left_out(sheet))) == ([("differs", "abab")], ["2", "3", "5"])


def test_a_sheet_from_another_corpus_fits_only_where_the_poem_is_the_same(corpus):
    other = factories.corpus_of(factories.MILL, factories.poem(factories.NIGHT, id="ebb"), name="Other")
    sheet = preview(other, download(corpus, "abcb", "abab", "aaaa"))
    assert (outcomes(sheet), sheet.report["found_by_text"]) == ([("no_gold", "aaaa")], 1)
    assert all("another corpus" in why for why in left_out(sheet).values())
    assert list(left_out(sheet)) == ["2", "3"]


def test_other_tables_are_refused_with_the_cause(corpus, monkeypatch):
    with pytest.raises(InputError, match=r"neither a sheet.* word1, word2, label and poem"):
        preview(corpus, [{"title": "Ebb", "scheme": "abab"}])
    rows = download(corpus)
    with pytest.raises(InputError, match="no row with an id"):
        preview(corpus, [{**row, "id": ""} for row in rows])
    monkeypatch.setattr(tables, "MOST_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        preview(corpus, rows * 40)
