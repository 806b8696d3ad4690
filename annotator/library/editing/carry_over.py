"""Annotations and gold through an edit: carried over where that is certain, else sent back or withdrawn."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator import annotations, gold
from annotator.library.copying import unsaved_copy
from annotator.library.editing.scheme_mapping import Shift
from annotator.models import Annotation, Basis, Gold, Revision, User
from corpora.models import Scope, Unit
from corpora.verse import Scheme

_State = Annotation.State
_SCHEMES = ("scheme", "own_scheme", "shown_scheme")
_PLAIN = ("state", "note", "broken_lines")
_GOLD = "gold"

# By whose they are (a campaign and annotator, or the gold) and then by unit, the values that an edit may change.
Snapshot = dict[str, dict[str, dict[str, Any]]]


def _key(annotation: Annotation) -> str:
    return f"{annotation.campaign_id}:{annotation.annotator_id}"


def _lasting_gold(units: Sequence[Unit]) -> dict[int, Gold]:
    """Automatic gold needs no carrying: the check works it out again from the annotations."""
    return Gold.objects.exclude(basis__in=gold.AUTOMATIC).in_bulk([unit.pk for unit in units])


def snapshot(units: Sequence[Unit]) -> Snapshot:
    found: Snapshot = defaultdict(dict)
    for annotation in Annotation.objects.filter(unit__in=units):
        schemes = {name: (scheme := getattr(annotation, name)) and scheme.to_json() for name in _SCHEMES}
        found[_key(annotation)][str(annotation.unit_id)] = schemes | {n: getattr(annotation, n) for n in _PLAIN}
    for pk, accepted in _lasting_gold(units).items():
        found[_GOLD][str(pk)] = {"scheme": accepted.scheme.to_json(), "basis": accepted.basis}
    return dict(found)


@dataclass
class Carrier:
    """`units` are all that the edit touched, with their new lines, retired or not.

    When an edit is undone, `restored` has the earlier values of those whose work has not changed since.
    """

    shift: Shift
    units: Sequence[Unit]
    by: User | None
    restored: Snapshot = field(default_factory=dict)
    outcome: Counter[str] = field(default_factory=Counter)

    def carry(self) -> dict[str, int]:
        """Returns how many annotations and gold schemes fared how."""
        self._carry_gold()
        self._carry_annotations()
        annotations.touch(unit for unit in self.units if not unit.retired)
        return dict(+self.outcome)

    def _donors(self, unit: Unit) -> list[int]:
        among = [other.pk for other in self.units if other.scope == unit.scope and other.pk in self.shift.old]
        return self.shift.donors(unit.pk, unit.lines, among)

    def _carry_gold(self) -> None:
        before = _lasting_gold(self.units)
        entries = [entry for unit in self.units if not unit.retired and (entry := self._gold_for(unit, before))]
        kept = {unit.pk for unit, *_rest in entries}
        self.outcome["gold_rechecked"] = Gold.objects.filter(unit__in=self.units, basis__in=gold.AUTOMATIC).count()
        self.outcome["gold_restored" if _GOLD in self.restored else "gold_carried"] = len(kept)
        self.outcome["gold_withdrawn"] = 0 if _GOLD in self.restored else len(before.keys() - kept)
        withdrawn = [unit for unit in self.units if unit.pk not in kept]
        gold.withdraw(withdrawn, by=self.by, note=gettext_noop("The text changed."))
        gold.assign(entries, by=self.by, note=gettext_noop("Carried over a change of the text."))

    def _gold_for(self, unit: Unit, before: Mapping[int, Gold]) -> tuple[Unit, Scheme, str] | None:
        if _GOLD in self.restored:
            old = self.restored[_GOLD].get(str(unit.pk))
            return (unit, Scheme.from_json(old["scheme"]), old["basis"]) if old else None
        if not (parts := [before[pk] for pk in self._donors(unit) if pk in before]):
            return None
        schemes = {part.unit_id: part.scheme for part in parts}
        found = self.shift.project(schemes, unit.lines, from_file=parts[0].basis == Basis.IMPORTED)
        return (unit, found.scheme, parts[0].basis) if found.scheme and found.certain else None

    def _carry_annotations(self) -> None:
        owned: dict[str, dict[int, Annotation]] = defaultdict(dict)
        for annotation in Annotation.objects.filter(unit__in=self.units).order_by("pk"):
            owned[_key(annotation)][annotation.unit_id] = annotation
        seated = {(a.seat_id, a.unit_id) for own in owned.values() for a in own.values() if a.seat_id}
        changed = []
        for key, own in owned.items():
            made = [new for unit in self.units if not unit.retired and (new := self._next(key, own, unit))]
            # A copy cannot take a seat that someone else's answer has on that unit.
            changed += [new for new in made if new.pk or (new.seat_id, new.unit_id) not in seated]
            if key not in self.restored and not any(self._is_stanza(new.unit_id) for new in made):
                submitted = [pk for pk, annotation in own.items() if annotation.state == _State.SUBMITTED]
                self.outcome["dropped"] += sum(map(self._is_stanza, submitted))
        annotations.save(changed, Revision.Reason.TEXT, by=self.by)

    def _is_stanza(self, unit_id: int) -> bool:
        return any(unit.pk == unit_id and unit.scope == Scope.STANZA for unit in self.units)

    def _next(self, key: str, own: Mapping[int, Annotation], unit: Unit) -> Annotation | None:
        """One person's annotation of the unit as it is to be, as a copy: the others may still need the old values."""
        parts, present = [own[pk] for pk in self._donors(unit) if pk in own], own.get(unit.pk)
        if key in self.restored:
            values = self.restored[key].get(str(unit.pk))
            return self._restore(_moved(present, unit), values) if present and values else None
        if unit.pk in self.shift.old:
            return self._project(_moved(present, unit), parts) if present else None
        # The unit is new, or is back from retirement with the annotations that it had.
        if present and not (parts and parts[0].state == _State.SUBMITTED):
            return _moved(present, unit)
        if present:
            present = _moved(present, unit)
            present.state = _State.SUBMITTED if present.state == _State.RETURNED else present.state
        if not parts:
            return None
        # The second half of a split stanza gets a new annotation. The time that it took stays with the first.
        return self._project(present or unsaved_copy(parts[0], unit=unit, number=1, seconds=None), parts)

    def _restore(self, annotation: Annotation, values: Mapping[str, Any]) -> Annotation:
        for name, value in values.items():
            setattr(annotation, name, Scheme.from_json(value) if name in _SCHEMES and value else value)
        self.outcome["restored"] += annotation.state == _State.SUBMITTED
        return annotation

    def _project(self, annotation: Annotation, parts: Sequence[Annotation]) -> Annotation:
        lines, from_file = annotation.unit.lines, annotation.campaign_id is None
        scheme, own, shown = (
            self.shift.project({part.unit_id: getattr(part, name) for part in parts}, lines, from_file=from_file)
            for name in _SCHEMES
        )
        # A student starts again from what is left. A file's label is never padded.
        annotation.scheme = scheme.scheme if scheme.complete or not from_file else None
        annotation.own_scheme = own.scheme if own.certain else None
        # Kept in any case: it records that the student was shown a suggestion.
        annotation.shown_scheme = shown.scheme
        annotation.broken_lines = sorted({n for part in parts for n in part.broken_lines} & {*annotation.unit.line_ids})
        if annotation.state == _State.SUBMITTED:
            if scheme.certain:
                self.outcome["carried"] += 1
            else:
                self.outcome["labels_returned" if from_file else "returned"] += 1
                annotation.state = _State.RETURNED
                annotation.note = _("The text has changed since this was annotated. Please look at it again.")
        return annotation


def _moved(annotation: Annotation, unit: Unit) -> Annotation:
    moved = copy(annotation)
    moved.unit = unit
    return moved


def unchanged_since(before: Snapshot, after: Snapshot, units: Sequence[Unit]) -> Snapshot:
    """Of an edit's `before`, the part that undoing it can bring back without overwriting newer work."""
    now = snapshot(units)
    return {key: before.get(key, {}) for key in {*before, *after} if now.get(key) == after.get(key)}
