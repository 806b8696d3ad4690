import csv
import json
from collections import Counter
from itertools import combinations

import pytest
from django.core.management import CommandError, call_command
from lxml import etree

from annotator import importing
from corpora import formats, verse
from corpora.formats import SourceFile
from corpora.models import Corpus, Source, Unit
from corpora.verse import notation
from tests import factories
from tests.annotator.releases.helpers import export, pairs, records, rows, set_gold, unzipped, whole_unit
from tests.corpora.formats.support import read_rows
from tests.factories import NIGHT, TIDE, WHEEL, corpus_of, poem
from tests.shared import SHARED, needs_shared, tei_schema

MANY = [f"the line that ends in {first}{second}o" for first in "bcdfgh" for second in "lmnrs" for _ in range(2)]
HARD = [
    poem(TIDE, NIGHT, schemes=["abAb", "aabb a~b"], id="vowels", title='A <b> & "c"', author="Ann Other", year=1700),
    poem(TIDE, TIDE, schemes=["abab", "abab"], id="across", poem_groups=[0, 1, 0, 1, 0, 2, 0, 2]),
    poem(WHEEL, NIGHT, id="both", poem_groups=[0, 1, 1, 0, 2, 2, 3, 3], assonance_groups=[0, 1, 1, 0, 0, 0, 2, 2]),
    poem(MANY, schemes=["".join(notation.letter(n // 2) for n in range(60))], id="many"),
    poem(NIGHT, WHEEL, ["Amen."], schemes=["abcd"], id="partly"),
]


def read(text, name):
    return list(formats.read(SourceFile(name, text.encode())).poems)


def load(name, files, **item):
    corpus = Corpus.objects.create(name=name)
    reports = importing.import_files(corpus, [importing.Item(file, **item) for file in files], suggest=False)
    assert [report.error for report in reports if report.error] == []
    return corpus


def test_pairs_have_the_contracts_columns_then_provenance(gilded):
    table = rows(export(gilded, "pairs"))
    assert list(table[0].items()) == [
        *{"word1": "tide", "word2": "alone", "language": "en", "label": "none", "poem": "ebb", "title": "Ebb"}.items(),
        *{"author": "", "year": "2026", "stanza1": "1", "line1": "1", "stanza2": "1", "line2": "2"}.items(),
        ("basis", "curator"),
    ]
    assert Counter(row["label"] for row in table) == {"rhyme": 6, "none": 12}


def test_a_pair_across_stanzas_is_unknown_without_whole_poem_gold(gilded):
    assert all(row["stanza1"] == row["stanza2"] for row in rows(export(gilded, "pairs")))
    assert all("poem_groups" not in record for record in records(gilded))


def test_a_stanza_without_gold_looks_neither_labelled_nor_unrhymed(db):
    labelled = poem(TIDE, NIGHT, WHEEL, schemes=["abab", "aabb"], id="one")
    labelled["stanzas"][1]["source_scheme"], labelled["stanzas"][2]["scheme"] = "ccdd", "aab"
    corpus = corpus_of(labelled, poem(WHEEL, schemes=["abba"], id="no gold"))
    set_gold(factories.stanzas(corpus)[0], "abab")
    (record,) = records(corpus)
    assert [sorted(stanza) for stanza in record["stanzas"][1:]] == [["end_words", "lines"]] * 2
    tei = etree.fromstring(export(corpus, "tei").encode())
    assert [group.get("rhyme") for group in tei.iter("{*}lg")] == ["abab", None, None]
    assert len(list(tei.iter("{*}rhyme"))) == 4
    assert "ccdd" not in export(corpus, "tei")
    assert len(pairs(corpus)) == 6
    assert export(corpus, "pgold") == "POEM0 tide alone side stone\n1 2 1 2\n1 2 1 2\n\n"


def test_whole_poem_gold_outranks_that_of_its_stanzas(gilded):
    set_gold(factories.stanzas(gilded)[0], "abab", "imported")
    set_gold(whole_unit(gilded.poems.get(key="ebb")), "abcbaadd", "single")
    first = records(gilded)[0]
    assert [(s["scheme"], s["basis"]) for s in first["stanzas"]] == [("abcb", "single"), ("aabb", "agreed")]
    assert {("tide", "side", "none"), ("tide", "night", "rhyme"), ("side", "deep", "none")} <= set(pairs(gilded))
    assert records(gilded, "--basis", "imported") == []
    (agreed,) = records(gilded, "--basis", "agreed")
    assert ("poem_groups" in agreed, [s.get("scheme") for s in agreed["stanzas"]]) == (False, [None, "aabb"])
    assert [s["basis"] for s in records(gilded, "--basis", "single")[0]["stanzas"]] == ["single", "single"]


def test_whole_poem_gold_without_assonance_keeps_a_stanzas(gilded):
    set_gold(factories.stanzas(gilded)[1], "aabb a~b")
    set_gold(whole_unit(gilded.poems.get(key="ebb")), "ababccdd", "single")
    assert ("light", "deep", "assonance") in pairs(gilded)
    assert ("light", "deep", "none") in pairs(gilded, "--basis", "single")
    assert ("light", "deep") not in [pair[:2] for pair in pairs(gilded, "--no-assonance")]


def test_far_apart_lines_of_different_stanzas_give_only_their_rhymes(db):
    groups = [0, *range(1, 63), 0]
    corpus = corpus_of(poem(MANY, TIDE, poem_groups=groups), as_gold=True)
    assert [pair for pair in pairs(corpus) if pair[0] == "blo" and pair[1] in ("tide", "stone")] == [
        ("blo", "stone", "rhyme")
    ]


def test_broken_lines_and_lines_without_words_stay_out_of_pairs(db):
    corpus = corpus_of(poem([*TIDE, "* * *"], schemes=["ababc"]), as_gold=True)
    (unit,) = factories.stanzas(corpus)
    unit.lines[0]["broken"] = True
    Unit.objects.filter(pk=unit.pk).update(lines=unit.lines)
    assert pairs(corpus) == [("alone", "side", "none"), ("alone", "stone", "rhyme"), ("side", "stone", "none")]


def test_csv_and_tei_say_the_same(db):
    corpus, expected = corpus_of(*HARD, as_gold=True), Counter()
    for each in read(export(corpus, "tei"), "gold.xml"):
        for part in [each] if each.scheme else [stanza for stanza in each.stanzas if stanza.scheme]:
            for i, j in combinations(range(len(part.scheme)), 2):
                expected[part.end_words[i], part.end_words[j], part.scheme.label(i, j)] += 1
    assert Counter(pairs(corpus)) == expected
    assert {label for _, _, label in expected} == {"rhyme", "assonance", "none"}


@pytest.mark.parametrize(("to", "name"), [("tei", "gold.xml"), ("jsonl", "gold.jsonl"), ("poepy", "gold.tsv")])
def test_export_then_import_changes_nothing(db, to, name):
    corpus = corpus_of(*HARD, as_gold=True)
    again = load("Again", [SourceFile(name, export(corpus, to).encode())], as_gold=True)
    found = records(again)
    assert found == records(corpus)
    assert found[0]["stanzas"][1]["scheme"] == "aabb a~b"
    assert found[1]["poem_groups"] == HARD[1]["poem_groups"]
    assert found[2]["assonance_groups"] == HARD[2]["assonance_groups"]
    assert max(found[3]["stanzas"][0]["groups"]) == 29


def test_no_cell_runs_as_a_formula_and_our_reader_gets_the_text_back(db, tmp_path):
    title = '=HYPERLINK("x"),\tſchoͤn'
    corpus = corpus_of(poem(TIDE, schemes=["abab"], id="+1", title=title, author="@me"), as_gold=True)
    export(corpus, "pairs", "--out", tmp_path / "pairs.csv")
    data = (tmp_path / "pairs.csv").read_bytes()
    assert data.startswith(b"\xef\xbb\xbfword1,")
    assert not any(cell[:1] in tuple("=+-@") for row in rows(data.decode("utf-8-sig")) for cell in row.values())
    assert list(read_rows(SourceFile("pairs.csv", data)))[1][4:7] == ["+1", title, "@me"]


def test_semicolons_separate_the_same_cells(db):
    corpus = corpus_of(poem(TIDE, schemes=["abab"], title='Ebb, "flood"; calm'), as_gold=True)
    commas, semicolons = export(corpus, "pairs"), export(corpus, "pairs", "--semicolons")
    assert semicolons.startswith("word1;word2;")
    assert list(read_rows(SourceFile("pairs.csv", semicolons.encode()))) == list(csv.reader(commas.splitlines()))


def test_a_corpus_without_gold_gives_headings_and_a_warning(corpus, capsys):
    assert export(corpus, "pairs").count("\n") == 1
    assert "has no gold yet" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["tei", "--ratio", "1:1"], "only with --to pairs"),
        (["pairs", "--split", "all", "--shares", "50:10:10"], "add up to 100"),
        (["pairs", "--shares", "80:10:10"], "needs --split"),
        (["pairs", "--release", "3"], "has no release 3"),
        (["sources"], "name it with --out"),
        (["sources", "--out", "unwritten.zip"], "came from a TEI file"),
        (["pairs", "--out", "pairs.ods"], "end in .csv or .xlsx"),
        (["tei", "--out", "gold.xlsx"], "can be written as .xlsx"),
        (["tei", "--keep-source-schemes"], "only with --to sources"),
        (["tei", "--semicolons"], "only with --to pairs or"),
        (["answers", "--basis", "curator"], "does not work with"),
        (["pairs", "--out", "/no/such/folder/pairs.csv"], "No such file"),
    ],
)
def test_a_mistaken_flag_gets_a_sentence(gilded, flags, message):
    with pytest.raises(CommandError, match=message):
        export(gilded, *flags)


def own_tei(name):
    stanzas = "".join(
        f'<lg type="stanza" rhyme="aaaa">{"".join(f"<l><hi>{line}</hi></l>" for line in lines)}</lg>'
        for lines in (TIDE, NIGHT if name.startswith("a/") else WHEEL)
    )
    text = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><div type="poem">{stanzas}</div></body></text></TEI>'
    return SourceFile(name, text.encode())


def test_source_files_get_the_gold_and_lose_their_own_labels(db, tmp_path):
    corpus = load("Own", [own_tei("a/Süd see.xml"), own_tei("b/Süd see.xml")])
    for unit in factories.stanzas(corpus)[::2]:
        set_gold(unit, "abab")
    export(corpus, "sources", "--out", tmp_path / "sources.zip")
    files = unzipped((tmp_path / "sources.zip").read_bytes())
    assert list(files) == ["sources/Süd_see.xml", "sources/Süd_see-2.xml"]
    for data in files.values():
        root = etree.fromstring(data)
        assert [group.get("rhyme") for group in root.iter("{*}lg")] == ["abab", None]
        assert len(list(root.iter("{*}hi"))) == 8


@pytest.mark.parametrize("schemes", [["abab", "aabb", "abba"], [None, "aabb", None], ["abab", None, "abba"]])
def test_poems_that_share_an_id_each_get_their_own_gold_in_the_source_file(db, tmp_path, schemes):
    twins = [verse.Poem([verse.Stanza(lines)], "twin") for lines in (TIDE, NIGHT, WHEEL)]
    corpus = load("Twins", [SourceFile("twins.xml", "".join(formats.write(twins, "tei")).encode())])
    assert {poem.key for poem in corpus.poems.all()} == {"twin"}
    for unit, letters in zip(factories.stanzas(corpus), schemes, strict=True):
        if letters:
            set_gold(unit, letters)
    export(corpus, "sources", "--out", tmp_path / "sources.zip")
    ((name, data),) = unzipped((tmp_path / "sources.zip").read_bytes()).items()
    written = [poem.stanzas[0].scheme for poem in formats.read(SourceFile(name, data)).poems]
    assert written == [letters and notation.parse(letters) for letters in schemes]


def test_source_files_without_gold_of_the_chosen_bases_are_left_out(db, tmp_path):
    corpus = load("Own", [own_tei("a/one.xml"), own_tei("two.xml")], as_gold=True)
    set_gold(factories.stanzas(corpus)[-1], "abba")
    export(corpus, "sources", "--basis", "curator", "--out", tmp_path / "sources.zip")
    assert list(unzipped((tmp_path / "sources.zip").read_bytes())) == ["sources/two.xml"]
    with pytest.raises(CommandError, match="No poem with gold"):
        export(corpus, "sources", "--basis", "agreed", "--out", tmp_path / "none.zip")


@pytest.mark.parametrize(("name", "to"), [("gold.XML", "tei"), ("gold.jsonl", "jsonl"), ("gold.txt", "pairs")])
def test_the_files_name_chooses_the_format(gilded, tmp_path, name, to):
    call_command("export_gold", "--corpus", gilded.name, "--out", tmp_path / name)
    assert (tmp_path / name).read_bytes().decode("utf-8-sig") == export(gilded, to)


def test_a_lost_source_file_is_listed_and_the_others_are_written(db, tmp_path):
    corpus = load("Own", [own_tei("a/one.xml"), own_tei("two.xml")], as_gold=True)
    Source.objects.filter(name="two.xml").update(sha256="0" * 64)
    export(corpus, "sources", "--out", tmp_path / "sources.zip")
    files = unzipped((tmp_path / "sources.zip").read_bytes())
    assert list(files) == ["sources/one.xml", "sources/left-out.csv"]
    assert "two.xml,,,The site's copy of this file is missing." in files["sources/left-out.csv"].decode()


def dtr(count):
    return [SourceFile(path.name, path.read_bytes()) for path in sorted((SHARED / "corpora/dtr").glob("*.xml"))[:count]]


@needs_shared
def test_the_tei_is_valid(db):
    schema = tei_schema()
    corpus = load("Mixed", [*dtr(2), factories.jsonl_file(*HARD)], as_gold=True, licence="CC0 <&>")
    schema.assertValid(etree.fromstring(export(corpus, "tei").encode()))
    schema.assertValid(etree.fromstring(export(corpus, "tei", "--basis", "curator").encode()))


@needs_shared
def test_dtr_files_written_back_stay_valid_and_read_back_as_the_gold(db, tmp_path):
    schema = tei_schema("basisformat_lyrik")
    valid = [file for file in dtr(8) if schema.validate(etree.fromstring(file.data))][:3]
    corpus = load("DTR", valid, as_gold=True)
    unit = next(unit for unit in factories.stanzas(corpus) if len(unit.lines) == 4)
    set_gold(unit, "aaAb")
    export(corpus, "sources", "--out", tmp_path / "sources.zip")
    files = unzipped((tmp_path / "sources.zip").read_bytes())
    assert len(files) == len(valid) > 0
    for data in files.values():
        schema.assertValid(etree.fromstring(data))
    again = load("Again", [SourceFile(name, data) for name, data in files.items()], as_gold=True)

    def schemes(corpus):
        return [json.dumps([s["lines"], s.get("scheme")]) for record in records(corpus) for s in record["stanzas"]]

    assert schemes(again) == schemes(corpus)


def test_gold_is_written_back_where_the_import_divided_the_file_into_other_poems(db, tmp_path):
    groups = ["<lg>" + "".join(f"<l>{line}</l>" for line in lines) + "</lg>" for lines in (TIDE, NIGHT, WHEEL)]
    body = f'<div type="poem">{groups[0]}{groups[1]}</div><div type="poem">{groups[2]}</div>'
    data = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{body}</body></text></TEI>'.encode()
    corpus = load("Shore", [SourceFile("shore.xml", data)])
    tide, night, wheel = factories.stanzas(corpus)
    # As an earlier reader might have stored it: the second stanza opens the second poem.
    Unit.objects.filter(pk=wheel.pk).update(position=2)
    Unit.objects.filter(pk=night.pk).update(poem=wheel.poem)
    for unit, letters in [(tide, "abab"), (night, "aabb"), (wheel, "abba")]:
        set_gold(unit, letters)
    export(corpus, "sources", "--out", tmp_path / "sources.zip")
    (written,) = unzipped((tmp_path / "sources.zip").read_bytes()).values()
    assert [group.get("rhyme") for group in etree.fromstring(written).iter("{*}lg")] == ["abab", "aabb", "abba"]
