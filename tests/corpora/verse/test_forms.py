import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.verse import Poem, Scheme, Stanza, notation
from corpora.verse.forms import BUILT_IN, PatternError, Rhymes, VerseForm, name_form


def rhymes(letters, words=""):
    """A whole poem's scheme, with a space at each stanza break."""
    return Rhymes(notation.parse(letters).groups, [len(notation.parse(s)) for s in letters.split()], words.split())


def by_stanza(letters, words=""):
    return Rhymes.of_stanzas([notation.parse(stanza) for stanza in letters.split()], words.split())


def canto(*stanzas, printed_apart=True):
    """Stanzas that each have rhymes of their own."""
    groups = [(n, group) for n, stanza in enumerate(stanzas) for group in notation.parse(stanza).groups]
    return Rhymes(groups, [len(stanza) for stanza in stanzas] if printed_apart else [len(groups)])


def verdict(poem, forms=BUILT_IN):
    found = name_form(poem, forms)
    return found and (found.form, *found.departing)


REGULAR = {
    "petrarchan_sonnet": """abbaabbacdecde, abba abba cdc dcd, abbaabba cdedce, abba abba cde edc, abba abba ccd eed,
        abba abba ccd ede, abba abba cc dede, abab abab cdc dcd, abab baba cde cde, abba abba cddc ee, abbaabbacddc ee,
        abba abba cac aca, abab abab cdc dcc, abbaabbac dcdcd, a b b a a b b a c d e c d e""",
    "shakespearean_sonnet": """abab cdcd efef gg, ababcdcdefef gg, ababcdcd efefgg, ababcdcdefefgg, abab cdcd efe fgg,
        abab cdcd aeae ff, abab cdcd efef aa, abab bcbc dede ff, abab abab cdcd ee""",
    "spenserian_sonnet": "abab bcbc cdcd ee, ababbcbccdcdee, abab bcbc cdcd aa",
    "sonnet": """abba cddc efg efg, abab cdcd eef ggf, abab cdcd efe fef, abba cddc effe gg, ababacdcedefef,
        aabb ccdd eef ggf, aab ccb deed fggf""",
    "tailed_sonnet": "abba abba cdc dcd dee, abba abba cde cde eff fgg ghh",
    "ottava_rima": "abababcc, abababcc dededeff, abababccdededeff, abababcc abababcc abababcc",
    "rhyme_royal": "ababbcc, ababbcc dedeeff, ababbccdedeeff",
    "spenserian_stanza": "ababbcbcc, ababbcbcc dedeefeff",
    "terza_rima": """aba bcb cdc d, aba bcb cdcd, aba bcb cdc ded ee, ababcbcdcdede,
        aba bcb cdc ded, aba bcb cac ada d""",
    "villanelle": "aba aba aba aba aba abaa, abaabaabaabaabaabaa",
    "couplets": "aabb, aabbccddeeffgg, aa bb cc, aabb ccdd eeff, aabbaaccdd, aabb aabb aabb",
    "onegin_stanza": "ababccddeffegg",
    "decima": "abbaaccddc",
    "triolet": "abaaabab",
    "ballade": "ababbcbc ababbcbc ababbcbc bcbc",
    "sestina": "abcdef faebdc cfdabe ecbfad deacfb bdfeca eca",
    "ghazal": "aa -a -a -a -a",
    "monorhyme": "aaaaaa, aaaaaaaaaaaaaa, aaaa bbbb cccc",
}
NO_FORM = """a, aa, abab, abba, aab-, ababcc, --------------, ---- ---- --- ---, -a-a -b-b -c-c dd, abab cdcd,
    abab cdcd efef ghgh, ababccb dedeffe, abababab, abab abab abab, abababababababab, -a-a-a-a-a-a-a-a-a-a, aba cdc efe,
    aaa bbb ccc, aabccb ddeffe, ababa-c, abab ab cc de, aabb ---- ccdd ----, abba abba --- ---, -aabbccddee-ff,
    abababab-b"""


@pytest.mark.parametrize("form", BUILT_IN, ids=lambda form: form.key)
def test_each_form_is_named_however_it_is_printed(form):
    examples = [letters.strip() for letters in REGULAR[form.key].split(",")]
    assert {letters: verdict(rhymes(letters)) for letters in examples} == dict.fromkeys(examples, (form.key,))


