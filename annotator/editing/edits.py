"""Make an edit of a poem, undo it, redo it, or find out beforehand what it would do.

An edit's record has in `before` what it takes to go back. Going back fills the record with what it takes to go forward
again, so undo and redo are one procedure.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import annotations
from annotator.editing import boundaries, carry_over, changes, matching, storing
from annotator.editing.carry_over import Snapshot
from annotator.editing.scheme_mapping import LineChanges
from annotator.editing.storing import PoemChanged, locked_for_edit
from annotator.editing.working_copy import Stanza, WorkingCopy
from annotator.models import User
from annotator.models.uploads import TextEdit
from corpora import texts, verse
from corpora.models import Poem, Unit
from corpora.verse import InputError

# In the `before` of an undone edit, for as long as it can be redone.
_REDOABLE = "redoable"
_RECENT = timedelta(hours=1)


@dataclass
class _Done:
    """What was done to a poem: the way back, the units whose lines changed, and the other poem of a split or a join."""

    way_back: dict[str, Any]
    line_changes: LineChanges
    touched: list[Unit]
    other: Poem | None = None
    outcome: dict[str, int] = field(default_factory=dict)


def edit(poem: Poem, change: changes.Change, *, version: int, by: User | None = None) -> TextEdit:
    """Make one change to the poem's lines."""
    if change.action == "take_title":
        raise InputError(_("The poem has no such line, or there is no such change."))
    with locked_for_edit(poem, version) as text:
        return _change(text, change, by)


def replace_text(poem: Poem, new: verse.Poem, *, version: int, by: User | None = None) -> TextEdit | None:
    """Bring the poem to the stanzas and lines of `new`, as one edit. Return None if it has them already.

    Only the text is taken: the schemes, title and other details of `new` are the caller's to store.
    """
    with locked_for_edit(poem, version) as text:
        working = matching.match(WorkingCopy.of(text), new)
        if working.stanzas != WorkingCopy.of(text).stanzas:
            return _finish(TextEdit(poem=poem, by=by, action="new_text"), _rewrite(text, working), by)
        transaction.set_rollback(True)
    poem.version = version
    return None


def preview_text(poem: Poem, new: verse.Poem) -> dict[str, int] | None:
    """Return the outcome that `replace_text` would have, or None if it would change nothing. Nothing is saved."""
    with trial(poem) as (copy,):
        record = replace_text(copy, new, version=copy.version)
    return dict(record.outcome) if record else None


def split(
    poem: Poem, stanza_id: int, *, title: str = "", line_as_title: bool = False, version: int, by: User | None = None
) -> tuple[Poem, dict[str, int]]:
    """Start a new poem at the stanza. Return it, and the outcome.

    With `line_as_title`, the stanza's first line leaves the verse and becomes the new poem's title.
    """
    with locked_for_edit(poem, version) as text:
        number = next((n for n, unit in enumerate(text.stanzas) if unit.pk == stanza_id), 0)
        if not number:
            raise InputError(_("A new poem can begin at any stanza of this poem but the first."))
        outcome = Counter[str]()
        if line_as_title:
            line = text.stanzas[number].lines[0]
            title = line["text"]
            outcome.update(_change(text, changes.Change("take_title", line["id"]), by).outcome)
            if number == len(text.stanzas):
                raise InputError(_("The new poem would have a title and no verse."))
        record = TextEdit(poem=poem, by=by, action="split_poem", line=text.stanzas[number].lines[0]["text"])
        second = boundaries.new_poem_after(poem, title)
        outcome.update(_finish(record, _separate(text, number, second, {}), by).outcome)
    return second, dict(outcome)


