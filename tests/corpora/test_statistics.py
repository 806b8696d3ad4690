import json

import pytest
from django.core.management import call_command
from hypothesis import given, settings

from corpora.slots import Period, Slot
from corpora.statistics import Summary, author_name, count_pairs, table, timeline
from corpora.verse.notation import parse
from tests.strategies import schemes


def poem(author=None, year=None):
    return Summary(author, year, stanzas=2, lines=8, words=50)


def test_the_default_slots_are_the_papers_fourteen():
    slots = Period().slots
    assert (len(slots), slots[0], slots[-2], slots[-1]) == (14, (1630, 1649), (1870, 1889), (1890, 1913))


@pytest.mark.parametrize("length", [1, 7, 20, 50, 100, 1000])
def test_every_year_lies_in_exactly_one_slot(length):
    period = Period(slot_years=length)
    assert [year for slot in period.slots for year in range(slot.start, slot.end + 1)] == list(range(1630, 1914))
    for year in range(1500, 2030):
        slot = period.slot_of(year)
        assert slot.start <= year <= slot.end
        assert period.slot_of(slot.start) == period.slot_of(slot.end) == slot


@settings(derandomize=True, max_examples=50, deadline=None)
@given(schemes(7))
def test_pair_counts_equal_the_listed_pairs(scheme):
    labels = [label for *_, label in scheme.pairs()]
    assert count_pairs(scheme) == (labels.count("rhyme"), labels.count("assonance"))


def test_a_broken_line_is_in_no_pair():
    assert count_pairs(parse("aaabb"), broken=[0]) == (2, 0)


def test_authors_are_counted_without_the_unnamed():
    names = ["Mörl", "Mo\u0308rl ", "Mörl", "Mörl", "Anna", "Nann", None, "N. N., ", "N.A.", " ", "Anonymous"]
    found = table([poem(name) for name in names])
    assert (found.poems, found.authors, found.poems_without_author) == (11, 3, 5)
    assert (found.mean_poems_per_author, found.median_poems_per_author) == (2, 1)
    assert author_name("李") == "李"


def test_an_empty_corpus_has_no_mean():
    assert (table([]).poems, table([]).mean_poems_per_author, timeline([])) == (0, None, [])


def test_the_timeline_shows_empty_slots_and_years_after_the_period():
    rows = timeline([poem(year=year) for year in (1913, 1890, 1860, 1914, None)])
    assert [(row.slot.label, row.table.poems) for row in rows] == [
        ("1850–1869", 1),
        ("1870–1889", 0),
        ("1890–1913", 2),
        ("1914–1933", 1),
    ]


def test_a_mistyped_year_adds_one_empty_row():
    assert timeline([poem(year=1800), poem(year=18000)])[1].slot == Slot(1810, 17993)


def test_one_early_poem_adds_one_empty_row():
    assert [row.table.poems for row in timeline([poem(year=1500), poem(year=1650)])] == [1, 0, 1]


def test_the_command_counts_a_file(tmp_path, capsys):
    stanzas = [{"lines": ["Das Haus iſt ſchoͤn,", "die Winde wehn,", "die Wolken gehn."], "groups": [0, 0, 0]}]
    poems = [{"author": "Mörl", "year": 1700, "stanzas": stanzas}, {"stanzas": [{"lines": ["Ein Vers allein."]}]}]
    path = tmp_path / "poems.jsonl"
    path.write_text("\n".join(map(json.dumps, poems)))
    call_command("stats", path, "--json")
    found = json.loads(capsys.readouterr().out)
    expected = {"poems": 2, "stanzas": 2, "lines": 4, "words": 13, "rhyme_pairs": 3, "poems_without_year": 1}
    assert {key: found[key] for key in expected} == expected
    assert [(row["start"], row["end"], row["lines"]) for row in found["timeline"]] == [(1690, 1709, 3)]
    call_command("stats", path)
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Rhyme", "pairs", "3"] in rows
    assert rows[-1][:4] == ["1690–1709", "1", "1", "1"]
