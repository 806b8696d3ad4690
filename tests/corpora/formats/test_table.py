import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.formats import ReadError, SourceFile
from corpora.formats.spreadsheets import csv_lines
from tests.corpora.formats.support import EBB, FLOOD, MILL, document, lines, poems, read_rows, schemes

STANZAS = [("Ebb", 1, EBB), ("Ebb", 2, FLOOD), ("Mühle", 1, MILL)]
BY_LINE = [
    [title, 1900, number, n, line, "abab"[n - 1]]
    for title, number, verses in STANZAS
    for n, line in enumerate(verses, 1)
]
HEADINGS = ["Title", "Year", "Stanza", "Line", "Text", "Rhyme"]


def table(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def workbook(rows):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Typed in from the harbour book"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        table([HEADINGS, *BY_LINE]),
        table([HEADINGS, *BY_LINE], ";").encode("cp1252"),
        table([HEADINGS, *BY_LINE], "\t").encode("utf-16"),
        "sep=|\r\n" + table([HEADINGS, *BY_LINE], "|"),
        table([["Sea poems, 2nd draft"], [], HEADINGS, [], *BY_LINE[:2], [""] * 6, *BY_LINE[2:]]),
        table([["Gedicht", "Jahr", "Strophe Nr.", "Vers-Nr.", "Vers", "Reim"], *BY_LINE], ";"),
        table([HEADINGS, *sorted(BY_LINE, key=lambda row: row[3])]),
        table([HEADINGS, *(row if row[3] == 1 else ["", "", "", *row[3:]] for row in BY_LINE)]),
        table([["title", "line", "scheme"], *([row[0], row[4], "abab"] for row in BY_LINE)]),
        table(BY_LINE, "\t"),
        table([HEADINGS, BY_LINE[0], ["EBB.", 1900, "1.0", 2, f"<i>{EBB[1]}</i>&nbsp;", "b"], *BY_LINE[2:]]),
        table([["title", "stanza", "scheme"], *([title, "\n".join(verses), "ABAB"] for title, _, verses in STANZAS)]),
        table([["title", "text", "scheme"], *([title, " / ".join(verses), "a-b-a-b"] for title, _, verses in STANZAS)]),
        table([["title", "line1", "line2", "line3", "line4", "scheme"], *([t, *v, "1212"] for t, _, v in STANZAS)]),
        table(
            [
                ["title", "poem", "rhyme"],
                ["Ebb", "\n".join([*EBB, "", *FLOOD]), "abab"],
                ["Mühle", "\n".join(MILL), "abab"],
            ]
        ),
        workbook([["Sea poems"], [], HEADINGS, *BY_LINE]),
    ],
    ids=range(16),
)
def test_ordinary_tables_give_the_same_poems(data):
    found = poems(data)
    assert [poem.title for poem in found] == ["Ebb", "Mühle"]
    assert (lines(found), schemes(found)) == ([[EBB, FLOOD], [MILL]], ["abab"] * 3)


def test_columns_are_reported_and_can_be_corrected():
    data = table([["text", "Übersetzung", "rhyme"], *zip(EBB, MILL, "abab", strict=True)])
    guessed, chosen = document(data), document(data, columns={"text": "Übersetzung", "scheme": ""})
    assert (guessed.headings, guessed.columns) == (
        ["text", "Übersetzung", "rhyme"],
        {"text": "text", "scheme": "rhyme"},
    )
    assert (lines(chosen.poems), schemes(chosen.poems)) == ([[MILL]], [None])
    with pytest.raises(ReadError, match="no column “Verse”"):
        document(data, columns={"text": "Verse"})


def test_speech_over_several_rows_does_not_swallow_them():
    verses = ['"The tide is out,', "the boats are dry,", 'the gulls go by"', "she said."]
    assert lines(poems("n\ttext\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(verses)))) == [[verses]]


def test_a_line_cut_by_its_own_comma_is_refused():
    with pytest.raises(ReadError, match="line 3: The row has 4 cells under 3 headings"):
        poems("title,text,rhyme\nEbb,The tide,a\nEbb,The gull, alone,b\nEbb,The side,a\n")


def test_a_table_without_verse_names_its_headings():
    with pytest.raises(ReadError, match="word1, word2"):
        poems("word1,word2\ntide,side\n", "pairs.csv")


@pytest.mark.parametrize("cell", ["=1+1", "+1", "-a-a", "@SUM(A1)", " =1", "\t=1"])
def test_no_cell_runs_as_a_formula(cell):
    assert next(csv.reader(csv_lines([[cell, -1]]))) == ["'" + cell, "-1"]


cells = st.text(st.sampled_from("ab ,;|\t\r\n\"'=-ſ\u2028"), max_size=6)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.tuples(cells, cells).map(lambda pair: [*pair, "de"]), max_size=4))
def test_written_cells_come_back_exactly(rows):
    rows = [["word1", "word2", "language"], *rows]
    assert list(read_rows(SourceFile("pairs.csv", "".join(csv_lines(rows)).encode()))) == rows


