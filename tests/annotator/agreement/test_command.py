import csv
import json

import pytest
from django.core.management import CommandError, call_command

from tests.shared import SHARED, needs_shared

TIDE = {"lines": ["The harbour empties with the tide,", "and every boat lies on its side."], "groups": [0, 0]}
GULL = {"lines": ["A gull walks out alone", "across the weed and sand."], "groups": [0, 1]}
LAMP = {
    "lines": ["The keeper trims the light", "and writes the weather down", "to last him through the night."],
    "groups": [0, 1, 0],
}


def poem(key, *stanzas):
    return {"id": key, "language": "en", "stanzas": stanzas}


@pytest.fixture
def run(tmp_path, capsys):
    def run(files, *flags):
        for name, poems in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text("".join(json.dumps(each) + "\n" for each in poems))
        call_command("agreement", *(tmp_path / name for name in files), *flags)
        return capsys.readouterr()

    return run


@needs_shared
@pytest.mark.parametrize("language", ["de", "en", "fr", "cs", "ru"])
def test_figures_equal_the_benchmarks(language, capsys):
    folder = SHARED / "bench" / "two-annotators"
    call_command("agreement", folder / f"{language}-a.jsonl", folder / f"{language}-b.jsonl", "--json")
    [pair] = json.loads(capsys.readouterr().out)["pairs"]
    expected = json.loads((folder / "expected.json").read_text())[language]
    assert {key: pair[key] for key in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("other", "stanzas", "warning"),
    [
        ([poem("2", LAMP), poem("1", TIDE, GULL)], 3, ""),
        ([poem("1", LAMP), poem("2", TIDE, GULL)], 3, ""),
        ([poem("", LAMP), poem("", GULL, TIDE)], 3, ""),
        ([poem("2", LAMP | {"lines": [line.upper() + "!" for line in LAMP["lines"]]}), poem("1", TIDE, GULL)], 3, ""),
        ([poem("2", LAMP)], 1, "a.jsonl: left out 2 stanzas that no other file has"),
        ([poem("1", GULL), poem("2", LAMP)], 2, "starting with “The harbour empties"),
        (
            [poem("1", TIDE, {"lines": GULL["lines"]}), poem("2", LAMP)],
            2,
            "b.jsonl: left out 1 stanza without a usable",
        ),
        ([poem("1", TIDE, {"lines": ["Another verse", "and rather worse"], "groups": [0, 0]})], 1, "“Another verse”"),
    ],
)
def test_only_the_same_stanzas_are_compared(run, other, stanzas, warning):
    out, err = run({"a.jsonl": [poem("1", TIDE, GULL), poem("2", LAMP)], "b.jsonl": other}, "--json")
    [pair] = json.loads(out)["pairs"]
    assert (pair["stanzas"], pair["exact"]) == (stanzas, 1)
    assert warning in err if warning else "left out" not in err


def test_repeated_poems_go_by_id_and_refrains_by_order(run):
    unrhymed = TIDE | {"groups": [0, 1]}
    poems = [poem("1", TIDE, unrhymed), poem("2", unrhymed, TIDE)]
    [pair] = json.loads(run({"a.jsonl": poems, "b.jsonl": poems[::-1]}, "--json").out)["pairs"]
    assert (pair["stanzas"], pair["exact"]) == (4, 1)


def test_files_of_one_name_are_different_annotators(run, tmp_path):
    files = {"ada/x.jsonl": [poem("1", TIDE)], "ben/x.jsonl": [poem("1", TIDE | {"groups": [0, 1]})]}
    [pair] = json.loads(run(files, "--json").out)["pairs"]
    assert (pair["annotators"], pair["exact"]) == ([str(tmp_path / name) for name in files], 0)


def test_files_with_nothing_in_common_give_null_and_a_reason(run):
    [pair] = json.loads(run({"a.jsonl": [poem("1", TIDE)], "b.jsonl": [poem("1", GULL)]}, "--json").out)["pairs"]
    assert (pair["stanzas"], pair["link_f1"], pair["reasons"]["link_f1"]["code"]) == (0, None, "nothing_shared")


def test_whole_poems_compare_rhymes_across_stanzas(run):
    schemes = {"a.jsonl": [0, 0, 1, 2], "b.jsonl": [0, 0, 1, 0]}
    files = {name: [poem("1", TIDE, GULL) | {"poem_groups": groups}] for name, groups in schemes.items()}
    [pair] = json.loads(run(files, "--json", "--whole-poems").out)["pairs"]
    assert (pair["line_pairs"], pair["link_f1"]) == (6, 0.5)


def test_the_table_pools_three_annotators_and_explains_gaps(run):
    out = run({f"{name}.jsonl": [poem("1", TIDE, GULL)] for name in "abc"}).out
    assert out.startswith("All 3 annotators, pooled\n  Poems: 1, stanzas: 2")
    assert "b.jsonl and c.jsonl" in out
    assert "n/a  Nobody marked an assonance." in out


def test_csv_keeps_a_name_from_being_a_formula_and_a_negative_kappa_a_number(run):
    swapped = poem("1", TIDE | {"groups": [0, 1]}, GULL | {"groups": [0, 0]})
    out = run({"=a.jsonl": [poem("1", TIDE, GULL)], "b.jsonl": [swapped]}, "--csv").out
    [row] = [r for r in csv.DictReader(out.splitlines()) if r["annotator1"] and r["measure"] == "scheme_kappa"]
    assert (row["annotator1"], float(row["value"])) == ("'=a.jsonl", -1)


def test_one_file_is_refused(run):
    with pytest.raises(CommandError, match="two files or more"):
        run({"a.jsonl": [poem("1", TIDE)]})


def test_a_file_that_breaks_off_gives_no_figures(tmp_path, capsys):
    whole = '{"stanzas": [{"lines": ["tide", "side"], "groups": [0, 0]}]}\n'
    (tmp_path / "a.jsonl").write_text(whole)
    (tmp_path / "b.jsonl").write_text(whole + '{"stanzas": [')
    with pytest.raises(CommandError, match="only part of the files"):
        call_command("agreement", tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    assert capsys.readouterr().out == ""
