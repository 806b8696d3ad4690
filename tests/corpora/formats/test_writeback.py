import pytest
from lxml import etree

from corpora import formats
from corpora.verse import Poem, Stanza, notation
from tests.corpora.formats.support import EBB, FLOOD, lg, lines, poems, schemes, tei
from tests.shared import SHARED, needs_shared, tei_schema

SOURCE = tei(
    "<div><head>Sea</head><!-- checked -->"
    + lg([f"<hi>{EBB[0]}</hi><note>Sic</note>", *EBB[1:]], 'n="1" rhyme="aabb"')
    + lg(FLOOD, 'rhyme="abba"')
    + "</div>"
)


def write(source, *stanzas, whole=None, **options):
    poem = Poem([Stanza(verses, scheme=letters and notation.parse(letters)) for verses, letters in stanzas])
    poem.scheme = whole and notation.parse(whole)
    return formats.write_back_with_report(formats.SourceFile("poems", source.encode()), {"poems#1": poem}, **options)


def test_schemes_are_written_in_and_other_markup_stays():
    result = write(SOURCE, (EBB, "abab a~b"), (FLOOD, "AbAb"), whole="ababCdCd a~b")
    (poem,) = poems(result.data)
    assert schemes([poem]) == ["abab a~b", "AbAb"]
    assert poem.scheme == notation.parse("ababCdCd a~b")
    before, after = etree.fromstring(SOURCE), etree.fromstring(result.data)
    for root in (before, after):
        etree.strip_attributes(root, "rhyme")
    etree.strip_tags(after, etree.ProcessingInstruction)
    assert etree.tostring(before) == etree.tostring(after)
    assert (result.written, result.left_out) == (2, [])


def test_a_source_label_without_gold_survives_only_in_a_comment():
    result = write(SOURCE, (FLOOD, "abab"))
    assert schemes(poems(result.data)) == [None, "abab"]
    assert "aabb" in etree.fromstring(result.data).getnext().text


def test_stanzas_that_the_curator_joined_get_their_parts_of_the_scheme():
    assert schemes(poems(write(SOURCE, (EBB + FLOOD, "ababccdd")).data)) == ["abab", "aabb"]


@pytest.mark.parametrize(
    "stanzas",
    [[(EBB[1:], "aba")], [([EBB[0] + " " + EBB[1], *EBB[2:]], "aba")], [(EBB[:2], "ab"), (EBB[2:], "ab")]],
    ids=["dropped line", "joined lines", "split stanza"],
)
def test_a_scheme_is_never_written_onto_other_lines(stanzas):
    result = write(SOURCE, *stanzas, (FLOOD, "abab"))
    assert schemes(poems(result.data)) == [None, "abab"]
    assert [item.stanza for item in result.left_out] == list(range(len(stanzas)))


def test_an_empty_line_before_the_stanzas_does_not_cost_the_poem_its_scheme():
    source = tei(f'<lg type="poem"><l/>{lg(EBB)}{lg(FLOOD)}</lg>')
    (poem,) = poems(write(source, (EBB, "abab"), (FLOOD, "abab"), whole="ababcbcb").data)
    assert (lines([poem]), poem.scheme) == ([[EBB, FLOOD]], notation.parse("ababcbcb"))


def test_a_repaired_stanza_gets_its_scheme():
    source = tei(lg(["2.", "The harbour empties with the", "tide,", *EBB[1:]]))
    back = poems(write(source, (EBB, "abab")).data)
    assert (lines(back), schemes(back)) == ([[EBB]], ["abab"])


def test_lines_outside_a_group_get_one():
    source = tei("<sp><speaker>Ann</speaker>" + "".join(f"<l>{line}</l>" for line in EBB) + "</sp>")
    assert schemes(poems(write(source, (EBB, "abab")).data)) == ["abab"]


def test_a_poem_that_the_file_lacks_is_reported():
    result = formats.write_back_with_report(formats.SourceFile("a", SOURCE.encode()), {"b#1": Poem([Stanza(EBB)])})
    assert [item.poem for item in result.left_out] == ["b#1"]


@needs_shared
def test_dtr_stays_valid_and_reads_back_with_the_written_schemes():
    schema = tei_schema("basisformat_lyrik")
    for file in formats.find_files(sorted(SHARED.glob("corpora/dtr/[CGK]*"))):
        found = formats.read(file).poems
        for stanza in (stanza for poem in found for stanza in poem.stanzas):
            stanza.scheme = stanza.scheme or notation.parse("A" * len(stanza.lines))
        data = formats.write_back(file, {poem.id: poem for poem in found})
        assert schema.validate(etree.fromstring(data)) == schema.validate(etree.fromstring(file.data))
        assert schemes(poems(data)) == schemes(found)


