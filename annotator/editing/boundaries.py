"""Move stanzas from one poem to the next, as a split or a join does.

A stanza moves as it is, so its answers, gold, flags and history go with it. Only whole-poem units change their lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from annotator import annotations
from annotator.editing import campaign_work, decided_lines, line_ids, storing
from annotator.editing.scheme_mapping import LineChanges
from annotator.models import Gold, Task
from annotator.models.planning import LeftOut
from annotator.models.review import HeldOut
from corpora import texts
from corpora.copying import unsaved_copy
from corpora.models import Poem, Scope, Unit

# What a join changed around the two poems, for its undo to put back.
Marks = dict[str, Any]


@dataclass(frozen=True)
class Moved:
    """The whole-poem units with how their lines changed, and the numbers of answers and gold that moved unchanged."""

    line_changes: LineChanges
    wholes: list[Unit]
    outcome: dict[str, int]


def new_poem_after(first: Poem, title: str) -> Poem:
    """Save a poem without stanzas that has the first one's details, and stands right after it."""
    own = {"key": _unused_key(first), "title": title, "problems": [], "fingerprint": "", "first_fingerprint": ""}
    second = unsaved_copy(first, **own, fields=dict(first.fields), place=None, version=1)
    second.save()
    _place_after(first, second)
    LeftOut.objects.bulk_create(unsaved_copy(row, poem=second) for row in LeftOut.objects.filter(poem=first))
    HeldOut.objects.bulk_create(HeldOut(poem=second, fold_id=row.fold_id) for row in HeldOut.objects.filter(poem=first))
    return second


def _unused_key(first: Poem) -> str:
    """Return the key of the poem as imported, with the lowest free number."""
    stem = Poem.with_hidden.get(pk=int(first.place or first.pk)).key
    taken = set(Poem.with_hidden.filter(corpus=first.corpus_id, key__startswith=stem).values_list("key", flat=True))
    return next(key for number in count(2) if (key := f"{stem}-{number}") not in taken)


def _place_after(first: Poem, second: Poem) -> None:
    """Spread all that was split off one imported poem evenly between its id and the next."""
    start = int(first.place or first.pk)
    siblings = Poem.with_hidden.filter(corpus=first.corpus_id, place__gt=start, place__lt=start + 1)
    parts = [first if part == first else part for part in siblings.order_by("place").only("place")]
    parts.insert(parts.index(first) + 1 if first in parts else 0, second)
    for number, part in enumerate(parts, 1):
        part.place = start + number / (len(parts) + 1)
    Poem.with_hidden.bulk_update(parts, ["place"])


def separate(text: texts.Text, number: int, second: Poem, marks: Marks) -> Moved:
    """Move the stanzas from index `number` on to the second poem, which is new or was joined to this one."""
    old = {text.whole.pk: text.whole.lines} if text.whole else {}
    other = texts.Text(second, text.stanzas[number:], Unit.with_hidden.filter(poem=second, scope=Scope.POEM).first())
    text.stanzas = text.stanzas[:number]
    _move(other.stanzas, second, start=0)
    second.visible, second.joined_to, second.next_line_id = True, None, text.poem.next_line_id
    if marks:
        _put_back(marks, text.poem, second)
    for half in (text, other):
        if half.poem.duplicate_of and not half.poem.duplicate_of.visible:
            half.poem.duplicate_of = None
        storing.save_poem(half)
    wholes = [_fit_whole(half) for half in (text, other)] if old else []
    return Moved(_line_changes(old, wholes), wholes, _count_work(other.stanzas))


def merge(text: texts.Text, second: Poem) -> tuple[Moved, Marks]:
    """Move all of the second poem's stanzas to the end of this one, and hide the second."""
    first = text.poem
    decided_lines.drop_copies(first, second)
    other = texts.load([second])[0]
    if _line_ids(text) & _line_ids(other):
        line_ids.shift(second, first.next_line_id)
        other = texts.load([second])[0]
    old = {half.whole.pk: half.whole.lines for half in (text, other) if half.whole}
    _move(other.stanzas, first, start=len(text.stanzas))
    text.stanzas = [*text.stanzas, *other.stanzas]
    first.next_line_id = max(first.next_line_id, second.next_line_id)
    marks = _take_over_marks(first, second)
    second.visible, second.joined_to = False, first
    second.save()
    storing.save_poem(text)
    wholes = [_fit_whole(text)] if old else []
    line_changes = _line_changes(old, wholes)
    if other.whole:
        other.whole.retired = True
        other.whole.save(update_fields=["retired"])
        wholes.append(other.whole)
    return Moved(line_changes, wholes, _count_work(other.stanzas)), marks


