import pytest

from corpora.formats import ReadError
from tests.corpora.formats.support import BOAT, EBB, FLOOD, MILL, codes, document, lines, poems, schemes, text

PROSE = [
    "These verses were found in a drawer of the harbour office, where they",
    "had lain for many years among the tide tables, and they are printed",
    "here just as they stood, with no more than a comma added now and then",
    "by the editor.",
]


@pytest.mark.parametrize(
    "data",
    [
        text("Ebb and Flood", "by Ann Page", EBB, FLOOD),
        text("Ebb and Flood", "Ann Page", EBB, "* * *", FLOOD),
        text(["Ebb and Flood", "by Ann Page"], EBB, FLOOD),
        text(["Ebb and Flood", "Ann Page"], "I.", EBB, "II.", FLOOD),
        text("Ebb and Flood", ["1.", *EBB], ["2.", *FLOOD], "— Ann Page"),
        text(["Title: Ebb and Flood", "Author: Ann Page"], EBB, FLOOD, "THE END"),
        text(["Ebb and Flood", "============="], "by Ann Page", "(for my brother)", EBB, FLOOD),
        text(["# Ebb and Flood", "by Ann Page"], EBB, FLOOD),
        text("Ebb and Flood", "by Ann Page", PROSE, "PART I", EBB, "PART II", FLOOD),
        text("Ebb and Flood", "by Ann Page", EBB, FLOOD).replace("\n", "\n\n"),
        "\n \n" + text("Ebb and Flood", "by Ann Page", EBB, FLOOD).replace("\n", " \t\r\n  "),
    ],
)
def test_a_title_and_an_author_are_not_verse(data):
    (poem,) = poems(data)
    assert (poem.title, poem.author, lines([poem])) == ("Ebb and Flood", "Ann Page", [[EBB, FLOOD]])


@pytest.mark.parametrize(
    ("data", "titles"),
    [
        (text("Ebb", EBB, FLOOD, "The last flood", FLOOD, EBB), ["Ebb", "The last flood"]),
        (text(["EBB", *EBB], FLOOD, ["FLOOD", *FLOOD], EBB), ["EBB", "FLOOD"]),
        (text(["Low Water", *EBB], FLOOD, "", ["High Water", *FLOOD], EBB), ["Low Water", "High Water"]),
        (text("Ebb", EBB, FLOOD, "(1821)", "Autumn 1914", FLOOD, EBB, "Dover, May 1922"), ["Ebb", "Autumn 1914"]),
        (text("I", EBB, FLOOD, "II", FLOOD, EBB), ["I", "II"]),
        (text("Ebb.", EBB, FLOOD, "\n\nWho comes in?", FLOOD, EBB), ["Ebb.", "Who comes in?"]),
        (text("SEA", "CONTENTS", ["Ebb 1", "Flood 2"], "EBB", EBB, FLOOD, "FLOOD", FLOOD, EBB), ["EBB", "FLOOD"]),
    ],
)
def test_titles_part_poems(data, titles):
    found = poems(data)
    assert ([poem.title for poem in found], lines(found)) == (titles, [[EBB, FLOOD], [FLOOD, EBB]])


def test_a_stanza_of_one_line_is_kept():
    refrain = ["And the sea comes in."]
    assert lines(poems(text("Ebb", EBB, refrain, FLOOD, refrain))) == [[EBB, refrain, FLOOD, refrain]]


@pytest.mark.parametrize(
    "verses",
    [
        ["The tide is out", "The gulls all shout"],
        ["I", "walk", "alone"],
        ["The tide went out", "by Dover Strand", *EBB],
    ],
)
def test_verse_is_not_taken_for_a_title_a_number_or_a_byline(verses):
    assert lines(poems(text(verses, EBB))) == [[verses, EBB]]


def test_one_line_under_a_marker_is_verse():
    assert lines(poems(text(["[Intro]", "Yeah"], ["[Hook]", *EBB]))) == [[["Yeah"], EBB]]


def test_markers_in_lyrics_part_stanzas_and_are_not_verse():
    (poem,) = poems("\n".join(["[Verse 1: Ann]", *EBB, "[Hook]", *FLOOD[:3], FLOOD[3] + " (x2)", "", "Chorus:", *EBB]))
    assert lines([poem]) == [[EBB, FLOOD, EBB]]
    assert [stanza.extra["section"] for stanza in poem.stanzas] == ["Verse 1: Ann", "Hook", "Chorus"]


def test_letters_typed_after_the_lines_are_the_scheme():
    found = poems(text([f"{line}   {letter}" for line, letter in zip(EBB, "abab", strict=True)]))
    assert (lines(found), schemes(found)) == ([[EBB]], ["abab"])


def test_gutenbergs_header_and_licence_are_not_verse():
    header = ["The Project Gutenberg eBook of Ebb", "Title: Ebb", "Author: Ann Page", "Release date: May 1, 2004"]
    start, end = (f"*** {word} OF THE PROJECT GUTENBERG EBOOK EBB ***" for word in ("START", "END"))
    found = document(text(header, start, "Produced by volunteers", EBB, end, FLOOD))
    assert [(p.title, p.author, p.year, p.lines) for p in found.poems] == [("Ebb", "Ann Page", None, EBB)]
    assert "Gutenberg" in found.licence


def test_prose_is_left_out_with_a_warning_or_kept_as_doubtful():
    assert "These verses were found" in document(text(PROSE, EBB)).warnings[0]
    assert [codes(stanza) for stanza in poems(text(PROSE, EBB), repair=False)[0].stanzas] == [["doubtful_verse"], []]
    with pytest.raises(ReadError, match="Only prose"):
        poems(text(PROSE))


def test_verse_with_a_comma_in_each_line_is_not_a_table():
    verses = ["Out, tide", "In, tide", "Up, boat", "Down, boat"]
    assert lines(poems(text(verses))) == [[verses]]


RUSSIAN = ["Вода ушла, и берег пуст,", "Над морем дремлет старый куст"]
CZECH = ["Řeka se tiše k moři šine,", "a žádná loď už nepřipluje"]
CHINESE = ["潮水退去港口空", "一只海鸥立晚风", "小船静静沙上卧", "远山渐入暮云中"]


@pytest.mark.parametrize(
    ("verses", "encoding"),
    [(verses, name) for verses in (MILL, BOAT) for name in ("cp1252", "mac-roman", "utf-16", "utf-16-be", "utf-8-sig")]
    + [(MILL, "cp850"), (["It’s the tide—", "“Come in,” she cried"], "mac-roman"), (["The tide", "A café"], "cp1252")]
    + [(RUSSIAN, name) for name in ("cp1251", "koi8-r")]
    + [(CZECH, name) for name in ("cp1250", "iso8859-2")]
    + [(verses, name) for verses in (CZECH, RUSSIAN) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")]
    + [(CHINESE, "gb2312")],
)
def test_the_encoding_is_guessed(verses, encoding):
    assert poems(text(verses).encode(encoding))[0].lines == verses


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_down_a_file_counts(encoding):
    assert poems(text(*[EBB] * 2000, MILL).encode(encoding))[-1].lines[-4:] == MILL


def test_twice_encoded_text_is_put_right():
    assert poems(text(MILL).encode().decode("cp1252"))[0].lines == MILL


def test_choices_override_the_guesses():
    found = document(text(["RHYME a a", "Mühle"]).encode("cp1252"), encoding="cp850", format="text", language="French")
    assert (found.format, found.encoding) == ("text", "cp850")
    assert [(poem.language, poem.lines) for poem in found.poems] == [("fr", ["RHYME a a", "M³hle"])]
