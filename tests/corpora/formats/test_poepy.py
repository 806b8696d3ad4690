import csv
import io

import openpyxl
import pytest

from corpora import formats
from corpora.formats import ReadError
from corpora.verse import Poem, Problem, Stanza, notation
from tests.corpora.formats.support import EBB, FLOOD, MILL, codes, document, lines, poems, schemes

ODD = [
    '"Come in," she said + smiled,',
    "# 1\tand\u2028the child",
    "=SUM(of all) that's wild",
    "* * *",
    "- and cut in two-",
]
HEADINGS = ["ID", "POEM", "STANZA", "LINE_ORDER", "LINE_IN_SOURCE", "LINE", "RHYMEIDS"]


def gold():
    odd = Stanza(ODD, scheme=notation.parse("aaaaa"), problems=[Problem("broken_line", "Cut.", 4)])
    both = [Stanza(EBB, scheme=notation.parse("abab")), Stanza(EBB, scheme=notation.parse("abAb"))]
    partly = [Stanza(MILL, scheme=notation.parse("abab"), extra={"basis": "curator"}), Stanza(FLOOD)]
    return [
        Poem(both, "one", "Ebb", "A. Page", 1900, "en", notation.parse("abababAb"), extra={"genre": "song"}),
        Poem(partly, "two", "Ebb", language="de"),
        Poem([odd], "#three", language="en"),
    ]


def written(found=None):
    return "".join(formats.write(found or gold(), "poepy"))


def as_poepy_reads(text):
    """PoePy splits at tabs, knows no quoting, and strips each cell."""
    headings, *rows = ([cell.strip() for cell in line.split("\t")] for line in text.removesuffix("\n").split("\n"))
    return [dict(zip(headings, row, strict=True)) for row in rows]


def table(*verses):
    """A table of one poem. Each verse is its stanza, its line and its ids."""
    rows = [[n, "Ebb", at, n, line, " + ".join(line.split()), ids] for n, (at, line, ids) in enumerate(verses, 1)]
    return "".join("\t".join(map(str, row)) + "\n" for row in [HEADINGS, *rows])


def test_names_and_ids_are_unique_in_the_file_and_each_word_has_an_id():
    rows = as_poepy_reads(written())
    assert [int(row["ID"]) for row in rows] == list(range(1, 22))
    assert [*dict.fromkeys((row["POEM"], row["STANZA"]) for row in rows)] == [
        *[("Ebb", "1.1"), ("Ebb", "1.2"), ("Ebb (2)", "2.1"), ("Ebb (2)", "2.2"), ("#three", "3.1")]
    ]
    assert "".join(row["RHYMEIDS"][-1] for row in rows) == "1212" + "1202" + "3434" + "0000" + "55500"
    for row in rows:
        assert len(row["LINE"].split(" + ")) == len(row["RHYMEIDS"].split()) == len(row["ALIGNMENT"].split(" + "))
    assert [rows[16][key] for key in ("LINE_IN_SOURCE", "LINE", "RHYMEIDS", "ALIGNMENT")] == [
        *[ODD[0], "Come + in + she + said + smiled", "0 0 0 0 5", "come + in + she + said + smiled"]
    ]


def test_a_spreadsheet_finds_the_same_cells_and_no_formula():
    rows = list(csv.reader(io.StringIO(written()), delimiter="\t", strict=True))
    assert [row[5].strip() for row in rows[1:]] == [row["LINE_IN_SOURCE"] for row in as_poepy_reads(written())]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


@pytest.mark.parametrize("saved_as", ["written", "\t", ";", "sorted", "xlsx"])
def test_our_table_comes_back_whole_however_it_was_saved(saved_as):
    data = written()
    rows = [line.split("\t") for line in data.removesuffix("\n").split("\n")]
    if saved_as == "sorted":
        data = "".join("\t".join(row) + "\r\n" for row in [rows[0], *sorted(rows[1:], key=lambda row: row[5])])
    elif saved_as == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file := io.BytesIO())
        data = file.getvalue()
    elif saved_as != "written":
        csv.writer(out := io.StringIO(), delimiter=saved_as).writerows(rows)
        data = out.getvalue()
    found = document(data, "gold.tsv")
    assert (found.format, found.poems, found.warnings) == ("poepy", gold(), [])


