"""Save a drafted change, undo it, and save it again.

A value is replaced only while it is still the one that the change expects. So nobody's later work is overwritten,
and a run that was cut short can be repeated or reversed.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import annotations
from annotator.counts import freshness as counts
from annotator.metadata import details
from annotator.metadata.drafts import Definition, definition
from annotator.metadata.signals import values_changed
from annotator.models import User
from annotator.models.metadata import DetailsChange
from corpora import field_index, jobs, texts
from corpora.jobs import busy_class
from corpora.models import Corpus, Field, Job, Poem, Unit
from corpora.verse import InputError
from corpora.verse.fields import as_text
from scoring.models import Suggestion

State = DetailsChange.State
JOB = "change_details"
# A change of up to this many poems is saved at once, and a larger one by a job.
BATCH = 300
KEEP_DRAFTS = timedelta(days=1)


def save(change: DetailsChange, *, by: User | None = None) -> None:
    """Save a draft, or a change that was undone."""
    _start(change, State.SAVING, by)


def undo(change: DetailsChange, *, by: User | None = None) -> None:
    _start(change, State.UNDOING, by)


@transaction.atomic
def _start(change: DetailsChange, state: str, by: User | None) -> None:
    # Locked, so that a corpus has one change under way at a time.
    corpus = Corpus.objects.select_for_update(no_key=True).get(pk=change.corpus_id)
    change.refresh_from_db()
    if change.state in ([State.SAVED] if state == State.SAVING else [State.DRAFT, State.UNDONE]):
        return
    if corpus.details_changes.filter(state__in=[State.SAVING, State.UNDOING], job__state__in=Job.OPEN).exists():
        raise InputError(_("A change is still being saved. Try again when it is done."))
    if change.state == State.DRAFT:
        change.created_at = timezone.now()
    change.state, change.changed_at, change.job = state, timezone.now(), None
    writer = _Writer(change)
    writer.define_fields()
    if len(writer.poem_ids) > BATCH:
        change.job = jobs.enqueue(JOB, corpus=corpus, by=by, change=change.pk)
    change.save(update_fields=["state", "created_at", "changed_at", "definitions", "job"])
    if not change.job:
        writer.write(writer.poem_ids)
        writer.finish()


def carry_out(change: DetailsChange, run: jobs.Run) -> None:
    """Save or undo a large change in short transactions."""
    writer, done = _Writer(change), 0
    while batch := writer.poem_ids[done : done + busy_class.batch_size(BATCH)]:
        run.progress(done, len(writer.poem_ids))
        with transaction.atomic():
            run.confirm()
            writer.write(batch)
        done += len(batch)
    with transaction.atomic():
        run.confirm()
        writer.finish()


def clear_drafts() -> None:
    DetailsChange.objects.filter(state=State.DRAFT, created_at__lt=timezone.now() - KEEP_DRAFTS).only("pk").delete()


class _Writer:
    """Writes a change forwards or backwards, as its state says."""

    def __init__(self, change: DetailsChange) -> None:
        self.change, self.corpus, self.skipped = change, change.corpus, 0
        self.is_undoing = change.state == State.UNDOING
        self.definitions: list[Sequence[Definition | None]] = [
            pair[::-1] if self.is_undoing else pair for pair in change.definitions
        ]
        self.renamed = {old["name"]: new["name"] for old, new in self.definitions if old and new}
        self.renamed = {old: new for old, new in self.renamed.items() if old != new}
        self.deleted = [old for old, new in self.definitions if old and not new]
        self.steps: dict[int, list[tuple[str, Any, Any]]] = defaultdict(list)
        self.names = set(self.renamed.values())
        for step in change.steps:
            self._add_step(step["key"], step["before"], step["after"], step["poems"])
        self.poem_ids = sorted(self.steps)
        # Also poems that came or were removed since the draft hold values under the field's name.
        if self.renamed or self.deleted:
            poems = Poem.with_hidden.filter(corpus=self.corpus)
            self.poem_ids = list(poems.order_by("pk").values_list("pk", flat=True))

    def _add_step(self, key: str, before: Any, after: Any, poem_ids: list[int]) -> None:
        if (name := details.field_name(key)) is not None:
            name = self.renamed.get(name, name)
            self.names.add(name)
            key = details.field_key(name)
        step = (key, after, before) if self.is_undoing else (key, before, after)
        for pk in poem_ids:
            self.steps[pk].append(step)

    def define_fields(self) -> None:
        """Add and change the fields. Raise InputError if later changes to them stand in the way."""
        present = {field.pk: definition(field) for field in self.corpus.fields.all()}
        for old, new in self.definitions:
            either = old or new
            assert either
            if present.get(either["id"] or 0) not in (old, new):
                raise _changed_since(either["name"])
            if new:
                self._define(new)
        if missing := self.names - set(self.corpus.fields.values_list("name", flat=True)):
            raise _changed_since(min(missing))

    def _define(self, new: Definition) -> None:
        namesakes = self.corpus.fields.filter(name=new["name"]).exclude(pk=new["id"] or 0)
        namesakes.filter(kind="", values=None).delete()
        if namesakes.exists():
            raise InputError(_("There is another field named “%s”. Rename it first.") % new["name"])
        # A field that comes back keeps its id, by which links and saved filters name it.
        field = Field(corpus=self.corpus, **new)
        field.save()
        new["id"] = field.pk

    def write(self, poem_ids: Sequence[int]) -> None:
        locked = Poem.with_hidden.select_for_update(no_key=True).filter(corpus=self.corpus, pk__in=poem_ids)
        changed: dict[str, list[Poem]] = defaultdict(list)
        for poem in locked.only("corpus", *details.COLUMNS).order_by("pk"):
            for column in {*self._follow_names(poem), *self._take_steps(poem)}:
                changed[column].append(poem)
        for column, poems in changed.items():
            field_index.save(poems, column, names=self.names)
        for text in texts.load(changed["title"]):
            texts.index(text)
        if changed["language"]:
            _look_again(self.corpus, [poem.pk for poem in changed["language"]])
        DetailsChange.objects.filter(pk=self.change.pk).update(changed_at=timezone.now())

    def _follow_names(self, poem: Poem) -> list[str]:
        """Move values to their field's new name, and drop the empty ones of a field that is deleted."""
        moving = {old: new for old, new in self.renamed.items() if old in poem.fields}
        gone = {*moving.values(), *(old["name"] for old in self.deleted)}
        dropped = {name for name in gone & poem.fields.keys() if not as_text(poem.fields[name])}
        poem.fields = {moving.get(name, name): value for name, value in poem.fields.items() if name not in dropped}
        return ["fields"] if moving or dropped else []

    def _take_steps(self, poem: Poem) -> list[str]:
        present, columns = details.of(poem), []
        for key, old, new in self.steps.get(poem.pk, ()):
            text = details.text(key, present.get(key))
            if text == details.text(key, old):
                columns += details.put(poem, key, new)
            elif text != details.text(key, new):
                self.skipped += 1
        return columns

    def finish(self) -> None:
        for old in self.deleted:
            # A field stays if it has got other values meanwhile.
            for field in self.corpus.fields.filter(pk=old["id"] or 0):
                if left := field.values.values("poem").distinct().count():
                    self.skipped = max(self.skipped, left)
                else:
                    field.delete()
        change = self.change
        change.state = State.UNDONE if self.is_undoing else State.SAVED
        change.skipped, change.changed_at = self.skipped, timezone.now()
        change.save(update_fields=["state", "skipped", "changed_at"])
        values_changed.send(DetailsChange, corpus=self.corpus)


def _changed_since(name: str) -> InputError:
    return InputError(_("The field “%s” has been changed or deleted since. Undo that first.") % name)


def _look_again(corpus: Corpus, poem_ids: list[int]) -> None:
    """Have poems with a new language suggested, checked and counted again, since the model goes by language."""
    units = Unit.objects.filter(poem__in=poem_ids).values_list("pk", flat=True)
    annotations.touch(annotations.lock(units).values())
    Suggestion.objects.filter(unit__poem__in=poem_ids).delete()
    for assonance in {False, corpus.campaigns.filter(assonance=True).exists()}:
        jobs.enqueue("suggest", corpus=corpus, first=poem_ids[0], last=poem_ids[-1], assonance=assonance)
    counts.catch_up(corpus)