def join(first: Poem, second: Poem, *, versions: tuple[int, int], by: User | None = None) -> dict[str, int]:
    """Put the second poem's stanzas at the end of the first, and return the outcome."""
    if first.pk == second.pk or (first.corpus_id, first.source_id) != (second.corpus_id, second.source_id):
        raise InputError(_("Only poems from the same file can be joined."))
    with locked_for_edit(first, versions[0]) as text, locked_for_edit(second, versions[1]):
        last = last_edit(first)
        # Undoing their split gives whole-poem schemes back, where a join would have to ask for them again.
        if last and last.action == "split_poem" and last.before["other"] == second.pk and _is_as_left(second, last):
            return _undo(text, by)
        record = TextEdit(poem=first, by=by, action="join_poems", line=str(second))
        return dict(_finish(record, _merge(text, second), by).outcome)


def undo(poem: Poem, *, version: int, by: User | None = None) -> dict[str, int]:
    """Take back the last edit. Work that nobody has changed since is as it was before; newer work is carried over."""
    with locked_for_edit(poem, version) as text:
        return _undo(text, by)


def redo(poem: Poem, *, version: int, by: User | None = None) -> dict[str, int]:
    """Take back the last undo."""
    with locked_for_edit(poem, version) as text:
        if not (record := next_redo(poem)):
            raise InputError(_("There is no edit to redo."))
        outcome = Counter(_reverse(text, record, by))
        if record.action == "take_title" and (its_split := next_redo(poem)):
            outcome.update(_reverse(text, its_split, by))
    return dict(outcome)


def last_edit(poem: Poem) -> TextEdit | None:
    """Return the edit that `undo` would take back."""
    return poem.edits.filter(undone=False).order_by("pk").last()


def next_redo(poem: Poem) -> TextEdit | None:
    """Return the edit that `redo` would make again."""
    return _redoable(poem).order_by("pk").first()


def recent_split_or_join(poem: Poem) -> TextEdit | None:
    """Return the split or join of the last hour that left the poem as it is, if `undo` would take it back."""
    recent = TextEdit.objects.filter(undone=False, created_at__gt=timezone.now() - _RECENT)
    if last := last_edit(poem):
        return recent.filter(pk=last.pk, action__in=("split_poem", "join_poems")).first()
    its_split = recent.filter(action="split_poem", before__other=poem.pk, poem__visible=True).last()
    return its_split if its_split and its_split == last_edit(its_split.poem) else None


@contextmanager
def trial(*poems: Poem) -> Iterator[list[Poem]]:
    """Yield fresh copies of the poems to edit, and roll it all back. So a preview cannot differ from the edit."""
    with transaction.atomic():
        yield [Poem.with_hidden.get(pk=poem.pk) for poem in poems]
        transaction.set_rollback(True)


def _redoable(poem: Poem) -> QuerySet[TextEdit]:
    return poem.edits.filter(undone=True, before__has_key=_REDOABLE)


def _change(text: texts.Text, change: changes.Change, by: User | None) -> TextEdit:
    working = WorkingCopy.of(text)
    line = changes.apply(working, change)
    if working.stanzas == WorkingCopy.of(text).stanzas:
        raise InputError(_("Nothing was changed."))
    return _finish(TextEdit(poem=text.poem, by=by, action=change.action, line=line), _rewrite(text, working), by)


def _undo(text: texts.Text, by: User | None) -> dict[str, int]:
    if not (record := last_edit(text.poem)):
        raise InputError(_("There is no edit to undo."))
    outcome = Counter(_reverse(text, record, by))
    # A line becomes a title only as the first step of a split.
    if (earlier := last_edit(text.poem)) and earlier.action == "take_title":
        outcome.update(_reverse(text, earlier, by))
    return dict(outcome)


def _reverse(text: texts.Text, record: TextEdit, by: User | None) -> dict[str, int]:
    """Undo the edit, or redo it if it is undone. Return the outcome."""
    same = list(Unit.with_hidden.filter(pk__in=record.after["units"]))
    restored = carry_over.to_restore(record.before["work"], record.after["work"], same)
    done = _go_back(text, record)
    record.undone = not record.undone
    outcome = _carry_and_record(record, done, by, restored)
    record.save()
    _notify(text.poem, done, by)
    # Counted last, since campaigns answer the signal by letting restored students' answers count again.
    if count := carry_over.count_restored(restored, done.touched):
        outcome["restored"] = count
    return outcome


