"""Store an edit of a poem's text, and undo it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext as _

from annotator import annotations, signals
from annotator.editing import carry_over, changes
from annotator.editing.scheme_mapping import LineChanges
from annotator.editing.working_copy import Stanza, WorkingCopy
from annotator.models import User
from annotator.models.uploads import TextEdit
from corpora import jobs, texts
from corpora.models import Poem, Unit
from corpora.verse import InputError
from scoring.models import Suggestion


class PoemChanged(InputError):
    """The poem has changed since the curator looked at it."""


@contextmanager
def locked_for_edit(poem: Poem, version: int) -> Iterator[texts.Text]:
    """Lock the poem and its units in a transaction, and yield its text. Raise PoemChanged if `version` is old."""
    with transaction.atomic():
        if not Poem.objects.filter(pk=poem.pk, version=version).update(version=version + 1):
            raise PoemChanged(_("The poem was changed meanwhile, so this was not saved. Here it is as it stands now."))
        poem.refresh_from_db()
        annotations.lock(Unit.with_hidden.filter(poem=poem).values_list("pk", flat=True))
        yield texts.load([poem])[0]


def suggest_again(poem: Poem) -> None:
    """Queue new suggestions for the whole poem, since a stanza's suggestion also depends on the other stanzas."""
    Suggestion.objects.filter(unit__poem=poem).delete()
    for assonance in {False, poem.corpus.campaigns.filter(assonance=True).exists()}:
        jobs.enqueue("suggest", corpus=poem.corpus, first=poem.pk, last=poem.pk, assonance=assonance)


def edit(poem: Poem, change: changes.Change, *, version: int, by: User | None = None) -> TextEdit:
    with locked_for_edit(poem, version) as text:
        old = [Stanza.from_unit(unit) for unit in text.stanzas]
        working = WorkingCopy([Stanza.from_unit(unit) for unit in text.stanzas], poem.next_line_id, poem.language)
        line = changes.apply(working, change)
        if working.stanzas == old:
            raise InputError(_("Nothing was changed."))
        poem.next_line_id = working.next_line_id
        line_changes, touched = _store(text, working)
        before = carry_over.snapshot(touched)
        outcome = carry_over.CarryOver(line_changes, touched, by).carry()
        now = {stanza.pk: stanza for stanza in working.stanzas}
        record = TextEdit.objects.create(
            poem=poem,
            by=by,
            action=change.action,
            line=line,
            before={"stanzas": [s.pk if now.get(s.pk) == s else asdict(s) for s in old], "work": before},
            after={"units": [unit.pk for unit in touched], "work": carry_over.snapshot(touched)},
            outcome=outcome,
        )
        _notify_text_changed(poem, by)
    return record


def undo(poem: Poem, *, version: int, by: User | None = None) -> dict[str, int]:
    """Take back the last edit. Work that nobody has changed since is as it was before; newer work is carried over."""
    with locked_for_edit(poem, version) as text:
        if not (record := poem.edits.filter(undone=False).order_by("pk").last()):
            raise InputError(_("There is no edit to undo."))
        now = {unit.pk: unit for unit in text.stanzas}
        stanzas = [Stanza.from_unit(now[s]) if isinstance(s, int) else Stanza(**s) for s in record.before["stanzas"]]
        same = list(Unit.with_hidden.filter(pk__in=record.after["units"]))
        restored = carry_over.to_restore(record.before["work"], record.after["work"], same)
        line_changes, touched = _store(text, WorkingCopy(stanzas, poem.next_line_id, poem.language))
        outcome = carry_over.CarryOver(line_changes, touched, by, restored).carry()
        record.undone = True
        record.save(update_fields=["undone"])
        _notify_text_changed(poem, by)
        # Counted last, since campaigns answer the signal by letting restored students' answers count again.
        if count := carry_over.count_restored(restored, touched):
            outcome["restored"] = count
    return outcome


def _store(text: texts.Text, working: WorkingCopy) -> tuple[LineChanges, list[Unit]]:
    """Save the working copy. Return how the lines moved, and the units that changed, came or went."""
    old = {unit.pk: unit.lines for unit in text.units}
    units = {unit.pk: unit for unit in (*text.stanzas, *Unit.with_hidden.filter(poem=text.poem, retired=True))}
    kept = [units[stanza.pk] if stanza.pk else Unit(poem=text.poem, revision=0) for stanza in working.stanzas]
    touched = [unit for n, unit in enumerate(kept) if _store_stanza(unit, working.stanzas[n], n)]
    for unit in set(text.stanzas) - set(kept):
        unit.retired = True
        unit.save(update_fields=["retired"])
        touched.append(unit)
    text.stanzas = kept
    lines = texts.whole_lines(kept)
    if text.whole and text.whole.lines != lines:
        text.whole.lines, text.whole.revision = lines, text.whole.revision + 1
        text.whole.save(update_fields=["lines", "revision"])
        touched.append(text.whole)
    text.poem.first_fingerprint = text.poem.first_fingerprint or text.poem.fingerprint
    texts.summarise(text)
    text.poem.save()
    texts.index(text)
    return LineChanges(old, {line["id"]: line for line in lines}, working.joined_into), touched


def _store_stanza(unit: Unit, stanza: Stanza, position: int) -> bool:
    is_new_text = unit.retired or unit.lines != stanza.lines
    if is_new_text or unit.position != position or Stanza.from_unit(unit) != stanza:
        unit.lines, unit.source_scheme = stanza.lines, stanza.source_scheme
        unit.problems, unit.repairs = stanza.problems, stanza.repairs
        unit.position, unit.retired, unit.revision = position, False, unit.revision + is_new_text
        unit.save()
    return is_new_text


def _notify_text_changed(poem: Poem, by: User | None) -> None:
    signals.text_changed.send(Poem, poem=poem, by=by)
    suggest_again(poem)
