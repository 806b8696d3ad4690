import codecs
import csv
import io
import json
import re

import lxml.html
import pytest
from django.core.management import CommandError, call_command

from corpora import formats
from corpora.verse import Scheme
from scoring.srn import Tagger
from scoring.srn.modelfile import SHIPPED_MODEL, read_info
from tests.scoring.srn.verse import invented, poem


def jsonl(*poems):
    return "".join(formats.write(poems, "jsonl"))


def with_a_slip():
    verse = poem("tide stone side alone", "night rain light plain", "deep sleep")
    verse.stanzas[0].scheme, verse.stanzas[1].scheme = Scheme("abab"), Scheme("aabb")
    return jsonl(verse)


def test_tag_adds_suggestions_and_keeps_the_files_schemes(run):
    tagged = json.loads(run("tag", with_a_slip())[0])
    right, slip, bare = tagged["stanzas"]
    assert tagged["suggestion"]["poem_groups"] == [0, 1, 0, 1, 2, 3, 2, 3, 4, 4]
    assert tagged["suggestion"]["model"] == read_info(SHIPPED_MODEL).version
    assert (slip["groups"], slip["suggestion"]["groups"]) == ([0, 0, 1, 1], [0, 1, 0, 1])
    assert right["suspicion"] == 0 < slip["suspicion"]
    assert bare["suggestion"]["confidence"] > 0.9
    assert not {"groups", "suspicion"} & bare.keys()


def test_tag_finds_assonance_on_request(run):
    tagged = json.loads(run("tag", jsonl(poem("tide side light stone")), "--assonance")[0])
    assert tagged["stanzas"][0]["suggestion"]["assonance_groups"] == [0, 0, 0, 1]


@pytest.mark.parametrize(("to", "name"), [("tei", "tagged.xml"), ("csv", "tagged.csv")])
def test_other_formats_carry_the_suggestions_marked_as_such(run, to, name):
    written, _ = run("tag", with_a_slip(), "--to", to)
    (read,) = formats.read(formats.SourceFile(name, written.encode())).poems
    slip = read.stanzas[1]
    assert (slip.scheme, slip.source_scheme) == (Scheme("abab"), "aabb")
    assert slip.extra["scheme_by"] == f"model {read_info(SHIPPED_MODEL).version}"


def test_tag_warns_once_of_an_unknown_language(run):
    out, err = run("tag", jsonl(*invented(3, seed=0)))
    assert err.splitlines() == [f"3 poems: {json.loads(out.splitlines()[0])['suggestion']['warning']}"]


@pytest.mark.parametrize(
    "table",
    [
        "word1,word2,language\nnight,kite,en\nlake,fade,en\nHaus,Wein,de\n",
        "\ufeffMy pairs;;\r\n\r\nLanguage;Word 2;Word 1\r\n"
        "EN;kite;<b>night</b>&nbsp;\r\n;;\r\nen;fade;lake\r\nGerman;Wein;Haus",
    ],
)
def test_score_labels_each_row(run, table):
    out, err = run("score", table, name="pairs.csv")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [row["label"] for row in rows] == ["rhyme", "assonance", "none"]
    assert float(rows[0]["p_rhyme"]) > 0.5 < float(rows[1]["p_assonance"])
    assert not err


def test_score_keeps_every_row_and_column_as_text(run):
    out, err = run("score", "word1,word2,label\n=tide,side,mine\nalone\n", "--language", "en", name="pairs.csv")
    assert [row[:4] for row in csv.reader(io.StringIO(out))] == [
        ["word1", "word2", "source_label", "label"],
        ["'=tide", "side", "mine", "rhyme"],
        ["alone", "", "", "none"],
    ]
    assert "1 of 2 rows: A word is missing" in err


