"""README.md, the guidelines and disagreements.csv."""

import json
import re
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from markdown_it import MarkdownIt

from annotator import campaigns, importing
from annotator.accounts import erasure
from annotator.campaigns import rules
from annotator.models import Basis, Membership
from annotator.releases import readme
from annotator.sheets import saving
from corpora import formats
from tests import factories
from tests.annotator.releases.helpers import decide, files, release_of, rows, set_gold, sheet_of, whole_unit
from tests.annotator.sheets.helpers import download, send_back
from tests.corpora.formats.test_writeback import EBB, FLOOD, lg, tei


def sections(found):
    """The README's text on each file or folder."""
    return dict(re.findall(r"(?ms)^### `(.*?)`$(.*?)(?=^#|\Z)", found["README.md"].decode()))


def keys_of(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_of, value.values()))
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


def test_the_readme_covers_every_file_and_column_and_no_other_file(db, alice, bob):
    broken = ["The lamp is lit, the ta-", "ble laid for one", "the day is done"]
    about = {"date_words": "c. 1650", "year_of": "writing", "label": "old", "genre | kind": "song"}
    corpus = factories.corpus_of(factories.poem(factories.TIDE, broken, id="tide", **about))
    source = formats.SourceFile("own.xml", tei(f"<div>{lg(EBB)}{lg(FLOOD)}</div>").encode())
    importing.import_files(corpus, [importing.Item(source)], suggest=False)
    tide, _broken, ebb, flood = factories.stanzas(corpus)
    campaign = factories.campaign_for(corpus, alice, bob, guidelines="Listen.")
    factories.annotate(tide, alice, "abab", campaign, blind=True)
    factories.annotate(tide, bob, "abcb", campaign)
    set_gold(whole_unit(tide.poem), "aAabcdd", "imported")
    set_gold(tide, "abab")
    set_gold(ebb, "abab")
    bare = files(release_of(corpus, without_answers=True, without_sources=True))
    flood.lines[0]["text"] = "Another line than the file has"
    flood.save()
    set_gold(flood, "abab")
    full = files(release_of(corpus))

    assert set(sections(full)) == set(readme._described())
    assert set(sections(bare)) == {"guidelines/" if name.startswith("guidelines/") else name for name in bare}
    for name, data in full.items():
        text = sections(full).get(name) or sections(full)[name.partition("/")[0] + "/"]
        assert f"`{name}`" in full["README.md"].decode()
        if name.endswith(".csv"):
            cells = re.findall(r"(?m)^\| `?(.*?)`? \| ", text)[2:]
            assert [cell.replace("\\", "") for cell in cells] == list(rows(data.decode("utf-8-sig"))[0])
        elif name.endswith(".jsonl"):
            text = (text + sections(full)["gold.jsonl"] * name.startswith("answers/")).replace("\\", "")
            used = keys_of([json.loads(line) for line in data.splitlines()])
            assert [key for key in used if f"`{key}`" not in text and f"| {key} |" not in text] == []


def test_what_a_curator_typed_stays_text_in_the_markdown_files(gilded):
    typed = "<script>*x*</script> [a](b) _d_ `c` &amp; | #"
    gilded.name = typed
    gilded.save()
    found = files(release_of(gilded, description=f"# {typed}\r\n\r\n- {typed}", licence=typed, creators=typed))
    for name in ("README.md", "methods.md"):
        page = MarkdownIt().render(found[name].decode())
        assert "&lt;script&gt;*x*&lt;/script&gt; [a](b) _d_ `c` &amp;amp; | #" in page
        assert ("<script>" in page, page.count("<h1>")) == (False, 1)


@pytest.fixture
def campaign(gilded, alice):
    """A campaign whose first draft was replaced before anybody joined."""
    campaign = campaigns.create(gilded, guidelines="A draft")
    rules.change(campaign, guidelines="Go by *sound*.")
    Membership.objects.create(campaign=campaign, user=alice)
    return campaign


def guidelines(release):
    return [data.decode() for name, data in files(release).items() if name.startswith("guidelines/")]


def test_each_wording_that_annotators_had_is_released_and_no_other(gilded, campaign, alice):
    tide, night, wheel = factories.stanzas(gilded)
    assert guidelines(release_of(gilded)) == []
    factories.annotate(tide, alice, "abab", campaign)
    factories.annotate(night, alice, "aabb", campaign)
    rules.change(campaign, guidelines="Count eye rhymes too.", quota=5)
    rules.change(campaign, guidelines="Count eye rhymes too.", quota=6)
    factories.annotate(wheel, alice, "abba", campaign)
    rules.change(campaign, guidelines="Written when all was done.")
    release = release_of(gilded)
    assert guidelines(release) == ["Go by *sound*.", "Count eye rhymes too."]
    assert [each["answers"] for each in release.card["guidelines"]] == [2, 1]
    assert "changed once meanwhile" in release.card["methods"]


def test_answers_from_before_edits_were_kept_are_not_vouched_for(gilded, campaign, alice):
    tide, night, wheel = factories.stanzas(gilded)
    factories.annotate(tide, alice, "abab", campaign)
    factories.annotate(wheel, alice, "abba", campaign, state="surplus")
    campaign.earlier_guidelines.all().delete()
    migration = import_module("annotator.migrations.0016_earlier_guidelines")
    migration.mark_edits_as_not_recorded(apps, SimpleNamespace(connection=connection))
    factories.annotate(night, alice, "aabb", campaign)
    release = release_of(gilded)
    assert guidelines(release) == ["Go by *sound*."]
    assert "For one answer, it is not recorded whether" in release.card["methods"]
    assert b"2, of which 1 may have followed an earlier wording" in files(release)["README.md"]


