import json
from dataclasses import replace

import pytest
from django.core.management import CommandError

from corpora.verse import InputError
from scoring import kinds
from scoring.srn import Tagger, modelfile
from scoring.srn.pronouncing import Pronouncer, _lessons, _teaching
from scoring.tagged import TaggedPoem
from tests.scoring.srn.verse import poem
from tests.scoring.test_model_commands import jsonl

SONNET = poem("night love move light", "white dove prove sight", "weather stone rain", "feather alone plain")


def test_tag_adds_kinds_and_changes_nothing_else(run):
    finnish = poem("talo valo")
    finnish.language = "fi"
    output, warnings = run("tag", jsonl(SONNET, finnish), "--kinds")
    sonnet, unknown = map(json.loads, output.splitlines())
    first, _, third, _ = (stanza["suggestion"] for stanza in sonnet["stanzas"])
    assert third["cadences"] == ["feminine", "masculine", "masculine"]
    part, line = first["rhyming_parts"][1], sonnet["stanzas"][0]["lines"][1]
    assert (part["text"], part["sounds"], line[slice(*part["span"])]) == ("ove", "ʌv", "ove")
    assert first["pairs"] == [
        {"lines": [0, 3], "kind": "perfect"},
        {"lines": [1, 2], "kind": "imperfect", "vowels": ["STRUT : GOOSE"], "consonants": [], "eye_rhyme": True},
    ]
    whole = sonnet["suggestion"]
    assert {"lines": [8, 11], "kind": "perfect"} in whole["pairs_across_stanzas"]
    assert (whole["form"], whole["form_irregular"]) == ("petrarchan_sonnet", False)
    assert whole["kinds_version"] == kinds.version()
    assert unknown["stanzas"][0]["suggestion"]["cadences"] == [None, None]
    assert unknown["suggestion"]["form"] is None
    assert "1 poem: Cadences and kinds are given only for cs, de" in warnings
    plain = json.loads(run("tag", jsonl(SONNET))[0])
    assert plain["suggestion"].items() < whole.items()
    assert plain["stanzas"][0]["suggestion"].items() < first.items()


def test_kinds_are_shown_as_text_and_in_a_notebook(run, pronouncer):
    text = run("tag", jsonl(SONNET), "--kinds", "--to", "text")[0]
    assert "  b  masculine  imperfect (STRUT : GOOSE, eye rhyme)\n" in text
    assert text.endswith("  [petrarchan sonnet]\n")
    found = Tagger.load().tag(SONNET)
    shown = TaggedPoem.of(found, pronouncer.describe(found.poem, found.scheme))
    assert shown.as_text() == text
    assert "STRUT : GOOSE" in shown._repr_html_()


@pytest.mark.parametrize(("to", "name"), [("text", "tagged.txt"), ("jsonl", "tagged.jsonl")])
def test_output_with_kinds_is_read_back_as_the_same_verse(run, to, name):
    tagged = run("tag", jsonl(SONNET), "--kinds", "--to", to)[0]
    stanzas = json.loads(run("convert", tagged, name=name)[0])["stanzas"]
    assert [stanza["lines"] for stanza in stanzas] == [stanza.lines for stanza in SONNET.stanzas]
    assert stanzas[0].get("scheme") == ("abba" if to == "text" else None)


def test_titles_and_authors_are_read_back_from_text(run):
    named = [("Ebb", "Ann Lee"), (None, "Ben Roe"), ("Day · Night", None), ("1. Day · Night", "Vega, Lope de")]
    verses = ["tide stone side alone", "night light day way", "wheel meal land sand", "bell well moon soon"]
    poems = [replace(poem(ends), title=title, author=by) for ends, (title, by) in zip(verses, named, strict=True)]
    tagged = run("tag", "".join(map(jsonl, poems)), "--to", "text")[0]
    assert tagged.startswith("Ebb · Ann Lee\n\n")
    read = map(json.loads, run("convert", tagged, name="tagged.txt")[0].splitlines())
    assert [(each["title"], each["author"]) for each in read] == named
    untagged = "\n".join(["Day · Night", "", *poems[0].lines])
    assert json.loads(run("convert", untagged, name="own.txt")[0])["title"] == "Day · Night"


@pytest.mark.parametrize("options", [("--model", "em"), ("--assonance",)])
def test_kinds_go_with_the_other_options(run, options):
    tagged = json.loads(run("tag", jsonl(poem("tide stone side alone")), "--kinds", *options)[0])
    assert tagged["stanzas"][0]["suggestion"]["cadences"] == ["masculine"] * 4


@pytest.mark.parametrize("to", ["tei", "csv"])
def test_formats_without_a_place_for_kinds_are_refused(run, to):
    with pytest.raises(CommandError, match="use --to jsonl or --to text"):
        run("tag", jsonl(SONNET), "--kinds", "--to", to)


def test_a_trained_pronouncer_survives_its_file_and_damage_is_noticed(tmp_path):
    sounds = {
        f"{first}{end}": f"{first} {tail}" for first in "bdflmnrs" for end, tail in (("ight", "ˈaɪ t"), ("it", "ˈɪ t"))
    }
    sounds["mit"] = "m ˈaɪ t"
    taught = [_lessons.Lesson(word, _lessons.labels_of(word, text, "en"), 9) for word, text in sounds.items()]
    path = tmp_path / "mine.safetensors"
    Pronouncer({"en": _teaching.teach(taught * 8, _teaching.Plan(hidden=16, memory=1009, steps=80))}).save(path)
    assert Pronouncer.load(path).pronounce(sounds, "en") == sounds
    with pytest.raises(InputError, match="not a model of rhyme schemes"):
        Tagger.load(path)
    with pytest.raises(InputError, match="not a pronouncer"):
        Pronouncer.load(modelfile.SHIPPED_MODEL)
    path.write_bytes(path.read_bytes()[:-2] + b"\x01\x02")
    with pytest.raises(InputError, match="checksum"):
        Pronouncer.load(path)


def test_the_shipped_weights_stay_under_15_megabytes():
    assert modelfile.SHIPPED_MODEL.stat().st_size + modelfile.SHIPPED_PRONOUNCER.stat().st_size < 15_000_000