@pytest.mark.parametrize(
    ("command", "table", "cause"),
    [
        ("score", "tide,side,en\n", "row of headings"),
        ("score", "word1,word2\ntide,side\n", "--language"),
        ("train", "word1,word2,language\ntide,side,en\n", "no label column"),
        ("evaluate", "word1,word2,language,label\n\ntide,side,en,maybe\n", "line 3: “maybe”"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(run, command, table, cause):
    with pytest.raises(CommandError, match=cause):
        run(command, table, name="pairs.csv")


def test_evaluate_gives_intervals_and_lists_the_errors(run):
    report = json.loads(run("evaluate", with_a_slip(), "--json")[0])
    exact = report["figures"][0]
    assert (exact["figure"], exact["count"], exact["value"]) == ("exact schemes", 2, 0.5)
    assert exact["low"] < 0.5 < exact["high"]
    assert "stanza 2: labelled aabb, suggested abab" in run("evaluate", with_a_slip())[0]


def test_evaluate_measures_pairs(run):
    table = "word1,word2,language,label\nnight,kite,en,rhyme\ntide,stone,en,rhyme\ndeep,hall,en,none\n"
    out, _ = run("evaluate", table, name="pairs.csv")
    assert "pair accuracy       0.750" in out
    assert "tide stone" in out


@pytest.mark.parametrize(
    ("base", "languages"), [([], "el"), (["--base", "shipped"], "cs, de, el, en, es, fr, it, pt, ru")]
)
def test_train_writes_a_model_that_the_other_commands_use(run, tmp_path, base, languages):
    poems, model = jsonl(*invented(3, seed=0)), tmp_path / "greek.safetensors"
    out, _ = run("train", poems, "--out", model, "--epochs", 1, *base)
    assert out.strip().endswith(f"{read_info(model).version} for {languages}")
    assert run("tag", poems, "--model", model)[1] == ""
    assert "trained on 3 of these poems" in run("evaluate", poems, "--model", model)[1]


def test_train_without_labels_needs_a_base_and_says_what_became_of_each_language(run, tmp_path):
    poems = jsonl(poem("tide stone side alone"))
    with pytest.raises(CommandError, match="--base shipped"):
        run("train", poems, "--out", tmp_path / "model")
    out, said = run("train", poems, "--out", tmp_path / "model", "--base", "shipped")
    assert "en: the model knows this language from labels" in said
    assert read_info(tmp_path / "model").version in out


def piped(monkeypatch, data, *arguments):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def test_a_dash_reads_standard_input_in_any_encoding(monkeypatch):
    couplet = "Der Müller schläft, das Rad steht still,\nweil keiner Körner mahlen will.\n"
    converted = json.loads(piped(monkeypatch, couplet.encode("utf-16"), "convert", "-"))
    assert converted["stanzas"][0]["lines"] == couplet.splitlines()
    assert piped(monkeypatch, couplet.encode(), "tag", "-", "--to", "text").splitlines() == [
        "Der Müller schläft, das Rad steht still,  a",
        "weil keiner Körner mahlen will.           a",
        "  [aa, 99% sure]",
    ]
    assert "tide,side,en,rhyme," in piped(monkeypatch, b"word1,word2,language\ntide,side,en\n", "score", "-")


def test_text_letters_each_stanza_anew_unless_rhymes_link_them(run):
    apart = run("tag", jsonl(poem("tide stone side alone", "night light deep sleep")), "--to", "text")[0]
    assert re.findall(r"\[(\w+),", apart) == ["abab", "aabb"]
    linked = run("tag", jsonl(poem("tide stone night", "side alone light")), "--to", "text")[0]
    assert re.findall(r"\[(\w+),", linked) == ["abcabc"]
    assert "a guess]" in run("tag", jsonl(poem("tide side")), "--to", "text", "--model", "em")[0]


@pytest.mark.parametrize("command", ["convert", "tag"])
def test_out_marks_csv_for_excel_and_standard_output_stays_plain(run, tmp_path, command):
    plain = run(command, with_a_slip(), "--to", "csv")[0]
    assert plain.startswith("poem_id,")
    assert run(command, with_a_slip(), "--out", tmp_path / "out.csv")[0] == ""
    assert (tmp_path / "out.csv").read_bytes() == codecs.BOM_UTF8 + plain.encode()
    run(command, with_a_slip(), "--out", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text())["stanzas"]


def test_semicolons_come_with_decimal_commas_and_read_back(run, tmp_path):
    run("tag", with_a_slip(), "--out", tmp_path / "out.csv", "--semicolons")
    written = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert re.fullmatch(r"[01],\d+", next(csv.DictReader(io.StringIO(written), delimiter=";"))["confidence"])
    with_commas = run("tag", with_a_slip(), "--to", "csv")[0]
    assert run("convert", written, name="poems.csv")[0] == run("convert", with_commas, name="poems.csv")[0]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("", "old.csv", "No poem"),
        ("tide\nside", "poems.txt", "files to read"),
        ("tide\nside", "old.xlsx", "end in .csv"),
    ],
)
def test_out_never_loses_a_file(run, tmp_path, text, name, cause):
    (tmp_path / name).write_text("tide\nside")
    with pytest.raises(CommandError, match=cause):
        run("tag", text, "--out", tmp_path / name, name="poems.txt")
    assert (tmp_path / name).read_text() == "tide\nside"
    assert not list(tmp_path.glob(".abbacus-draft-*"))


def test_a_tagged_poem_shows_itself_in_a_notebook():
    verse = poem("tide stone side rain")
    verse.title = verse.stanzas[0].lines[1] = "<b id=x> stone"
    page = lxml.html.fromstring(Tagger.load().tag(verse)._repr_html_())
    assert [row.findtext("td") for row in page.iter("tr")] == verse.lines
    letters = page.findall(".//td/i")
    assert [letter.text for letter in letters] == list("abac")
    assert ["#0072b2" in letter.get("style") for letter in letters] == [True, False, True, False]
    assert page.find(".//*[@id]") is None
