import itertools
import random
import sqlite3
from contextlib import closing, suppress

import pytest
from django.db import connection, transaction

from abbacus.backups import databases
from annotator import gold
from annotator.accepting import taking
from annotator.counts import counting, freshness, loading, measures, poem_forms, reading, storing, updating
from annotator.counts.categories import FORMS
from annotator.editing import changes, duplicates, edits, removals
from annotator.metadata import changes as details_changes
from annotator.metadata import plans
from annotator.models import Basis
from annotator.models.accepting import Acceptance
from annotator.models.counts import DERIVED, CountedPoem, Uncounted
from annotator.models.own_forms import OwnForm
from annotator.models.review import Decision
from annotator.review import decisions, records
from corpora import jobs, texts
from corpora.models import POEM_ORDER, Job
from corpora.verse import InputError, Scheme, notation
from scoring import suggestions, versions
from tests import factories
from tests.annotator.accepting.helpers import accepted, suggested_corpus
from tests.annotator.counts.helpers import SOURCES, assert_as_from_scratch, count, is_current, stored
from tests.annotator.explore.helpers import ending, gold_corpus, run_counting

pytestmark = pytest.mark.django_db


class Curator:
    """Makes each kind of change, on poems that chance picks."""

    CHANGES = (
        *("correct", "join_stanzas", "undo_edit", "split", "join", "decide", "decide_whole", "undo_decision"),
        *("answer", "accept_or_undo", "add", "add_duplicate", "keep_duplicate", "remove", "restore", "set_language"),
        "add_form",
    )

    def __init__(self, corpus, user, chance):
        self.corpus, self.user, self.chance = corpus, user, chance
        self.numbers = itertools.count()

    def poem(self, **filters):
        return self.pick(self.corpus.poems.filter(**filters).order_by("pk"))

    def pick(self, options):
        if not options:
            raise InputError("There is nothing to change in this way yet.")
        return self.chance.choice(list(options))

    def stanza(self, **filters):
        return self.pick(texts.load([self.poem(**filters)])[0].stanzas)

    def scheme(self, unit):
        return Scheme(self.chance.randrange(3) for _ in unit.lines)

    def correct(self):
        unit, word = self.stanza(), self.pick(["Tide", "bright", "hill", "orange"])
        edits.edit(unit.poem, changes.Change("correct", unit.line_ids[0], f"now {word}"), version=unit.poem.version)

    def join_stanzas(self):
        (text,) = texts.load([self.poem(stanza_count__gt=1)])
        edits.edit(text.poem, changes.Change("join_stanzas", text.stanzas[0].line_ids[-1]), version=text.poem.version)

    def undo_edit(self):
        poem = self.poem(edits__undone=False)
        edits.undo(poem, version=poem.version)

    def split(self):
        (text,) = texts.load([self.poem(stanza_count__gt=1)])
        edits.split(text.poem, text.stanzas[1].pk, version=text.poem.version)

    def join(self):
        poems = list(self.corpus.poems.order_by(POEM_ORDER))
        first, second = poems[(place := self.chance.randrange(len(poems) - 1)) : place + 2]
        edits.join(first, second, versions=(first.version, second.version))

    def decide(self, unit=None):
        unit = unit or self.stanza()
        seen = decisions.version_stamp(records.of_units([unit.pk])[unit.pk])
        decisions.confirm(unit, self.scheme(unit), self.user, seen=seen)

    def decide_whole(self):
        poem = self.poem()
        texts.add_whole_units(self.corpus.poems.filter(pk=poem.pk))
        self.decide(texts.load([poem])[0].whole)

    def undo_decision(self):
        decisions.undo(self.pick(Decision.objects.filter(undone_at=None).order_by("pk")), self.user)

    def answer(self):
        unit = self.stanza(units__gold__basis=Basis.UNREAD)
        factories.annotate(unit, self.user, notation.write(self.scheme(unit)))

    def accept_or_undo(self):
        acceptance = Acceptance.objects.get()
        (taking.undo if acceptance.state == Acceptance.State.ACCEPTED else taking.redo)(acceptance, self.user)
        taking.carry_out(Acceptance.objects.get())

    def add(self, lines=None):
        key = notation.letter(next(self.numbers)) * 3
        gold_corpus(factories.poem(lines or ending(key, "side", "tide"), schemes=["abb"], id=key, title=key))

    def add_duplicate(self):
        self.add(factories.TIDE[:3])

    def keep_duplicate(self):
        poem = self.poem(duplicate_of__isnull=False)
        duplicates.keep_duplicate(poem, version=poem.version)

    def remove(self):
        originals = self.corpus.poems.filter(duplicates__visible=True)
        removals.remove(self.corpus, poem_ids=[self.poem().pk, *(poem.pk for poem in originals[:1])])

    def restore(self):
        removals.restore(self.pick(self.corpus.removals.order_by("pk")))

    def set_language(self):
        details_changes.save(plans.change_poem(self.poem(language="en"), {"language": self.pick(["de", "sk"])}).store())

    def add_form(self):
        OwnForm.objects.create(corpus=self.corpus, name="Mine", pattern=self.pick(["abab ...", "aabb ...", "abb"]))