def disagreements(corpus, *columns, **details):
    table = rows(files(release_of(corpus, **details))["disagreements.csv"].decode("utf-8-sig"))
    return [tuple(row[column] for column in columns) for row in table]


def test_disagreements_say_who_differed_and_what_was_decided(corpus, alice, bob, carla):
    campaign, units = factories.campaign_for(corpus, alice, bob), factories.stanzas(corpus)
    for user, schemes in ((alice, ["abab", "aabb", "abba"]), (bob, ["abcb", "aabb", "aaba"])):
        for unit, letters in zip(units, schemes, strict=True):
            factories.annotate(unit, user, letters, campaign)
    factories.run_jobs()
    decide(units[0], carla, "abab")
    columns = ("end_words", "annotator", "own_scheme", "outcome", "gold", "basis", "decided_by")
    assert disagreements(corpus, *columns) == [
        ("tide alone side stone", alice.pseudonym, "abab", "decided", "abab", "curator", carla.pseudonym),
        ("tide alone side stone", bob.pseudonym, "abcb", "decided", "abab", "curator", carla.pseudonym),
        ("still way day hill", alice.pseudonym, "abba", "open", "", "", ""),
        ("still way day hill", bob.pseudonym, "aaba", "open", "", "", ""),
    ]
    assert set(disagreements(corpus, "gold", bases=["agreed"])) == {("",)}


def test_a_prompted_correction_does_not_hide_a_disagreement(corpus, alice, bob):
    campaign, tide = factories.campaign_for(corpus, alice, bob), factories.stanzas(corpus)[0]
    factories.annotate(tide, alice, "abab", campaign)
    factories.annotate(tide, bob, "aabb", campaign)
    factories.annotate(tide, bob, "abab", campaign, prompted=True)
    factories.run_jobs()
    assert disagreements(corpus, "own_scheme", "scheme") == [("abab", "abab"), ("aabb", "abab")]


def test_a_scholar_who_yields_to_a_co_author_is_still_listed_as_having_differed(corpus, carla, dora):
    tide, night, _wheel = factories.stanzas(corpus)
    decide(tide, carla, "abcb")
    decide(night, carla, "aabb")
    sheet = sheet_of(corpus, dora)
    whole = whole_unit(tide.poem)
    factories.annotate(whole, dora, "ababccdd", sheet=sheet, blind=True)
    factories.annotate(night, dora, "aabb", sheet=sheet, blind=True)
    decide(whole, carla, "ababccdd")
    assert disagreements(corpus, "stanza", "annotator", "route", "scheme", "outcome", "gold") == [
        ("all", carla.pseudonym, "earlier_gold", "abcb / aabb", "decided", "ababccdd"),
        ("all", dora.pseudonym, "sheet", "ababccdd", "decided", "ababccdd"),
    ]


def test_corrections_of_unread_gold_are_listed_and_give_no_kappa(corpus, carla):
    tide, night, wheel = factories.stanzas(corpus)
    for unit, letters in ((tide, "abab"), (night, "aabb"), (wheel, "abba")):
        set_gold(unit, letters, "unread")
    sheet = sheet_of(corpus, factories.person("maria"))
    for unit, letters in ((tide, "abac"), (night, "aabc"), (wheel, "abba")):
        factories.annotate(unit, sheet.annotator, letters, sheet=sheet, blind=True)
    decide(tide, carla, "abac")
    columns = ("route", "scheme", "gold", "basis")
    assert disagreements(corpus, *columns, bases=Basis.values) == [
        ("unread_gold", "abab", "abac", "curator"),
        ("sheet", "abac", "abac", "curator"),
        ("unread_gold", "aabb", "aabb", "unread"),
        ("sheet", "aabc", "aabb", "unread"),
    ]
    assert disagreements(corpus, "scheme", "gold") == [("", "abac"), ("abac", "abac"), ("", ""), ("aabc", "")]
    card = corpus.releases.last().card
    assert (card["review"]["disputed"], card["second_readings"]) == (2, [])


def test_a_co_author_is_a_person_and_the_readme_names_only_folders_that_exist(gilded):
    send_back(gilded, download(gilded, "abac"), who="Maria")
    blind = send_back(gilded, download(gilded, "abab", blank=True), who="Nora").annotator
    found = files(release_of(gilded))
    assert [row["kind"] for row in rows(found["answers.csv"].decode("utf-8-sig"))] == ["person", "person"]
    assert [name for name in found if name.startswith("answers/")] == [f"answers/blank-sheets/{blind.pseudonym}.jsonl"]
    assert ("showed no gold" in sections(found)["answers/"], "imported" in sections(found)["answers/"]) == (True, False)


def test_a_co_authors_kappa_outlasts_a_mistaken_upload_a_decision_and_their_erasure(corpus, carla):
    units = factories.stanzas(corpus)
    for unit, letters in zip(units, ["abcb", "aabb", "abba"], strict=True):
        decide(unit, carla, letters)
    saving.undo(send_back(corpus, download(corpus, "aaaa", "aaaa", "aaaa", blank=True)), carla)
    co_author = send_back(corpus, download(corpus, "abab", "aabb", "abba", blank=True)).annotator
    decide(units[0], carla, "abab")
    erasure.erase_person(co_author)
    (second,) = release_of(corpus).card["second_readings"]
    assert (second["annotator"], second["units"]) == (co_author.pseudonym, 3)
    assert second["exact"]["value"] == pytest.approx(2 / 3)
    assert disagreements(corpus, "route", "scheme", "outcome") == [
        ("earlier_gold", "abcb", "decided"),
        ("sheet", "abab", "decided"),
    ]
