import pytest

from corpora.formats import ReadError
from corpora.verse import notation
from tests.corpora.formats.support import BOAT, EBB, FLOOD, MILL, codes, document, lines, poems, schemes, text


@pytest.mark.parametrize(
    ("header", "letters"),
    [("a a *", "aabbccdd"), ("a b a b *", "ababcdcd"), ("a b c b*", "abcbdefe"), ("x y x y z A z A", "ababcdcd")],
)
def test_a_star_repeats_the_pattern_with_new_letters(header, letters):
    assert schemes(poems(text("TITLE Ebb", f"RHYME {header}", EBB + FLOOD))) == [letters]


def test_a_pattern_that_does_not_come_out_even_is_unusable():
    assert codes(poems(text("RHYME a a a *", EBB))[0].stanzas[0]) == ["unusable_scheme"]


def test_headers_hold_until_the_next_and_doubled_ones_go_in_turn():
    first, second = ["RHYME a b a b", "RHYME-POEM a b a b"], ["RHYME a a b b", "RHYME-POEM b b 10 10"]
    found = poems(text("AUTHOR Ann Page", "TITLE Ebb", first, second, EBB, FLOOD, "TITLE", "RHYME a b c b", FLOOD, EBB))
    assert [(poem.title, poem.author) for poem in found] == [("Ebb", "Ann Page"), (None, "Ann Page")]
    assert schemes(found) == ["abab", "aabb", "abcb", "abcb"]
    assert [poem.scheme for poem in found] == [notation.parse("ababbbcc"), None]


def test_a_poems_scheme_with_a_gap_is_unusable():
    (poem,) = poems(text(["RHYME a b a b", "RHYME-POEM a b a b"], EBB, "RHYME a b a b", FLOOD))
    assert (poem.scheme, codes(poem), schemes([poem])) == (None, ["unusable_scheme"], ["abab", "abab"])


def test_pgold_knows_rhymes_across_stanzas_only_where_its_numbers_run_on():
    data = text("POEM0 a b\n1 2\n1 2", "POEM0 c d\n1 2\n2 1", "POEM1 e f\n1 1\n1 1", "POEM1 g h\n1 1\n1 1")
    found = poems(data)
    assert lines(found) == [[["a", "b"], ["c", "d"]], [["e", "f"], ["g", "h"]]]
    assert [poem.scheme for poem in found] == [notation.parse("abba"), None]
    with pytest.raises(ReadError, match="line 16"):
        poems(data + "stray words")


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("rest", ["ide stone\n", ""])
def test_a_pgold_record_without_its_beginning_is_named_and_the_others_are_read(place, rest):
    records = ["POEM0 tide side\n1 1\n1 1", "POEM1 quay sea\n1 1\n1 1"]
    records.insert(place, f"{rest}1 2 1 2\n1 2 1 2")
    found = document(text(*records))
    assert (lines(found.poems), schemes(found.poems)) == ([[["tide", "side"]], [["quay", "sea"]]], ["aa", "aa"])
    assert found.warnings[0].endswith(f"1. They begin in these lines: {4 * place + 1} (“{rest.strip() or '1 2 1 2'}”).")


def test_lines_in_utf8_and_in_an_older_encoding_may_be_mixed():
    data = text("RHYME a b a b", BOAT, "").encode() + text(MILL).encode("mac-roman")
    assert poems(data)[0].lines == BOAT + MILL


def test_a_terminals_colour_codes_hide_no_keyword():
    assert poems("\x1b[31mTITLE Ebb\x1b[0m\nRHYME a b a b\n" + "\n".join(EBB))[0].title == "Ebb"
    assert schemes(poems("POEM0 tide side\n1 1\n\x1b[31m1 1\x1b[0m\n")) == ["aa"]