def test_after_any_changes_the_counts_are_those_of_a_count_from_scratch(carla):
    corpus, chance = suggested_corpus(6), random.Random(16)
    accepted(corpus, carla)
    curator, waiting = Curator(corpus, carla, chance), list(Curator.CHANGES)
    options = waiting
    for _ in range(3):
        curator.add_duplicate()
    count(corpus)
    for _ in range(200):
        try:
            with transaction.atomic():
                getattr(curator, name := chance.choice(options))()
        except InputError:
            # A change may need another again: after an undone acceptance there is no unread gold to answer.
            options = Curator.CHANGES
            continue
        # What is taken for current is not counted, so a change that went unnoticed shows as a difference.
        for source in SOURCES:
            if not is_current(corpus, source):
                count(corpus, source)
        assert_as_from_scratch(corpus)
        options = waiting = [other for other in waiting if other != name]
        if not waiting:
            break
    assert not waiting


def set_gold(unit, letters):
    gold.assign([(unit, notation.parse(letters), Basis.CURATOR)])


def test_changes_are_counted_without_a_visit_and_only_their_poems_are_read(corpus, monkeypatch):
    first, _second, third = factories.stanzas(corpus)
    count(corpus, "gold")
    read, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda ids, *rest: read.append(ids) or load(ids, *rest))
    set_gold(first, "abab")
    jobs.sweep()
    run_counting()
    edits.edit(third.poem, changes.Change("correct", 0, "the wheel is chill"), version=0)
    run_counting()
    Uncounted.add([first.poem_id], SOURCES)
    jobs.sweep()
    run_counting()
    assert read == [[first.poem_id], [third.poem_id], [first.poem_id]]
    assert is_current(corpus, "gold")
    assert {job.arguments["source"] for job in Job.objects.filter(kind=freshness.JOB)} == {"gold"}


@pytest.mark.parametrize("meanwhile", ["gold", "text", "another worker", "a crash"])
def test_nothing_is_lost_while_a_batch_is_being_counted(corpus, monkeypatch, meanwhile):
    unit = factories.stanzas(corpus)[0]
    count(corpus, "gold")
    set_gold(unit, "abab")
    replace = storing.replace

    def interrupted(*args):
        monkeypatch.undo()
        if meanwhile == "text":
            edits.edit(unit.poem, changes.Change("correct", 0, "the harbour is wide"), version=0)
        elif meanwhile == "a crash":
            monkeypatch.setattr(storing.words, "replace", lambda *args: 1 / 0)
        else:
            set_gold(unit, "aabb")
        if meanwhile == "another worker":
            count(corpus, "gold")
        replace(*args)

    monkeypatch.setattr(storing, "replace", interrupted)
    with suppress(storing.Overtaken, ZeroDivisionError):
        count(corpus, "gold")
    monkeypatch.undo()
    assert is_current(corpus, "gold") == (meanwhile == "another worker")
    assert_as_from_scratch(count(corpus, "gold"), "gold")