def test_free_verse_and_other_stanzas_get_no_name():
    assert {letters: found for letters in NO_FORM.split(",") if (found := verdict(rhymes(letters)))} == {}
    assert name_form(Rhymes([], [])) is None


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        ("abba ab-a cde cde", ("petrarchan_sonnet", 6)),
        ("abba acca def def", ("petrarchan_sonnet", 5, 6)),
        ("abba abba cd- cd-", ("petrarchan_sonnet", 10, 13)),
        ("abab c-c- efef gg", ("shakespearean_sonnet", 5, 7)),
        ("abab c-c- efef --", ("shakespearean_sonnet", 5, 7, 12, 13)),
        ("-b-b c-c- efef --", None),
        ("abab cdcd eeee ff", ("shakespearean_sonnet", 9, 11)),
        ("abba cddc ef- ef-", ("sonnet", 10, 13)),
        ("abab-bcc", ("ottava_rima", 4)),
        ("aba bcb cdc ded -", ("terza_rima", 10, 12)),
        ("aba aba a-a aba aba abaa", ("villanelle", 7)),
        ("aabbbccddee", ("couplets", 4)),
        ("aabb--ccddeeff", ("couplets", 4, 5)),
    ],
)
def test_a_near_miss_keeps_the_name_and_has_its_lines_marked(letters, expected):
    assert verdict(rhymes(letters)) == expected


@pytest.mark.parametrize("printed_apart", [True, False])
def test_a_long_poem_may_slip_now_and_then_but_not_in_every_stanza(printed_apart):
    stanzas = ["abababcc"] * 100
    stanzas[3], stanzas[50], stanzas[70] = "abab-bcc", "ababab--", "ababacc"
    form, *lines = verdict(canto(*stanzas, printed_apart=printed_apart))
    assert (form, lines) == ("ottava_rima", [28, 406, 407, *range(560, 567)])
    assert verdict(canto(*["abab-bcc"] * 100, printed_apart=printed_apart)) is None


def test_a_repeated_word_rhymes_though_the_scheme_leaves_it_unmarked():
    words = "go sea know  low free go  slow tree know  snow be go  flow me know  glow key go know"
    assert verdict(rhymes("aba aba aba aba aba abaa".replace("aa", "--"), words)) == ("villanelle",)
    order = REGULAR["sestina"]
    assert verdict(rhymes("------ " * 6 + "---", " ".join(order.replace(" ", "")))) == ("sestina",)


def test_a_villanelle_in_slant_rhyme_is_known_by_its_refrains():
    letters = "aba a-a aba --a -ba a-aa"
    words = "home sea {0} comb day home foam free {0} arm sky home warm tree {0} roam you home {0}"
    found = name_form(rhymes(letters, words.format("loam")))
    assert (found.form, found.irregular) == ("villanelle", True)
    assert verdict(rhymes(letters)) is None
    assert verdict(rhymes(letters, words.format("home"))) is None


def test_a_long_poem_needs_a_sonnet_at_its_head_to_be_a_tailed_one():
    assert verdict(canto(*["abbacc"] * 15)) is None


def test_a_short_stanza_at_the_head_of_a_canto_is_all_that_departs():
    assert verdict(canto("abab", *["ababbcbcc"] * 6)) == ("spenserian_stanza", 0, 1, 2, 3)


def test_a_returning_rhyme_with_a_new_letter_is_known_by_its_spelling_or_sounds():
    letters, words = "abab cdcd efef gg", "sand {} hand {} say night way light bright cold sight old sea free"
    assert verdict(rhymes(letters, words.format("day", "play"))) == ("spenserian_sonnet",)
    unlike = rhymes(letters, words.format("grey", "weigh"))
    assert verdict(unlike) == ("shakespearean_sonnet",)
    sounds = ["eɪ" if line in (1, 3, 4, 6) else "" for line in range(14)]
    assert verdict(Rhymes(unlike.groups, [4, 4, 4, 2], unlike.words, sounds=sounds)) == ("spenserian_sonnet",)


def test_a_shared_inflection_does_not_make_two_rhymes_one():
    words = "obras manos vanos cobras hebras dedos miedos quiebras luz mar sol cruz dar farol"
    assert verdict(rhymes("abba cddc efg efg", words)) == ("sonnet",)


