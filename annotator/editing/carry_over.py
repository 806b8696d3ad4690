"""Carry annotations and gold over an edit where that is certain, and otherwise send them back or withdraw them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator import annotations, gold
from annotator.editing.scheme_mapping import LineChanges
from annotator.models import Annotation, Basis, Gold, Revision, User
from corpora.copying import unsaved_copy
from corpora.models import Scope, Unit
from corpora.verse import Scheme

_State = Annotation.State
_SCHEMES = ("scheme", "own_scheme", "shown_scheme")
_PLAIN = ("state", "note", "broken_lines", "prompted")
# What a student says of the lines. The other values also change when a curator decides something.
_WORK = (*_SCHEMES, "broken_lines")
_GOLD = "gold"

# By whose they are (a campaign and annotator, or the gold) and then by unit, the values that an edit may change.
_ByUnit = dict[str, dict[str, Any]]
Snapshot = dict[str, _ByUnit]


def _owner_key(annotation: Annotation) -> str:
    return f"{annotation.campaign_id}:{annotation.annotator_id}"


def _non_automatic_gold(units: Sequence[Unit]) -> dict[int, Gold]:
    """Return the gold to carry over. The check works out automatic gold again from the annotations."""
    return Gold.objects.exclude(basis__in=gold.AUTOMATIC).in_bulk([unit.pk for unit in units])


def snapshot(units: Sequence[Unit]) -> Snapshot:
    found: Snapshot = defaultdict(dict)
    for annotation in Annotation.objects.filter(unit__in=units):
        schemes = {name: (scheme := getattr(annotation, name)) and scheme.to_json() for name in _SCHEMES}
        found[_owner_key(annotation)][str(annotation.unit_id)] = schemes | {n: getattr(annotation, n) for n in _PLAIN}
    for pk, accepted in _non_automatic_gold(units).items():
        found[_GOLD][str(pk)] = {"scheme": accepted.scheme.to_json(), "basis": accepted.basis}
    return dict(found)


@dataclass
class CarryOver:
    """Moves annotations and gold onto `units`: all that an edit touched, with their new lines, retired or not.

    When an edit is undone, `restored` has the values to go back to, for those whose work has not changed since.
    """

    line_changes: LineChanges
    units: Sequence[Unit]
    by: User | None
    restored: Snapshot = field(default_factory=dict)
    outcome: Counter[str] = field(default_factory=Counter)

    def carry(self) -> dict[str, int]:
        """Save the annotations and gold for the new lines, and return how many had each outcome."""
        self._carry_gold()
        self._carry_annotations()
        annotations.touch(unit for unit in self.units if not unit.retired)
        return dict(+self.outcome)

    def _source_units(self, unit: Unit) -> list[int]:
        among = [other.pk for other in self.units if other.scope == unit.scope and other.pk in self.line_changes.old]
        return self.line_changes.source_units(unit.pk, unit.lines, among)

    def _carry_gold(self) -> None:
        before = _non_automatic_gold(self.units)
        entries = [entry for unit in self.units if not unit.retired and (entry := self._gold_for(unit, before))]
        kept = {unit.pk for unit, *_rest in entries}
        automatic = Gold.objects.filter(unit__in=self.units, basis__in=gold.AUTOMATIC)
        self.outcome["gold_rechecked"] = automatic.read().count()
        self.outcome["gold_unread"] = automatic.unread().count()
        self.outcome["gold_restored" if _GOLD in self.restored else "gold_carried"] = len(kept)
        self.outcome["gold_withdrawn"] = 0 if _GOLD in self.restored else len(before.keys() - kept)
        withdrawn = [unit for unit in self.units if unit.pk not in kept]
        gold.withdraw(withdrawn, by=self.by, note=gettext_noop("The text changed."))
        gold.assign(entries, by=self.by, note=gettext_noop("Carried over a change of the text."))

    def _gold_for(self, unit: Unit, before: Mapping[int, Gold]) -> tuple[Unit, Scheme, str] | None:
        if _GOLD in self.restored:
            old = self.restored[_GOLD].get(str(unit.pk))
            return (unit, Scheme.from_json(old["scheme"]), old["basis"]) if old else None
        if not (parts := [before[pk] for pk in self._source_units(unit) if pk in before]):
            return None
        schemes = {part.unit_id: part.scheme for part in parts}
        found = self.line_changes.map_scheme(schemes, unit.lines, from_file=parts[0].basis == Basis.IMPORTED)
        return (unit, found.scheme, parts[0].basis) if found.scheme and found.certain else None

    def _carry_annotations(self) -> None:
        owned: dict[str, dict[int, Annotation]] = defaultdict(dict)
        for annotation in Annotation.objects.filter(unit__in=self.units).order_by("pk"):
            owned[_owner_key(annotation)][annotation.unit_id] = annotation
        seated = {(a.seat_id, a.unit_id) for own in owned.values() for a in own.values() if a.seat_id}
        changed: list[Annotation] = []
        sent_back: list[Annotation] = []
        for key, own in owned.items():
            made = [new for unit in self.units if not unit.retired and (new := self._carried(key, own, unit))]
            # A copy cannot take a seat that someone else's answer has on that unit.
            made_to_save = [new for new in made if new.pk or (new.seat_id, new.unit_id) not in seated]
            for new in made_to_save:
                inherits_return = key in self.restored and _is_newly_returned(new, own[new.unit_id])
                (sent_back if inherits_return else changed).append(new)
            if key not in self.restored and not any(self._is_stanza(new.unit_id) for new in made):
                submitted = [pk for pk, annotation in own.items() if annotation.state == _State.SUBMITTED]
                self.outcome["dropped"] += sum(map(self._is_stanza, submitted))
        annotations.save(changed, Revision.Reason.TEXT, by=self.by)
        annotations.save(sent_back, Revision.Reason.CURATOR, by=self.by)

    def _is_stanza(self, unit_id: int) -> bool:
        return any(unit.pk == unit_id and unit.scope == Scope.STANZA for unit in self.units)

    def _carried(self, key: str, own: Mapping[int, Annotation], unit: Unit) -> Annotation | None:
        """Return one person's annotation of the edited unit, as a copy: other units may still need the old values."""
        parts, present = [own[pk] for pk in self._source_units(unit) if pk in own], own.get(unit.pk)
        if key in self.restored:
            values = self.restored[key].get(str(unit.pk))
            if present and values:
                return _restore(_copy_on_unit(present, unit), values)
            if unit.scope == Scope.STANZA or not (present or values):
                return None
            # The copy that a join of two poems made for someone who had answered only the second.
            if present and present.number == 1:
                annotations.discard_copy(present)
                return None
        if unit.pk in self.line_changes.old and (present or unit.scope == Scope.STANZA):
            return self._map_schemes(_copy_on_unit(present, unit), parts) if present else None
        # The unit is new, or is back from retirement with the annotations that it had.
        if present and not (parts and parts[0].state == _State.SUBMITTED):
            return _copy_on_unit(present, unit)
        if present:
            present = _copy_on_unit(present, unit)
            if present.state == _State.RETURNED:
                present.state, present.note = _State.SUBMITTED, ""
        if not parts:
            return None
        # The second half of a split stanza or poem gets a new annotation. The time that it took stays with the first.
        return self._map_schemes(present or unsaved_copy(parts[0], unit=unit, number=1, seconds=None), parts)

    def _map_schemes(self, annotation: Annotation, parts: Sequence[Annotation]) -> Annotation:
        lines, from_file = annotation.unit.lines, annotation.campaign_id is None
        old = [{part.unit_id: getattr(part, name) for part in parts} for name in _SCHEMES]
        scheme, own, shown = (self.line_changes.map_scheme(schemes, lines, from_file=from_file) for schemes in old)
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
        # A curator's comment on any of the joined stanzas still needs its answer.
        comments = [part.note for part in parts if part.state == _State.RETURNED and part.prompted]
        if comments and annotation.state == _State.RETURNED:
            annotation.note, annotation.prompted = " ".join(dict.fromkeys([*comments, annotation.note])), True
        return annotation


