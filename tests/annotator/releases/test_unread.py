"""Gold that was accepted unread: left out unless asked for, and marked wherever it is."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotator import importing
from annotator.learning import planning
from annotator.models import Basis
from corpora import formats
from corpora.models import Corpus
from scoring import versions
from scoring.srn._pairtable import read_labelled
from tests import factories
from tests.annotator.api.test_api import Script
from tests.annotator.campaigns.helpers import numbered_poems
from tests.annotator.releases.helpers import body, export, files, release_of, rows, set_gold, unzipped, whole_unit
from tests.corpora.formats.test_writeback import EBB, FLOOD, lg, tei

FORMATS = ("pairs", "jsonl", "tei", "pgold", "graphml", "poepy")


@pytest.fixture
def mixed(corpus):
    """A curator has read the first stanza. The two others were accepted unread."""
    golds = [("abab", "curator"), ("aabb", "unread"), ("abba", "unread")]
    for unit, (letters, basis) in zip(factories.stanzas(corpus), golds, strict=True):
        set_gold(unit, letters, basis)
    return corpus


def test_no_download_changes_when_suggestions_are_accepted_unread(curator, corpus, carla):
    tide, night, wheel = factories.stanzas(corpus)
    set_gold(tide, "abab")
    link, script = reverse("download_gold", args=[corpus.pk]), Script(carla)

    def downloads():
        found = [export(corpus, to) for to in FORMATS] + [export(corpus, "pairs", "--negatives", "shuffled")]
        found += [body(curator.get(link, {"to": to})) for to in FORMATS]
        found.append(script.get(f"/corpora/{corpus.pk}/gold").getvalue())
        return [*found, files(release_of(corpus))["gold.jsonl"]]

    before = downloads()
    set_gold(night, "aabb", "unread")
    set_gold(wheel, "abba", "unread")
    set_gold(whole_unit(tide.poem), "aaaabbcc", "unread")
    assert downloads() == before


@pytest.mark.parametrize("to", FORMATS)
def test_each_format_marks_unread_gold_however_it_is_asked_for(curator, carla, mixed, to):
    text = export(mixed, to, "--with-unread")
    marks = {
        "pairs": (",unread", 12),
        "jsonl": ('"basis": "unread"', 2),
        "tei": ('<note type="basis">unread</note>', 2),
        "pgold": ("-unread ", 2),
        "graphml": ('<data key="unread">1</data>', 4),
        "poepy": ("\tunread\t", 2),
    }
    assert text.count(marks[to][0]) == marks[to][1]
    ticked = body(curator.get(reverse("download_gold", args=[mixed.pk]), {"to": to, "basis": Basis.values}))
    assert ticked.decode("utf-8-sig") == text
    assert Script(carla).get(f"/corpora/{mixed.pk}/gold", to=to, with_unread=True).getvalue().decode() == text


def test_a_pgold_file_is_read_back_without_its_unread_schemes(mixed):
    document = formats.read(formats.SourceFile("gold.pgold", export(mixed, "pgold", "--with-unread").encode()))
    assert [[bool(stanza.scheme) for stanza in poem.stanzas] for poem in document.poems] == [[True, False], [False]]
    assert "accepted unread, left out: 2." in document.warnings[0]


def test_own_tei_files_get_unread_gold_only_on_request(curator, db):
    corpus = Corpus.objects.create(name="Own")
    source = formats.SourceFile("own.xml", tei(f"<div>{lg(EBB)}{lg(FLOOD)}</div>").encode())
    importing.import_files(corpus, [importing.Item(source)], suggest=False)
    for unit, basis in zip(factories.stanzas(corpus), ("curator", "unread"), strict=True):
        set_gold(unit, "abab", basis)
    link = reverse("download_sources", args=[corpus.pk])
    assert unzipped(body(curator.get(link)))["sources/own.xml"].count(b' rhyme="') == 1
    asked = unzipped(body(curator.get(link, {"basis": Basis.values})))["sources/own.xml"]
    assert (asked.count(b' rhyme="'), asked.count(b'resp="#unread-schemes"')) == (2, 1)
    assert files(release_of(corpus, bases=Basis.values))["sources/own.xml"] == asked


def test_the_gold_page_offers_unread_gold_unticked_and_only_where_there_is_some(curator, mixed):
    link = reverse("gold", args=[mixed.pk])
    release_of(mixed, bases=Basis.values)
    page = curator.get(link).text
    boxes = [tag for tag in page.split("<input") if 'value="unread"' in tag]
    assert (len(boxes), any("checked" in box for box in boxes)) == (3, False)
    assert "accepted unread: 2." in page
    assert ("with unread gold" in page, "part of the gold" in page) == (True, False)
    for unit in factories.stanzas(mixed):
        set_gold(unit, "abab")
    assert 'value="unread"' not in curator.get(link).text


def test_a_release_has_unread_gold_only_if_it_is_ticked(curator, carla, mixed):
    script = Script(carla)
    for asked in ({}, {"with_unread": True}):
        script.post(f"/corpora/{mixed.pk}/releases", **asked)
        factories.run_jobs()
    plain, ticked = mixed.releases.order_by("number")
    assert [each.card["stanzas_by_basis"]["unread"] for each in (plain, ticked)] == [0, 2]
    assert b"unread" not in files(plain)["pairs.csv"] + files(plain)["gold.xml"] + files(plain)["units.jsonl"]
    assert export(mixed, "tei", "--release", 2).encode() == files(ticked)["gold.xml"]
    assert {row["basis"] for row in rows(export(mixed, "pairs", "--release", 2, "--basis", "curator"))} == {"curator"}


def test_a_corpus_of_only_unread_gold_says_how_to_release_it(mixed):
    set_gold(factories.stanzas(mixed)[0], "abab", "unread")
    with pytest.raises(CommandError, match=r"All the gold was accepted unread.*--with-unread"):
        call_command("release", "--corpus", mixed.name)
    call_command("release", "--corpus", mixed.name, "--with-unread", stdout=io.StringIO(), stderr=io.StringIO())
    assert mixed.releases.get().card["table"]["labelled_stanzas"] == 3


def test_a_model_learns_from_a_releases_unread_gold_and_is_never_tested_on_it(db):
    corpus = factories.corpus_of(*numbered_poems(40))
    for unit in factories.stanzas(corpus):
        set_gold(unit, "abab", "unread")
    options = planning.HoldOutOptions(trust_imported=True)
    division = planning.divide(release_of(corpus, bases=Basis.values), versions.active_info(), options)
    assert (len(division.learnt), division.tested) == (40, [])


def test_exported_unread_gold_counts_neither_as_agreement_nor_as_test_data(mixed, tmp_path):
    for name, to in (("one.jsonl", "jsonl"), ("two.xml", "tei"), ("pairs.csv", "pairs")):
        export(mixed, to, "--with-unread", "--out", tmp_path / name)
    out = io.StringIO()
    call_command("agreement", tmp_path / "one.jsonl", tmp_path / "two.xml", "--json", stdout=out, stderr=io.StringIO())
    assert json.loads(out.getvalue())["pooled"]["stanzas"] == 1
    (document,), tables = read_labelled([tmp_path / "one.jsonl", tmp_path / "pairs.csv"], None, unread=False)
    assert sum(bool(stanza.scheme) for poem in document.poems for stanza in poem.stanzas) == 1
    assert [len(pairs) for pairs in tables.values()] == [6]
