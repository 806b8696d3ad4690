"""Store a file's schemes as annotations, and as gold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from annotator import annotations, gold
from annotator.models import Annotation, Basis, Gold, Revision, User
from corpora import texts, verse
from corpora.models import Unit

SOURCE_NAME = User.SOURCE_NAME
_CHUNK = 2000


@dataclass(slots=True)
class SourceLabel:
    unit: Unit
    scheme: verse.Scheme
    annotator: User
    as_gold: bool


def annotator_named(name: str) -> User:
    """Return the account of that name, or else create an annotator without a login."""
    name = name.strip()
    if not 0 < len(name) <= 150:
        raise verse.InputError("An annotator's name must have between 1 and 150 characters.")
    defaults = {"name": name, "kind": User.Kind.SOURCE, "is_active": False, "password": "!"}
    return User.objects.get_or_create(username=name, defaults=defaults)[0]


def schemes_of(plain: verse.Poem, text: texts.Text) -> Iterator[tuple[Unit, verse.Scheme]]:
    """Yield the file's schemes with their units. A model's suggestion is nobody's label, and is left out."""
    for stanza, unit in zip(plain.stanzas, text.stanzas, strict=True):
        if stanza.scheme:
            yield unit, stanza.scheme
    if plain.scheme and text.whole:
        yield text.whole, plain.scheme


def still_fit(labels: Sequence[SourceLabel]) -> bool:
    """Lock the labels' units, and tell whether their text is as it was."""
    for start in range(0, len(labels), _CHUNK):
        units = [label.unit for label in labels[start : start + _CHUNK]]
        now = annotations.lock(unit.pk for unit in units)
        if any(now[unit.pk].revision != unit.revision for unit in units):
            return False
    return True


def store(labels: Sequence[SourceLabel]) -> int:
    """Save the labels. Return how many replaced another by the same annotator, which stays in the history."""
    return sum(_store(labels[start : start + _CHUNK]) for start in range(0, len(labels), _CHUNK))


def _store(labels: Sequence[SourceLabel]) -> int:
    unit_ids = [label.unit.pk for label in labels]
    known = {(a.unit_id, a.annotator_id): a for a in Annotation.objects.filter(unit__in=unit_ids, campaign=None)}
    changed = {}
    for label in labels:
        key = label.unit.pk, label.annotator.pk
        annotation = known.get(key) or Annotation(annotator=label.annotator)
        if annotation.scheme != label.scheme or annotation.sheet_id:
            annotation.unit, annotation.scheme = label.unit, label.scheme
            annotation.state, annotation.sheet = Annotation.State.SUBMITTED, None
            changed[key] = annotation
    annotations.save(list(changed.values()), Revision.Reason.IMPORT)
    _store_gold([label for label in labels if label.as_gold])
    return len(changed.keys() & known.keys())


def _store_gold(labels: Sequence[SourceLabel]) -> None:
    """Make the labels gold, except where a curator has set the gold."""
    present = Gold.objects.in_bulk([label.unit.pk for label in labels])
    entries = {
        label.unit.pk: (label.unit, label.scheme, Basis.IMPORTED.value)
        for label in labels
        if not (old := present.get(label.unit.pk))
        or (old.basis != Basis.CURATOR and (old.basis, old.scheme) != (Basis.IMPORTED, label.scheme))
    }
    annotations.touch(unit for unit, _, _ in entries.values())
    gold.assign(list(entries.values()))
