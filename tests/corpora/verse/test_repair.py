import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.verse import InputError, Stanza, notation
from corpora.verse.broken import broken_lines
from corpora.verse.repair import REPAIRS, repair, undo
from tests.corpora.formats.support import original_lines

A, B = "Der Müller ſteht am Wehr und ſchaut den Wellen nach/", "Das Waſſer läuft davon und hält ihn lange wach/"
C, D = "Er hat das ganze Korn ſchon vor der Nacht gemahlen/", "Und morgen kommt der Herr und wird es nicht bezahlen."
WHOLE = [A, B, C, D]
C_HEAD = C.removesuffix(" gemahlen/")


@pytest.mark.parametrize("letters", [None, "aabb"])
@pytest.mark.parametrize(
    ("printed", "code"),
    [
        ([A, B, "", C, "— —", D], "wordless_line"),
        (["II.", *WHOLE], "stanza_number"),
        ([f"2. {A}", B, C, D], "stanza_number"),
        ([A, B + " 10", C + " [3]", D], "line_number"),
        ([f"{n} {line}" for n, line in enumerate(WHOLE, 9)], "line_number"),
        ([A, B, C, D + " (2x)"], "repeat_mark"),
        ([A, B, C_HEAD + " ge-", "mahlen/", D], "turnover"),
        ([A, B, C_HEAD, "gemahlen/", D], "turnover"),
        ([A, B, "(mahlen/", C_HEAD + " ge-", D], "turn_up"),
        ([A, B + " (mahlen/", C_HEAD + " ge-", D], "turn_up"),
    ],
)
def test_evident_faults_are_mended_with_or_without_a_scheme(printed, code, letters):
    lines, repairs = repair(printed, letters and notation.parse(letters))
    assert lines == WHOLE
    assert {done.code for done in repairs} == {code} <= REPAIRS.keys()


@pytest.mark.parametrize(
    "printed", [[f"{A} {B}", C, D], [A, B, "Er hat das ganze Korn ſchon vor der", "Nacht gemahlen/", D]]
)
def test_the_schemes_length_is_evidence(printed):
    assert repair(printed, notation.parse("aabb"))[0] == WHOLE


@pytest.mark.parametrize(
    ("printed", "letters"),
    [
        ([f"{A} {B}", C, D], None),
        (WHOLE, "aab"),
        (WHOLE, "aabbc"),
        ([A, B, C_HEAD, "gemahlen/", D], "aabcc"),
        (["The harbour empties slowly with the turning tide", "Alone,", "And every boat is lying on its side"], None),
        (
            ["The harbour empties slowly with the tide", "of stone;", "And every boat is lying on its side", "Alone."],
            None,
        ),
        (["the harbour empties slowly in the morning", "a gull", "and every boat is lying in the mud"], None),
        (["99 boats lay in the bay", "(The tide was out", "All day) in 1905", "At half past 4.30"], None),
    ],
)
def test_real_lines_are_left_alone(printed, letters):
    assert repair(printed, letters and notation.parse(letters)) == (printed, [])


pieces = st.sampled_from([*WHOLE, "", "3.", f"1. {A}", C_HEAD, C_HEAD + " ge-", "mahlen/", "(mahlen/", f"{A} {B} 5"])


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(pieces, max_size=7), st.sampled_from([None, "aabb", "aa", "abab"]), st.randoms(use_true_random=False))
def test_repairs_can_be_undone_in_any_order_that_is_allowed(printed, letters, random):
    lines, repairs = repair(printed, letters and notation.parse(letters))
    stanza = Stanza(lines, repairs=repairs)
    while stanza.repairs:
        assert original_lines(stanza) == printed
        try:
            stanza = undo(stanza, random.randrange(len(stanza.repairs)))
        except InputError:
            stanza = undo(stanza)
    assert stanza == Stanza(printed, problems=stanza.problems)


def test_undoing_a_join_drops_the_scheme_and_marks_the_cut():
    scheme = notation.parse("aabb")
    lines, repairs = repair([A, B, C_HEAD + " ge-", "mahlen/", D], scheme)
    stanza = undo(Stanza(lines, scheme=scheme, repairs=repairs))
    assert (stanza.scheme, stanza.broken_lines) == (None, {2})


def test_lines_that_changed_since_cannot_be_restored():
    with pytest.raises(InputError, match="changed"):
        undo(Stanza([B], repairs=repair([f"2. {A}"])[1]))


@pytest.mark.parametrize(
    ("lines", "language", "broken"),
    [
        (["Das Korn ge-", "Das Rad -", "Das Waſ¬"], "de", [0, 2]),
        (["The tide-", "The side--"], "en", []),
        (["The har-", "bour wall"], "en", [0]),
    ],
)
def test_a_hyphen_on_a_word_breaks_a_line_but_a_dash_does_not(lines, language, broken):
    assert [problem.line for problem in broken_lines(lines, language)] == broken