def _restore(annotation: Annotation, values: Mapping[str, Any]) -> Annotation:
    for name, value in values.items():
        setattr(annotation, name, Scheme.from_json(value) if name in _SCHEMES and value else value)
    return annotation


def _is_newly_returned(new: Annotation, old: Annotation) -> bool:
    return (old.state, new.state) == (_State.SUBMITTED, _State.RETURNED)


def _copy_on_unit(annotation: Annotation, unit: Unit) -> Annotation:
    moved = copy(annotation)
    moved.unit = unit
    return moved


def to_restore(before: Snapshot, after: Snapshot, units: Sequence[Unit]) -> Snapshot:
    """Return the part of an edit's `before` that undoing it can bring back without overwriting newer work.

    What a curator has decided since, such as to set an answer aside or send it back, stands.
    """
    now = snapshot(units)
    found = {_GOLD: before.get(_GOLD, {})} if _GOLD in {*before, *after} and now.get(_GOLD) == after.get(_GOLD) else {}
    for key in {*before, *after} - {_GOLD}:
        if _work(now.get(key, {})) == _work(after.get(key, {})):
            found[key] = _with_decisions(before.get(key, {}), after.get(key, {}), now.get(key, {}))
    return found


def _work(answers: _ByUnit) -> dict[str, list[Any]]:
    return {unit: [values[name] for name in _WORK] for unit, values in answers.items()}


def _with_decisions(before: _ByUnit, after: _ByUnit, now: _ByUnit) -> _ByUnit:
    """Return one person's answers as they were before an edit, each in any state that it was given since."""
    decided = {
        unit: {name: values[name] for name in ("state", "note", "prompted")}
        for unit, values in now.items()
        if (values["state"], values["note"]) != (after[unit]["state"], after[unit]["note"])
    }
    merged = {unit: values | decided.get(unit, {}) for unit, values in before.items()}
    for unit, values in merged.items():
        # Only a mark that the edit itself set goes with it. Edits stored by earlier releases lack the key.
        if unit in now and values.get("prompted") == after[unit].get("prompted"):
            values["prompted"] = now[unit]["prompted"]
    # If the second half of a split stanza was sent back, the whole stanza is.
    for unit, decision in decided.items():
        if unit not in before and decision["state"] == _State.RETURNED and decision["prompted"]:
            merged |= {pk: values | decision for pk, values in merged.items() if values["state"] == _State.SUBMITTED}
    return merged


def count_restored(restored: Snapshot, units: Sequence[Unit]) -> int:
    """Count the answers that undoing an edit brought back, and that count."""
    counting = annotations.counting().filter(unit__in=units)
    return sum(str(answer.unit_id) in restored.get(_owner_key(answer), {}) for answer in counting)