def _go_back(text: texts.Text, record: TextEdit) -> _Done:
    way_back = record.before
    if "stanzas" in way_back:
        now = {unit.pk: unit for unit in text.stanzas}
        stanzas = [Stanza.from_unit(now[s]) if isinstance(s, int) else Stanza(**s) for s in way_back["stanzas"]]
        ids = [line["id"] for stanza in stanzas for line in stanza.lines]
        if len(set(ids)) < len(ids):
            raise InputError(_("This edit cannot be undone, since the poem has been joined to others in between."))
        return _rewrite(text, WorkingCopy(stanzas, text.poem.next_line_id, text.poem.language))
    other = _lock(way_back["other"])
    if "stanza" in way_back:
        number = [unit.pk for unit in text.stanzas].index(way_back["stanza"])
        return _separate(text, number, other, way_back["marks"])
    if not other.visible:
        raise InputError(_("“%s” has been removed, or joined to another poem. Bring it back first.") % other)
    if not _is_as_left(other, record):
        raise InputError(_("“%s” has been edited since. Undo that first, or join the poems on its page.") % other)
    return _merge(text, other)


def _lock(poem_id: int) -> Poem:
    """Lock the other poem of a split or a join, which may be hidden, and return it."""
    if not Poem.with_hidden.filter(pk=poem_id).update(version=F("version") + 1):
        raise PoemChanged
    annotations.lock(Unit.with_hidden.filter(poem=poem_id).values_list("pk", flat=True))
    return Poem.with_hidden.get(pk=poem_id)


def _is_as_left(other: Poem, record: TextEdit) -> bool:
    """Tell whether the other poem of a split or a join has the text that the edit left it with."""
    last = last_edit(other)
    return bool(record.after["other_edit"] == (last and last.pk))


def _rewrite(text: texts.Text, working: WorkingCopy) -> _Done:
    old = WorkingCopy.of(text).stanzas
    now = {stanza.pk: stanza for stanza in working.stanzas}
    way_back = {"stanzas": [stanza.pk if now.get(stanza.pk) == stanza else asdict(stanza) for stanza in old]}
    return _Done(way_back, *storing.store(text, working))


def _separate(text: texts.Text, number: int, second: Poem, marks: boundaries.Marks) -> _Done:
    moved = boundaries.separate(text, number, second, marks)
    return _Done({"other": second.pk}, moved.line_changes, moved.wholes, second, moved.outcome)


def _merge(text: texts.Text, second: Poem) -> _Done:
    number = len(text.stanzas)
    moved, marks = boundaries.merge(text, second)
    way_back = {"other": second.pk, "stanza": text.stanzas[number].pk, "marks": marks}
    return _Done(way_back, moved.line_changes, moved.wholes, second, moved.outcome)


def _finish(record: TextEdit, done: _Done, by: User | None) -> TextEdit:
    """Carry the work over a new edit, and save its record. What was undone before it cannot be redone any more."""
    _redoable(record.poem).update(before={}, after={})
    record.outcome = _carry_and_record(record, done, by, {})
    record.save()
    _notify(record.poem, done, by)
    return record


def _carry_and_record(record: TextEdit, done: _Done, by: User | None, restored: Snapshot) -> dict[str, int]:
    """Carry the work over, note the way back in the record, and return the outcome."""
    record.before = done.way_back | {"work": carry_over.snapshot(done.touched)}
    if record.undone:
        record.before[_REDOABLE] = True
    outcome = carry_over.CarryOver(done.line_changes, done.touched, by, restored).carry()
    record.after = {"units": [unit.pk for unit in done.touched], "work": carry_over.snapshot(done.touched)}
    if done.other:
        boundaries.move_work(record.poem, done.other)
        last = last_edit(done.other)
        record.after["other_edit"] = last and last.pk
    return done.outcome | outcome


def _notify(poem: Poem, done: _Done, by: User | None) -> None:
    storing.notify_text_changed(poem, by)
    if done.other and done.other.visible:
        storing.notify_text_changed(done.other, by)
