import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from corpora import formats
from corpora.verse import Poem, Problem, Repair, Scheme, Stanza, YearOf, notation
from tests.corpora.formats.support import EBB, FLOOD, poems
from tests.shared import needs_shared, tei_schema
from tests.strategies import schemes

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
characters = st.characters(exclude_categories=["Cc", "Cs"], exclude_characters="\ufffe\uffff")
odd = st.sampled_from([*"=+-@'\"<>&,;|\t ſͤ\u2028\xa0\ufeff", "]]>", "&amp;", "  ", "tide"])
texts = st.lists(characters | odd, min_size=1, max_size=8).map("".join)
extras = st.dictionaries(st.sampled_from(["basis", "note", "suggestion"]), texts | st.integers(0, 9), max_size=2)
field_names = texts | st.sampled_from(["date", "text", "field_text", "scheme", "Title", "poem_data", ""])
field_values = texts | st.sampled_from(["", "007", None, True, -3, 1.5, [], ["sea", "night"], {"shelf": [1]}])


@st.composite
def stanzas(draw):
    lines = draw(st.lists(texts, min_size=1, max_size=5))
    stanza = Stanza(lines, [], draw(st.none() | schemes(len(lines))), draw(st.none() | texts), extra=draw(extras))
    stanza.end_words[0] = draw(st.just(stanza.end_words[0]) | texts)
    stanza.problems = [Problem("note", draw(texts), 0)]
    stanza.repairs = draw(
        st.lists(st.builds(Repair, st.just("turnover"), st.just(0), st.tuples(texts), st.just(())), max_size=1)
    )
    return stanza


@st.composite
def any_poems(draw):
    facts = [draw(texts), draw(st.none() | texts), draw(st.none() | texts), draw(st.none() | st.integers(-800, 2100))]
    poem = Poem(draw(st.lists(stanzas(), min_size=1, max_size=3)), *facts, draw(st.sampled_from([None, "de", "gsw"])))
    poem.scheme, poem.extra = draw(st.none() | schemes(len(poem.lines))), draw(extras)
    poem.year_of = None if poem.year is None else draw(st.none() | st.sampled_from(YearOf))
    poem.extra |= draw(st.dictionaries(field_names, field_values, max_size=3))
    poem.author_fields = frozenset(name for name in poem.fields if draw(st.booleans()))
    if draw(st.booleans()):
        poem.year, poem.date = draw(st.sampled_from([(1650, "17th century"), (1640, "1640–45"), (-8, "8 BC")]))
    return poem


def written(found, to, **more):
    return "".join(formats.write(found, to, **more))


@pytest.mark.parametrize("to", ["jsonl", "tei", "csv", "poepy"])
@seeded
@given(found=st.lists(any_poems(), min_size=1, max_size=2))
def test_export_then_import_changes_nothing(to, found):
    assert poems(written(found, to)) == found


@pytest.mark.parametrize("to", ["jsonl", "tei", "csv", "poepy"])
def test_what_a_year_is_the_date_of_is_written_only_where_known(to):
    unknown, known = (written([Poem([Stanza(EBB)], year=1850, year_of=of)], to) for of in (None, YearOf.FIRST_PRINT))
    assert "year_of" not in unknown and "<date" not in unknown
    assert "first_print" in known


@seeded
@given(data=st.data(), sizes=st.lists(st.integers(1, 30), min_size=1, max_size=3))
def test_pgold_keeps_end_words_and_rhymes(data, sizes):
    whole = data.draw(schemes(sum(sizes))).without_assonance()
    poem = Poem([Stanza(["the Tide,"] * size) for size in sizes], scheme=whole)
    (back,) = poems(written([poem], "pgold"))
    assert back.end_words == ["tide"] * sum(sizes)
    assert [stanza.scheme for stanza in back.stanzas] == [whole.select(span) for span in poem.spans()]
    # The format cannot tell a poem's scheme from none where it only repeats the stanzas' numbers.
    restarts = all(whole.groups[span.start : span.stop] == whole.select(span).groups for span in poem.spans())
    assert back.scheme == (None if restarts else whole)