def test_edited_ids_outrank_the_scheme_and_its_basis():
    found = document(written().replace("0 0 0 0 0 3\t", "0 0 0 0 0 4\t", 1))
    assert schemes(found.poems) == ["abab", "AbAb", "aaba", None, "aaaaa"]
    assert found.poems[1].stanzas[0].extra == {}
    assert found.warnings == ["Poems whose RHYMEIDS were edited, and count in place of SCHEME: 1."]


def test_only_the_ends_of_lines_count_and_other_rhymes_are_reported():
    found = document(
        table(
            (1, "the light at night", "0 9 0 9"),
            (1, "you know it", "0 2 0"),
            (1, "a bright day !", "0 9 3 0"),
            (1, "so show it", "0 2 0"),
            (2, "far away", "0 3"),
            (2, "the white sail", "0 9 0"),
        )
    )
    assert (schemes(found.poems), found.poems[0].scheme) == (["abcb", "ab"], notation.parse("abcbcd"))
    assert found.warnings[0].endswith("leaves out: 3; the first is line 2 of the file.")


def test_what_the_ids_do_not_say_stays_unknown():
    (poem,) = poems(table((1, "the tide", "0 1"), (1, "its side", "0 1"), (2, "no rhyme", "0 0"), (2, "at all", "")))
    assert (schemes([poem]), poem.scheme) == (["aa", "ab"], None)
    assert schemes(poems(table((1, "the tide", "0 0"), (1, "its side", "0 0")))) == [None]
    for ids in ("0 0 1", "0 a"):
        (stanza,) = poems(table((1, "the tide", "0 1"), (1, "its side", ids)))[0].stanzas
        assert (stanza.scheme, codes(stanza)) == (None, ["unusable_scheme"])
        assert "line 3 of the file" in stanza.problems[0].message


def test_lingpys_comments_and_an_editors_marks_are_no_verse():
    rows = table((1, '"Come," said the tide', "0 0 0 1"), (1, "on its side", "0 0 1")).splitlines()
    rows[2] = rows[2].replace("on its side", "on its a[said]side")
    text = "\n".join(["# Wordlist", "@note: mine", rows[0], "#", *rows[1:], '<msa id="1">', "1\tEbb\tx", "</msa>"])
    found = document(text)
    assert (lines(found.poems), schemes(found.poems)) == ([[['"Come," said the tide', "on its side"]]], ["aa"])
    assert found.warnings == ["Lines taken from LINE, since LINE_IN_SOURCE has more than their words: 1."]


def test_a_tenth_stanza_stays_apart_when_a_spreadsheet_has_cut_its_zero():
    many = [Poem([Stanza([f"The tide {n}", "its side"], scheme=notation.parse("aa")) for n in range(11)], "p")]
    assert poems(written(many).replace("\t1.10\t", "\t1.1\t")) == many


def test_a_tab_in_a_line_is_refused_unless_its_cell_is_enclosed():
    text = table((1, "the tide", "0 1"), (1, "its side", "0 1"))
    assert lines(poems(text.replace("its side", '"its\tside"'))) == [[["the tide", "its side"]]]
    with pytest.raises(ReadError, match="line 3: The row has more cells"):
        poems(text.replace("its side", "its\tside"))


def test_annotated_text():
    first, second = poems(
        "@title: Ebb\n@author: A. Page\n@year: 1900\n@collection: Tides\n\n"
        "/G/The harbour empties with the /D/[a/t_ai_d]tide,\nA gull walks out a[b]lone,\n\n"
        "[Chorus]\n  And every boat lies on [a]its_side\n\n"
        "@title: 潮\n\n海上[a]潮生\n月下[a/sh_eng]生\n"
    )
    assert (first.title, first.author, first.year, first.extra) == ("Ebb", "A. Page", 1900, {"collection": "Tides"})
    assert (lines([first]), first.scheme) == ([[EBB[:2], EBB[2:3]]], notation.parse("aba"))
    assert (second.lines, second.end_words, schemes([second])) == (["海上潮生", "月下生"], ["生", "生"], ["aa"])


def test_other_tables_stay_tables_and_a_wrong_choice_is_explained():
    numbered = "poem,stanza,line,text,rhymeids\n" + "".join(
        f'Ebb,1,{n},"{line}",{n % 2}\n' for n, line in enumerate(EBB)
    )
    assert document(numbered, "poems.csv").format == "table"
    assert document(written(), format="table").format == "table"
    with pytest.raises(ReadError, match="headings POEM, STANZA, LINE and RHYMEIDS"):
        poems("\n".join(EBB), format="poepy")
