import gc

import pytest

from corpora.formats import ReadError
from corpora.verse import notation
from tests.corpora.formats.support import EBB, FLOOD, MILL, codes, document, lg, lines, poems, schemes, tei


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ("The <choice> <sic>tdie</sic> <corr>tide</corr> </choice>s", "The tides"),
        ("Die <choice><orig>Fluth</orig><reg>Flut</reg></choice>", "Die Fluth"),
        ("The <app><rdg>sea</rdg><lem>tide</lem></app><note>Or <hi>sea</hi></note>", "The tide"),
        ("<hi>T</hi>he <subst><del>sea</del><add>tide</add></subst><!-- checked -->", "The tide"),
        ("Das Waſ-<lb/><fw>ſer</fw><pb/>\n <hi>ſer/</hi>", "Das Waſſer/"),
        ("Der Todes-<lb/>Schlaf", "Der Todes-Schlaf"),
        ("The har\n<lb break='no'/>bour<lb/>wall", "The harbour wall"),
        ("<w>The</w><w>tide</w><pc>,</pc>", "The tide,"),
        ("\n<w>The</w>\n<c> </c>\n<w>tide</w>\n<w>'s</w>\n<pc>,</pc>\n", "The tide's,"),
        ("<seg>The har</seg>\n<seg>bour </seg>\n<seg>wall</seg>", "The harbour wall"),
        ("<seg>The</seg>\n<seg>harbour</seg>", "The harbour"),
        ("The tide<ref target='#n'>a)</ref> <stage>aside</stage>", "The tide"),
        ("Gr&uuml;n &mdash; scho\u0308n\x00", "Grün — schön"),
    ],
)
def test_a_line_is_what_a_reader_of_the_page_sees(markup, line):
    assert poems(tei(lg([markup])))[0].lines == [line]


def test_a_files_tree_is_freed_without_the_garbage_collector():
    """The collector does not see how large a tree is, so hundreds would pile up in one import."""
    file = tei(lg(EBB))
    poems(file)
    gc.collect()
    poems(file)
    assert gc.collect() == 0


def labelled(verses, labels, template):
    return (
        "<lg>"
        + "".join(template.format(*v.rsplit(" ", 1), label) for v, label in zip(verses, labels, strict=True))
        + "</lg>"
    )


@pytest.mark.parametrize("template", ['<l rhyme="{2}">{0} {1}</l>', '<l>{0} <rhyme label="{2}">{1}</rhyme></l>'])
def test_letters_on_lines_tell_of_the_whole_poem_only_if_they_run_on(template):
    (running,) = poems(tei(labelled(EBB, "ABAB", template) + labelled(FLOOD, "CDCD", template)))
    (restarting,) = poems(tei(labelled(EBB, "abab", template) + labelled(FLOOD, "xaxa", template)))
    assert schemes([running, restarting]) == ["abab", "abab", "abab", "abcb"]
    assert (running.scheme, restarting.scheme) == (notation.parse("ababcdcd"), None)


@pytest.mark.parametrize(
    ("inherited", "each", "whole"), [("abab", "abab", None), ("aa", "aabb", None), ("abab cbcb", "abab", "ababcbcb")]
)
def test_a_scheme_is_inherited_from_a_division(inherited, each, whole):
    found = poems(tei(f'<div rhyme="{inherited}">{lg(EBB)}{lg(FLOOD)}</div>'))
    assert schemes(found) == [each, each]
    assert found[0].scheme == (whole and notation.parse(whole))


@pytest.mark.parametrize("letters", ["ab", "aba", "ababa", "None", "free", "ab?b"])
def test_a_scheme_that_does_not_fit_is_kept_as_a_problem(letters):
    (stanza,) = poems(tei(lg(EBB, f'rhyme="{letters}"')))[0].stanzas
    assert (stanza.lines, stanza.scheme, stanza.source_scheme) == (EBB, None, letters)
    assert codes(stanza) == ["unusable_scheme"]


def test_a_poems_scheme_counts_verses_not_printed_lines():
    printed = ["The harbour slowly empties with the", "tide,", "And every boat is lying on its", "side."]
    stanzas = lg(printed, 'rhyme="aa"') + lg(["So wide."], 'rhyme="a"')
    assert poems(tei(f'<lg type="poem" rhyme="aaa">{stanzas}</lg>'))[0].scheme == notation.parse("aaa")


def test_the_notation_can_be_chosen():
    assert schemes(poems(tei(lg(EBB, 'rhyme="xaxa"')), notation="letters")) == ["abab"]