def test_with_stanzas_alone_a_name_that_needs_links_between_them_is_presumed_from_the_end_words():
    def named(letters, words=""):
        found = name_form(by_stanza(letters, words))
        return found and (found.form, found.presumed)

    first, sestet = "Leben Nacht wacht geben", "Herz Baum Land Schmerz Traum Sand"
    assert named("abba abba abc abc", f"{first} streben Macht sacht eben {sestet}") == ("petrarchan_sonnet", True)
    assert named("abba abba abc abc", f"{first} Garten Licht nicht warten {sestet}") == ("sonnet", True)
    assert named("abab abab abab aa") == ("shakespearean_sonnet", True)
    assert named("aba aba aba a", "vita oscura smarrita dura forte paura morte trovai scorte entrai") == (
        "terza_rima",
        True,
    )
    assert named("aba aba aba") is None
    assert named("abcd abcd abc abc") is None
    assert named("abababcc abababcc") == ("ottava_rima", False)
    assert Rhymes.of(Poem([Stanza(["a", "b"], scheme=Scheme("aa")), Stanza(["c", "d"])])) is None


def test_an_own_form_wins_a_tie_and_yields_to_a_better_fit():
    forms = (VerseForm.read("french", "ABBA ABBA CCD (EED|EDE)"), *BUILT_IN)
    assert verdict(rhymes("abba abba ccd ede"), forms) == ("french",)
    assert verdict(rhymes("abba abba cdc dee"), forms) == ("petrarchan_sonnet",)


@pytest.mark.parametrize(
    ("pattern", "fitting", "other"),
    [
        ("aabccb ...", "aabccb ddeffe gghiih", "aabccb ddeeff"),
        ("-a-a…", "-a-a -b-b -c-c", "abab cdcd efef"),
        ("xaxa ..", "-a-a -b-b -c-c", "abab cdcd efef"),
        ("wxwx . . .", "abab cdcd efef", "-a-a -b-b -c-c"),
        ("a b a b ...", "abab cdcd efef", "ababbb"),
        ("a b b a / c d d c", "abba cddc", "abab cdcd"),
        ("abab bcbc ...", "abab bcbc cdcd dede", "abab cdcd efef ghgh"),
        ("aaab cccb ...", "aaab cccb dddb eeeb fffb", "aaab cccb ddde fffe gggh"),
        ("A1bA2 / abA1A2", "aba abaa", "aba cdcc"),
        ("aab\r\n\r\nabb", "abb", "aba"),
    ],
)
def test_the_notation(pattern, fitting, other):
    forms = [VerseForm.read("own", pattern)]
    assert (verdict(rhymes(fitting), forms), verdict(rhymes(other), forms)) == (("own",), None)


@pytest.mark.parametrize(
    ("pattern", "code"),
    [
        (" \n", "empty"),
        ("(|)", "empty"),
        ("abäb", "stray"),
        ("abab x12", "stray"),
        ("(abab)", "brackets"),
        ("((aa|bb)|cc)", "brackets"),
        ("abab|abba", "brackets"),
        ("... aa", "repeats"),
        ("aa ... bb ...", "repeats"),
        ("abcd ...", "unrhymed"),
        ("a" * 201, "long"),
        ("(a|b)" * 100, "long"),
    ],
)
def test_a_faulty_pattern_is_refused_with_its_cause(pattern, code):
    with pytest.raises(PatternError) as error:
        VerseForm.read("own", pattern)
    assert error.value.code == code


@given(st.lists(st.text("aabc-?", min_size=1, max_size=4) | st.just("..."), max_size=5), st.integers(0, 999))
def test_any_pattern_that_can_be_read_can_be_tried_on_any_poem(parts, seed):
    try:
        form = VerseForm.read("own", " ".join(parts))
    except PatternError:
        return
    chance = random.Random(seed)
    for lines in range(1, 25):
        cut = chance.randrange(lines)
        lengths = [length for length in (cut, lines - cut) if length]
        found = name_form(Rhymes(chance.choices("aab", k=lines), lengths, across_stanzas=seed % 2), [form])
        assert not found or set(found.departing) <= set(range(lines))
