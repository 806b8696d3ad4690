"""TEI as other projects encode it: parts, dates, credits, and further ways to mark rhyme."""

import pytest

from corpora import formats
from corpora.verse import YearOf, notation
from tests.corpora.formats.support import EBB, FLOOD, MILL, document, lg, lines, poems, schemes, tei


def div(heading, *content, attributes=""):
    return f"<div {attributes}><head>{heading}</head>{''.join(content)}</div>"


def header(source="", titles="", more=""):
    return f"<fileDesc><titleStmt>{titles}</titleStmt><sourceDesc>{source}</sourceDesc></fileDesc>{more}"


@pytest.mark.parametrize(
    "ebb",
    [
        div("Ebb", div("Boys", lg(EBB)), div("Girls", lg(FLOOD)), attributes='type="textpart" subtype="poem"'),
        div("Ebb", div("Turn", lg(EBB)), div("Stand", lg(FLOOD)), attributes='type="ode"'),
        div("Ebb", div("PART THE FIRST.", lg(EBB)), div("Part II", lg(FLOOD))),
        div("Ebb", *(div("Morning", lg(verses), attributes='type="part"') for verses in (EBB, FLOOD))),
        div("Ebb", f"<sp><speaker>Ann</speaker>{lg(EBB)}</sp><sp><speaker>Ben</speaker>{lg(FLOOD)}</sp>"),
        div("XII.", '<head type="dedication">To my sister</head><head>Ebb</head>', lg(EBB), lg(FLOOD)),
        div("Preface", f"<p>As one says: <quote>{lg(MILL)}</quote></p>") + div("Ebb", lg(EBB), lg(FLOOD)),
    ],
    ids=range(7),
)
def test_parts_speakers_and_quotations_are_not_poems(ebb):
    found = poems(tei(ebb + div("Mühle", lg(MILL))))
    assert ([poem.title for poem in found], lines(found)) == (["Ebb", "Mühle"], [[EBB, FLOOD], [MILL]])


@pytest.mark.parametrize(("headings", "count"), [("Ann Ben Ann", 1), ("Song Another Song", 3), ("I II III", 3)])
def test_headings_that_take_turns_are_speakers(headings, count):
    parts = [div(heading, lg(verses)) for heading, verses in zip(headings.split(), (EBB, FLOOD, MILL), strict=True)]
    assert len(poems(tei(div("By the Sea", *parts)))) == count


def test_the_bodys_heading_is_the_title_of_its_one_poem():
    data = tei(f"<head><title>Ebb</title></head>{lg(EBB)}", header(titles="<title>A Corpus</title>"))
    assert poems(data)[0].title == "Ebb"


def test_an_anthologys_first_poet_is_not_given_every_poem():
    body = div("Ebb", lg(EBB)) + div("Flood", lg(FLOOD), "<signed>Ben Ost</signed>")
    found = document(tei(body, header(titles="<author>Ann Page</author><author>Ben Ost</author>")))
    assert [poem.author for poem in found.poems] == [None, "Ben Ost"]
    assert "several authors" in found.warnings[0]


@pytest.mark.parametrize(
    ("source", "year", "of"),
    [
        ("<listPerson><person><birth><date>1820</date></birth></person></listPerson>", None, None),
        ("<bibl><publisher>Project Gutenberg</publisher><date>2004</date></bibl>", None, None),
        ("<bibl><date notBefore='1820' notAfter='1890'/></bibl>", None, None),
        ("<bibl><date>2018-03-02</date></bibl><bibl><date>1871</date></bibl>", 1871, YearOf.EDITION),
        ("<bibl>Page, Ann (1820–1890): Sea Book. Leeds 1871.</bibl>", 1871, YearOf.EDITION),
        ("<bibl><publisher>Mill Press</publisher><date>1984</date></bibl>", 1984, YearOf.EDITION),
        ("<bibl><date>1890</date><note>First printed in <date>1871</date></note></bibl>", 1871, YearOf.FIRST_PRINT),
        ("<msDesc><history><origin><origDate when='1640'/></origin></history></msDesc>", 1640, YearOf.WRITING),
    ],
)
def test_the_year_and_what_it_is_the_date_of(source, year, of):
    (poem,) = poems(tei(lg(EBB), header(source)))
    assert (poem.year, poem.year_of) == (year, of)


@pytest.mark.parametrize(
    ("line", "broken"),
    [("walks alo<gap><desc>••</desc></gap>,", {1}), ("walks <gap/>one,", {1}), ("wa<gap/>s alone,", set())],
)
def test_a_gap_shows_and_marks_the_line_only_at_its_end(line, broken):
    (stanza,) = poems(tei(lg([EBB[0], f"A gull {line}"])))[0].stanzas
    assert ("[…]" in stanza.lines[1], stanza.broken_lines) == (True, broken)


@pytest.mark.parametrize("mark", "|·-")
def test_marks_between_syllables_are_removed(mark):
    divided = ["Dor|me la bar|ca", "sul|la ri|va chia|ra", "la se|ra scen|de", "len|ta e si pre|pa|ra"]
    (poem,) = poems(tei(lg([line.replace("|", mark) for line in divided])))
    assert poem.end_words == ["barca", "chiara", "scende", "prepara"]


def test_a_short_pattern_on_a_stanza_repeats():
    assert schemes(poems(tei(lg(EBB + FLOOD, 'rhyme="abab"')))) == ["ababcdcd"]


@pytest.mark.parametrize(
    "declared", ['<metSym value="o">Waise</metSym>', "<p>The letter o marks an unrhymed line.</p>"]
)
def test_a_declared_symbol_is_unrhymed(declared):
    more = f'<encodingDesc><metDecl type="rhyme">{declared}</metDecl></encodingDesc>'
    assert schemes(poems(tei(lg(EBB, 'rhyme="oaoa"'), more))) == ["abcb"]


def test_links_are_rhymes_until_gold_is_written_back():
    verses = "".join(f'<l xml:id="v{n}">{line}</l>' for n, line in enumerate(EBB))
    data = tei(f'<lg>{verses}</lg><linkGrp type="rhyme"><link target="#v1 #v3"/></linkGrp>')
    assert schemes(poems(data)) == ["abcb"]
    assert schemes(poems(formats.write_back(formats.SourceFile("poems", data.encode()), {}))) == [None]


@pytest.mark.parametrize(
    ("letters", "words", "whole"),
    [
        ("bab aba", "sight may height play fight say", "abbaabbabababa"),
        ("aba cbc", "cold sun old sea run tea", None),
    ],
)
def test_tercets_that_keep_the_octaves_rhymes_give_the_sonnet_a_scheme(letters, words, whole):
    ends = iter(f"day night light way stay bright might grey {words}".split())
    stanzas = [
        lg([f"The line runs on to {next(ends)}" for _ in scheme], f'rhyme="{scheme}"')
        for scheme in f"abba abba {letters}".split()
    ]
    assert poems(tei("".join(stanzas)))[0].scheme == (whole and notation.parse(whole))


def test_home_made_xml_with_stanzas_and_lines_is_read():
    stanza = "".join(f"<line>{line}</line>" for line in EBB)
    (poem,) = poems(f"<poem><title>Ebb</title><year>1850</year><stanza>{stanza}</stanza></poem>")
    assert (poem.title, poem.year, poem.lines) == ("Ebb", 1850, EBB)