def test_poems_are_found_without_a_namespace_types_or_groups():
    loose = "".join(f"<l>{line}</l>" for line in EBB)
    body = (
        f"<div1><head>Ebb</head>{loose}{lg(FLOOD)}</div1><div1><head>Flood</head><lg>{lg(FLOOD)}{lg(EBB)}</lg></div1>"
    )
    found = poems(f"<TEI.2><text><body>{body}</body></text></TEI.2>", "sea.xml")
    assert lines(found) == [[EBB, FLOOD], [FLOOD, EBB]]
    assert [(poem.id, poem.title) for poem in found] == [("sea.xml#1", "Ebb"), ("sea.xml#2", "Flood")]


def test_a_verse_that_speakers_share_is_one():
    parts = [("I", "Is it"), ("M", "the tide?"), ("F", "It is.")]
    body = "".join(f'<sp><speaker>Ann</speaker><l part="{part}">{words}</l></sp>' for part, words in parts)
    assert lines(poems(tei(body))) == [[["Is it the tide? It is."]]]


def test_each_text_of_a_corpus_has_its_own_header():
    def member(name, year, verses):
        title = f"<titleStmt><title>Sea</title><author>{name}</author></titleStmt>"
        edition = (
            "<publicationStmt><date>2019</date><availability><licence>CC0</licence></availability></publicationStmt>"
        )
        source = f'<sourceDesc><bibl><date when="{year}"/></bibl></sourceDesc>'
        return tei(lg(verses, 'xml:lang="en-GB"'), f"<fileDesc>{title}{edition}{source}</fileDesc>")

    found = document(f"<teiCorpus>{member('Ann', 1820, EBB)}{member('Ben', 1901, FLOOD)}</teiCorpus>")
    assert [(p.author, p.year, p.language) for p in found.poems] == [("Ann", 1820, "en"), ("Ben", 1901, "en")]
    assert found.licence == "CC0"


def test_an_epigraph_is_left_out_with_a_warning():
    found = document(tei(f"<div><epigraph><quote>{lg(FLOOD)}</quote></epigraph>{lg(EBB)}</div>"))
    assert lines(found.poems) == [[EBB]]
    assert "epigraphs" in found.warnings[0]


def test_a_doubled_poem_is_halved_unless_repairs_are_off():
    data = tei(2 * (lg(EBB) + lg(FLOOD)))
    (poem,) = poems(data)
    assert (lines([poem]), codes(poem)) == ([[EBB, FLOOD]], ["doubled_poem"])
    assert len(poems(data, repair=False)[0].stanzas) == 4


def test_no_other_file_is_ever_opened(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY word "secret">')
    (tmp_path / "word.txt").write_text("secret")
    outer, entity = f'SYSTEM "{tmp_path}/own.dtd"', f'[<!ENTITY word SYSTEM "{tmp_path}/word.txt">]'
    assert poems(f"<!DOCTYPE TEI {outer}>" + tei(lg(EBB)))[0].lines == EBB
    for doctype in (outer, entity):
        with pytest.raises(ReadError, match="word"):
            poems(f"<!DOCTYPE TEI {doctype}>" + tei(lg(["The &word;"])))


def test_entities_of_the_file_itself_are_expanded_within_reason():
    assert poems('<!DOCTYPE TEI [<!ENTITY t "tide">]>' + tei(lg(["The &t; turns"])))[0].lines == ["The tide turns"]
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(ReadError):
        poems(f'<!DOCTYPE TEI [<!ENTITY e0 "tide">{growing}]>' + tei(lg(["&e9;"])))


def test_faulty_xml_is_named_with_its_line():
    with pytest.raises(ReadError, match=r"sea\.xml, line 3: The XML is not well-formed"):
        poems("<TEI>\n<lg>\n<l>Tide</lg>\n</TEI>", "sea.xml")


@pytest.mark.parametrize(
    ("declared", "encoding"), [("ISO-8859-1", "cp1252"), ("UTF-8", "cp1252"), ("UTF-8", "utf-16"), ("UTF-16", "utf-8")]
)
def test_a_wrong_declaration_of_the_encoding_loses_no_letter(declared, encoding):
    verses = [*MILL, "Wie geht’s dem „Müller“"]
    data = f'<?xml version="1.0" encoding="{declared}"?>{tei(lg(verses))}'.encode(encoding)
    assert poems(data)[0].lines == verses