def test_a_cell_of_delimiters_and_a_line_break_is_not_taken_for_two_rows():
    rows = [["word1", "word2", "language"], ["", ",\r,", "de"]]
    assert list(read_rows(SourceFile("pairs.csv", "".join(csv_lines(rows)).encode()))) == rows


@pytest.mark.parametrize("delimiter", ",;")
def test_a_cell_is_quoted_where_any_spreadsheet_could_split_it(delimiter):
    (line,) = csv_lines([["a;=1", "b,=1", "c\t=1", "tide", None, 2]], delimiter=delimiter)
    assert line == delimiter.join(['"a;=1"', '"b,=1"', '"c\t=1"', "tide", "", "2\n"])


@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_commas_of_whole_poems_in_cells_do_not_decide_the_delimiter(delimiter):
    rows = [["title", "text"], ["Ebb", "\n".join([*EBB, "", *FLOOD] * 9)], ["Mühle", "\n".join(MILL)]]
    assert read_rows(SourceFile("poems.csv", table(rows, delimiter).encode())) == rows


@pytest.mark.parametrize("place", ["({line}, {stanza})", "{stanza}.{line}", "s{stanza}l{line}"])
def test_a_stanzas_number_may_stand_with_the_lines(place):
    rows = [[row[0], place.format(stanza=row[2], line=row[3]), row[4]] for row in BY_LINE]
    assert lines(poems(table([["title", "line_num", "line"], *rows]))) == [[EBB, FLOOD], [MILL]]


@pytest.mark.parametrize("source", ["LINE_IN_SOURCE", "NOTE"])
def test_lines_in_segments_with_a_rhyme_id_for_each_word(source):
    rows = [
        [n, "Ebb", 1, line, " + ".join(line.split()), "0 " * line.count(" ") + rhyme]
        for n, (line, rhyme) in enumerate(zip(EBB, "0707", strict=True), 1)
    ]
    found = poems(table([["ID", "POEM", "STANZA", source, "LINE", "RHYMEIDS"], *rows], "\t"))
    assert (found[0].title, lines(found), schemes(found)) == ("Ebb", [[EBB]], ["abcb"])


@pytest.mark.parametrize(
    ("labels", "scheme"), [("-ide -one -ide -one", "abab"), ("0 1 0 1", "abab"), ("104 0 104 0", "abac")]
)
def test_a_lines_rhyme_may_be_a_sound_or_any_number(labels, scheme):
    assert schemes(poems(table([["text", "rhyme"], *zip(EBB, labels.split(), strict=True)]))) == [scheme]


@pytest.mark.parametrize(
    ("by_line", "given", "authors"),
    [
        (False, ["Ann", "", ""], ["Ann", None, None]),
        (True, ["Ann", "", "Ben"], ["Ann", None, "Ben"]),
        (True, ["Ann", "", ""], ["Ann", "Ann", "Ann"]),
    ],
)
def test_an_empty_author_is_the_one_above_only_where_names_are_given_once(by_line, given, authors):
    rows = [["author", "title", "text"]]
    for author, verses in zip(given, (EBB, FLOOD, MILL), strict=True):
        first, *others = verses if by_line else ["\n".join(verses)]
        rows += [[author, verses[0], first], *(["", "", line] for line in others)]
    found = document(table(rows))
    assert [poem.author for poem in found.poems] == authors
    assert "the one above" in found.warnings[0]


def test_longer_headings_are_understood_and_a_birth_is_no_poems_year():
    headings = ["Author Name", "Year of birth", "Book title", "Poem Title", "First published", "Poem Text"]
    (poem,) = poems(table([headings, ["Ann", 1820, "Sea Book", "Ebb", "c. 1850", "\n".join(EBB)]]))
    assert (poem.author, poem.title, poem.year, poem.year_of) == ("Ann", "Ebb", 1850, "first_print")


@pytest.mark.parametrize(("year", "scheme"), [("1,850", "abab."), ("1 850", "ａｂａｂ"), ("1.85E+03", "abab")])
def test_years_and_schemes_as_spreadsheets_and_typists_write_them(year, scheme):
    found = poems(table([["year", "text", "rhyme"], [year, "<i>" + "\n".join(EBB) + "</i>", scheme]]))
    assert (found[0].year, lines(found), schemes(found)) == (1850, [[EBB]], ["abab"])


@pytest.mark.parametrize("first", ["sep=\r\n", 'sep="\n'])
def test_a_line_break_or_a_quote_is_not_taken_for_the_delimiter(first):
    assert poems(first + table([HEADINGS, *BY_LINE]), "a.csv")[0].lines[:4] == EBB