def move_work(first: Poem, second: Poem) -> None:
    """Let seats and curators' decisions follow the stanzas. Call it after whole-poem answers are carried over."""
    if second.visible:
        campaign_work.hand_over(first, second)
        decided_lines.share(first, second)
        decided_lines.share(second, first)
        decided_lines.drop_needless_copies(first, second)
    else:
        campaign_work.hand_over(second, first)
        decided_lines.share(second, first)


def _move(stanzas: Sequence[Unit], poem: Poem, *, start: int) -> None:
    for position, unit in enumerate(stanzas, start):
        unit.poem, unit.position = poem, position
    Unit.with_hidden.bulk_update(stanzas, ["poem", "position"], batch_size=200)


def _line_ids(text: texts.Text) -> set[int]:
    return {line_id for unit in text.stanzas for line_id in unit.line_ids}


def _fit_whole(text: texts.Text) -> Unit:
    """Give the poem a whole-poem unit with its present lines, and return it."""
    whole = text.whole = text.whole or Unit(poem=text.poem, scope=Scope.POEM, revision=0)
    whole.lines, whole.retired, whole.revision = texts.whole_lines(text.stanzas), False, whole.revision + 1
    whole.save()
    return whole


def _line_changes(old: dict[int, Any], wholes: Sequence[Unit]) -> LineChanges:
    return LineChanges(old, {line["id"]: line for whole in wholes for line in whole.lines}, {})


def _count_work(stanzas: Sequence[Unit]) -> dict[str, int]:
    counts = {
        "moved": annotations.counting().filter(unit__in=stanzas).count(),
        "gold_moved": Gold.objects.filter(unit__in=stanzas).count(),
    }
    return {name: number for name, number in counts.items() if number}


def _take_over_marks(first: Poem, second: Poem) -> Marks:
    """Have the joined poem handed out if either half was, and blind if either half was. Return what that changed."""
    duplicates = Poem.with_hidden.filter(duplicate_of=second).exclude(pk=first.pk)
    left_out = LeftOut.objects.filter(poem=first)
    left_out = left_out.exclude(campaign__in=LeftOut.objects.filter(poem=second).values("campaign"))
    blind_in = Task.with_hidden.filter(poem=second, blind=True).values("campaign")
    open_tasks = Task.with_hidden.filter(poem=first, blind=False, campaign__in=blind_in)
    marks: Marks = {
        "duplicates": list(duplicates.values_list("pk", flat=True)),
        "left_out": list(left_out.values_list("campaign", flat=True)),
        "open_tasks": list(open_tasks.values_list("pk", flat=True)),
    }
    duplicates.update(duplicate_of=first)
    left_out.delete()
    open_tasks.update(blind=True)
    if first.duplicate_of_id and (not second.duplicate_of_id or first.duplicate_of_id == second.pk):
        marks["duplicate_of"], first.duplicate_of = first.duplicate_of_id, None
    return marks


def _put_back(marks: Marks, first: Poem, second: Poem) -> None:
    Poem.with_hidden.filter(pk__in=marks["duplicates"], duplicate_of=first).update(duplicate_of=second)
    campaigns = first.corpus.campaigns.filter(pk__in=marks["left_out"])
    LeftOut.objects.bulk_create([LeftOut(campaign=each, poem=first) for each in campaigns], ignore_conflicts=True)
    Task.with_hidden.filter(pk__in=marks["open_tasks"], calibration=False).update(blind=False)
    if original := marks.get("duplicate_of"):
        first.duplicate_of = second if original == second.pk else Poem.objects.filter(pk=original).first()