def varied():
    guess = {"suggestion": {"groups": [0, 1, 0, 1], "confidence": 0.9}}
    many = Stanza([f"Line {n} of the tide" for n in range(60)], scheme=Scheme(n // 2 for n in range(60)))
    gold = Stanza(EBB, scheme=notation.parse("abab a~b"), extra={"basis": "curator"} | guess)
    return [
        Poem([gold, Stanza(FLOOD, extra=guess)], "1 & <2>", "Ebb", "A. Page", 1900, "en", notation.parse("ababCdCd")),
        Poem([many], "long"),
    ]


@pytest.mark.parametrize("to", ["jsonl", "tei", "csv", "poepy"])
def test_a_suggestion_never_comes_back_as_a_persons_scheme(to):
    back = poems(written(varied(), to))
    assert back == varied()
    assert back[0].stanzas[1].scheme is None


def test_tei_marks_the_models_scheme_and_golds_basis():
    root = etree.fromstring(written(varied(), "tei", title="Harbour", notes=["CC0"]).encode())
    gold, guessed = root.findall(".//{*}div")[0].findall("{*}lg")
    assert (gold.get("resp"), gold.findtext("{*}note[@type='basis']")) == (None, "curator")
    assert (guessed.get("rhyme"), guessed.get("resp")) == ("abab", "#model")
    assert [(mark.get("label"), mark.text) for mark in gold.iter("{*}rhyme")][:2] == [("a", "tide"), ("b", "alone")]
    assert (root.findtext(".//{*}title"), root.findtext(".//{*}availability/{*}p")) == ("Harbour", "CC0")


def test_tei_gives_no_assonance_the_letters_of_a_rhyme():
    poem = Poem([Stanza(EBB, scheme=notation.parse("AbAb"))], "p")
    text = written([poem], "tei")
    group = etree.fromstring(text.encode()).find(".//{*}lg")
    marks = [(mark.get("label"), mark.get("type")) for mark in group.iter("{*}rhyme")]
    assert (group.get("rhyme"), marks) == ("abcb", [("a", "assonance"), ("b", None), ("c", "assonance"), ("b", None)])
    assert poems(text) == [poem]
    earlier_release = text.replace('<note type="assonance">AbAb</note>', "").replace('"abcb"', '"AbAb"')
    assert poems(earlier_release) == [poem]
    assert poems(text.replace('"abcb"', '"abab"'))[0].stanzas[0].scheme == notation.parse("abab")


def test_tei_written_into_again_keeps_only_the_new_assonance():
    data = written([Poem([Stanza(EBB, scheme=notation.parse("AbAb"))], "p")], "tei").encode()
    for letters in ("abcb", "aBaB", "abac", None):
        poem = Poem([Stanza(EBB, scheme=letters and notation.parse(letters))], "p")
        data = formats.write_back(formats.SourceFile("p.xml", data), {"p": poem})
        assert poems(data)[0].stanzas[0].scheme == poem.stanzas[0].scheme
        assert etree.fromstring(data).find(".//{*}lg").get("rhyme") == (letters and letters.replace("aBaB", "abac"))


def test_a_scheme_edited_in_one_csv_column_only_is_not_trusted():
    table = written([Poem([Stanza(EBB, scheme=notation.parse("abab"))], "p")], "csv")
    (stanza,) = poems(table.replace(",abab,", ",abba,"))[0].stanzas
    assert (stanza.scheme, stanza.source_scheme) == (None, "abba")


@needs_shared
def test_written_tei_is_valid():
    schema = tei_schema()
    for export in (written(varied(), "tei", notes=["CC0", "From a test"]), written([], "tei")):
        schema.assertValid(etree.fromstring(export.encode()))
