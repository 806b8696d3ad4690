import json

import pytest

from corpora.formats import ReadError
from tests.corpora.formats.support import EBB, MILL, codes, document, lines, poems, schemes


def record(**stanza):
    return json.dumps({"stanzas": [{"lines": EBB} | stanza]})


def test_lines_are_taken_as_they_are_but_broken_ones_are_marked():
    verses = ["1. Die Mühle steht und ist nicht ge-", "wacht,  5", "* * *"]
    (poem,) = poems(record(lines=verses), "mill.jsonl")
    assert (poem.id, poem.lines, poem.stanzas[0].broken_lines) == ("mill.jsonl#1", verses, {0})


def test_control_characters_never_reach_a_poem():
    assert poems(record(lines=["The\x00 ti\ud800de\nturns\x9b"]))[0].lines == ["The tide turns"]


def test_groups_that_do_not_fit_are_kept_as_a_problem():
    (stanza,) = poems(record(groups=[0, 1, 0]))[0].stanzas
    assert (stanza.scheme, stanza.source_scheme, codes(stanza)) == (None, "aba", ["unusable_scheme"])


def test_a_markdown_fence_and_numbers_with_a_point_do_no_harm():
    assert schemes(poems(f"```json\n{record(groups=[0.0, 1.0, 0, 1])}\n```\n")) == ["abab"]


def test_letters_serve_where_there_are_no_groups():
    assert schemes(poems(record(scheme="-a-a"))) == ["abcb"]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [lambda poem: poem, lambda poem: [poem]])
def test_plain_json_is_read_too(wrap, indent):
    data = json.dumps(wrap({"stanzas": [{"lines": MILL}]}), indent=indent, ensure_ascii=False)
    assert [(poem.lines, poem.language) for poem in poems(data.encode("cp1252"))] == [(MILL, "de")]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"stanzas": [', "not valid JSON"),
        ('{"title": "Ebb"}', "stanzas"),
        (record(lines="tide"), "list of strings"),
        (record(end_words=["tide"]), "1 “end_words” for 4 lines"),
        (record(groups=[[0]]), "whole numbers"),
        (record(problems=[{"code": "x", "line": 9}]), "index"),
        ('{"stanzas": [], "year": 1e99}', "year"),
        ("[" * 100_000, "nested"),
    ],
    ids=range(8),
)
def test_a_bad_record_is_named_with_its_line(bad, cause):
    with pytest.raises(ReadError, match=f"line 3: .*{cause}"):
        poems(f"{record()}\n\n{bad}\n")


def test_dlk_json_is_read_in_the_order_of_its_numbers():
    verses = EBB + MILL + EBB[:2]
    poem = {"stanza.1": {f"line.{n}": {"text": line} for n, line in enumerate(verses, 1)}}
    facts = {"author": {"name": "Page, Ann"}, "title": "N.A.", "pub_year": 1838, "language": ["de:0.99"]}
    found = document(json.dumps({"p.7": {"metadata": facts, "poem": poem}}, sort_keys=True, indent=1))
    assert [(p.id, p.title, p.author, p.year, p.language) for p in found.poems] == [
        ("p.7", None, "Page, Ann", 1838, "de")
    ]
    assert (found.format, lines(found.poems)) == ("json", [[verses]])
    assert lines(poems(json.dumps({"poem": poem}), format="dlk")) == [[verses]]


@pytest.mark.parametrize("shape", [lambda verses: {"stanzas": [{"lines": verses}]}, lambda verses: {"lines": verses}])
def test_what_no_database_holds_is_left_out(shape):
    data = {"title": "E\0bb", "mood\udc00": ["calm\ud83d"], "size": 0.5} | shape(["The tide\ud83d 😀", "The side"])
    (poem,) = poems(json.dumps(data).replace("0.5", "1e999"))
    assert (poem.title, poem.lines, poem.extra.get("size")) == ("Ebb", ["The tide 😀", "The side"], None)
    assert poem.extra["mood"] == ["calm"]