def test_kept_source_schemes_are_marked_and_never_read_back_as_gold():
    data = write(SOURCE, (FLOOD, "abab"), keep_source=True).data
    groups = etree.fromstring(data).iter("{*}lg")
    assert [(group.get("rhyme"), group.get("resp")) for group in groups] == [
        ("aabb", "#source-schemes"),
        ("abab", None),
    ]
    document = formats.read(formats.SourceFile("poems", data))
    assert schemes(document.poems) == [None, "abab"]
    assert "not as gold, left out: 1." in document.warnings[0]


def test_a_kept_pattern_and_kept_labels_of_lines_are_marked_too():
    labelled = "".join(f'<l rhyme="{label}" resp="#ann">{line}</l>' for label, line in zip("aabb", EBB, strict=True))
    source = tei(f'<div rhyme="abba"><lg>{labelled}</lg>{lg(FLOOD)}</div>')
    data = write(source, (FLOOD, "abab"), keep_source=True).data
    assert (data.count(b'resp="#ann #source-schemes"'), data.count(b'resp="#source-schemes"')) == (4, 1)
    assert schemes(poems(data)) == [None, "abab"]


def test_a_kept_scheme_loses_its_mark_when_the_stanza_gets_gold():
    first = write(SOURCE, (FLOOD, "abab"), keep_source=True).data.decode()
    second = write(first, (EBB, "abab"), (FLOOD, "abab"), keep_source=True).data
    assert b"source-schemes" not in second
    assert schemes(poems(second)) == ["abab", "abab"]


def test_unread_schemes_are_marked_and_never_read_back_as_a_persons():
    labelled = "".join(f'<l rhyme="{label}">{line}</l>' for label, line in zip("aabb", EBB, strict=True))
    file = formats.SourceFile("poems", tei(f"<div><lg>{labelled}</lg>{lg(FLOOD)}</div>").encode())
    (poem,) = formats.read(file).poems
    poem.scheme, poem.extra["basis"] = notation.parse("ababcdcd"), "unread"
    for stanza, basis in zip(poem.stanzas, ("unread", "curator"), strict=True):
        stanza.scheme, stanza.extra["basis"] = notation.parse("abab"), basis
    data = formats.write_back(file, {poem.id: poem})
    marked = etree.fromstring(data).iterfind(".//*[@resp='#unread-schemes']")
    assert [element.get("rhyme") for element in marked] == ["ababcdcd", "abab", *"abab"]
    document = formats.read(formats.SourceFile("poems", data))
    assert (schemes(document.poems), document.poems[0].scheme) == ([None, "abab"], None)
    assert "accepted unread, left out: 2." in document.warnings[0]
    again = write(data.decode(), (FLOOD, "abab"), keep_source=True).data
    assert (b"-schemes" in again, schemes(poems(again))) == (False, [None, "abab"])


@needs_shared
@pytest.mark.parametrize("name", ["basisformat_lyrik", "tei_all"])
def test_a_file_with_kept_schemes_stays_valid(name):
    schema = tei_schema(name)
    (file,) = formats.find_files(sorted(SHARED.glob("corpora/dtr/Can*"))[:1])
    if name == "tei_all":
        file = formats.SourceFile(file.name, file.data.replace(b"basisformat_lyrik", b"tei_all"))
    first, *others = formats.read(file).poems
    data = formats.write_back(file, {first.id: first}, keep_source=True)
    schema.assertValid(etree.fromstring(data))
    assert data.count(b" rhyme=") == file.data.count(b" rhyme=")
    assert data.count(b'resp="#source-schemes"') == data.count(b" rhyme=") - len(first.stanzas)
    assert schemes(poems(data)) == schemes([first]) + [None] * len(schemes(others))
    first.stanzas[0].extra["basis"] = "unread"
    data = formats.write_back(file, {first.id: first}, keep_source=True)
    schema.assertValid(etree.fromstring(data))
    assert schemes(poems(data))[:2] == [None, schemes([first])[1]]


@pytest.mark.parametrize("letters", ["abcb", "aBcB", None])
def test_a_scholars_own_notes_on_assonance_stay(letters):
    note = '<note type="assonance">á-o</note>'
    source = tei(lg(EBB).replace("</l>", f"</l>{note}", 1).replace("</lg>", f"{note}</lg>")).encode()
    (poem,) = poems(source, "p.xml")
    poem.stanzas[0].scheme = letters and notation.parse(letters)
    written = formats.write_back(formats.SourceFile("p.xml", source), {poem.id: poem})
    assert written.decode().count(note) == 2