def test_poems_with_suggestions_are_not_tagged_again(corpus, monkeypatch):
    suggestions.make(corpus.poems.all())
    tagger = versions.active_tagger()
    monkeypatch.setattr(tagger, "tag_many", lambda poems: [pytest.fail("tagged") for _ in poems])
    count(corpus, "suggestions", FORMS)
    assert set(CountedPoem.objects.values_list("scheme", flat=True)) == {"ababccdd", "abba"}


def test_forms_rest_on_whole_gold_or_else_the_suggestion_and_a_new_one_needs_no_count(monkeypatch):
    corpus = gold_corpus(
        factories.poem(factories.TIDE, schemes=["abcb"]),
        factories.poem(factories.WHEEL, factories.NIGHT, schemes=["abcb"]),
    )
    assert not poem_forms.is_complete(corpus)
    run_counting()
    assert poem_forms.is_complete(corpus)
    before, _scores = stored(count(corpus, "gold"), "gold")
    ballad = OwnForm.objects.create(corpus=corpus, name="Ballad", pattern="-a-a")
    other = OwnForm.objects.create(corpus=corpus, name="Other", pattern="abba ccdd")
    assert not poem_forms.is_complete(corpus) and not is_current(corpus, "gold")
    monkeypatch.setattr(updating, "count", lambda *args: pytest.fail("counted"))
    count(corpus, FORMS, "gold")
    named = poem_forms.named(corpus).order_by("poem").values_list("form", "is_suggested")
    assert list(named) == [(ballad.key, False), (other.key, True)]
    with reading.opened(corpus, "gold") as figures:
        assert figures.is_current and figures.tally(measures.FORM).totals() == {ballad.key: 1, "without_gold": 1}
    after, _scores = stored(corpus, "gold")
    assert [model for model in before if before[model] != after[model]] == [CountedPoem]


def test_a_new_labeller_has_everything_counted_again(corpus, monkeypatch):
    lengths = measures.Tallied("length", measures.Per.LINE)
    count(corpus, "suggestions")
    monkeypatch.setattr(counting, "_labellers", {})

    @counting.labeller("lengths 1")
    def add_lengths(batch):
        for each in batch:
            each.put(lengths, [["long", "very"] if len(word) > 4 else None for word in each.poem.end_words])

    with reading.opened(corpus, "suggestions") as figures:
        assert figures is None
    run_counting()
    with reading.opened(corpus, "suggestions") as figures:
        assert figures.tally(lengths).totals() == {"long": 6, "very": 6}
    assert_as_from_scratch(corpus, "suggestions")


def test_a_start_after_an_upgrade_counts_again_what_was_counted_before(corpus, monkeypatch):
    count(corpus, "gold")
    monkeypatch.setattr(counting, "RULES", counting.RULES + 1)
    freshness.request_all()
    run_counting()
    assert [source for source in SOURCES if is_current(corpus, source)] == ["gold"]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="a test may open no second database")
@pytest.mark.django_db(transaction=True)
def test_a_backup_has_no_counts_and_a_restored_site_counts_again(corpus, tmp_path):
    set_gold(factories.stanzas(count(corpus, "suggestions"))[0], "abab")
    databases.snapshot(tmp_path / "copy")
    with closing(sqlite3.connect(tmp_path / "copy")) as copy:
        tables = [model._meta.db_table for model in DERIVED] + ["annotator_gold"]
        assert [table for table in tables if copy.execute(f"SELECT 1 FROM {table}").fetchone()] == ["annotator_gold"]
    assert b"\ttide\tside\t" not in (tmp_path / "copy").read_bytes()
    assert CountedPoem.objects.exists() and Uncounted.objects.exists()
    before, _scores = stored(corpus, "suggestions")
    databases.load(tmp_path / "copy")
    with reading.opened(corpus, "suggestions") as figures:
        assert figures is None
    run_counting()
    assert is_current(corpus, "suggestions") and stored(corpus, "suggestions")[0] == before
