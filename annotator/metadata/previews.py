"""Describe a change for the page that shows it before and after it is saved."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotator.metadata import authors, details, filters, kinds
from annotator.metadata.drafts import Definition, Step
from annotator.models.metadata import DetailsChange
from corpora.models import Field, Poem
from corpora.verse import fields

_EXAMPLES = 3


@dataclass
class Total:
    """In how many poems one detail is filled in, overwritten and erased."""

    label: str
    filled: int = 0
    overwritten: int = 0
    erased: int = 0


class Row(NamedTuple):
    label: str
    before: str
    after: str
    poems: int
    examples: list[Poem]


def totals(steps: Iterable[Step]) -> list[Total]:
    found: dict[str, Total] = {}
    for step in steps:
        if step["key"] not in found:
            found[step["key"]] = Total(details.label(step["key"]))
        total, poems = found[step["key"]], len(step["poems"])
        if not fields.as_text(step["before"]):
            total.filled += poems
        elif fields.as_text(step["after"]):
            total.overwritten += poems
        else:
            total.erased += poems
    return list(found.values())


def losses_first(steps: Iterable[Step]) -> list[Step]:
    return sorted(steps, key=lambda step: (step["before"] is None, step["key"], -len(step["poems"])))


def rows(steps: Sequence[Step]) -> list[Row]:
    ids = [pk for step in steps for pk in step["poems"][:_EXAMPLES]]
    poems = Poem.objects.only("title", "first_line", "author").in_bulk(ids)
    return [
        Row(
            details.label(step["key"]),
            details.text(step["key"], step["before"]),
            details.text(step["key"], step["after"]),
            len(step["poems"]),
            [poems[pk] for pk in step["poems"][:_EXAMPLES] if pk in poems],
        )
        for step in steps
    ]


def definitions(change: DetailsChange) -> list[tuple[str, str]]:
    """Return each changed field in words, before and after."""
    return [(_in_words(before), _in_words(after)) for before, after in change.definitions]


def _in_words(field: Definition | None) -> str:
    if not field:
        return ""
    place = _("on authors") if field["on_author"] else _("on poems")
    return f"{field['name']} ({Field.Kind(field['kind']).label}, {place})"


def misfits(change: DetailsChange) -> dict[str, dict[str, int]]:
    """Return, by field, the values that the change brings in or leaves although they do not fit the field's kind."""
    present = {field.name: field for field in filters.fields_of(change.corpus)}
    kind_of = {name: field.kind for name, field in present.items()}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for before, after in change.definitions:
        if after:
            kind_of[(before or after)["name"]] = after["kind"]
        if before and after and before["kind"] != after["kind"] and before["name"] in present:
            counts[before["name"]].update(filters.value_counts(present[before["name"]]))
    for step in change.steps:
        if (name := details.field_name(step["key"])) and kind_of.get(name) in filters.ORDERED_KINDS:
            counts[name].update(dict.fromkeys(fields.items(step["after"]), len(step["poems"])))
    found = {name: kinds.misfits(texts, kind_of[name]) for name, texts in counts.items()}
    return {name: texts for name, texts in found.items() if texts}


def look_alikes(change: DetailsChange) -> list[list[str]]:
    """Return the groups of choices that are nearly the same, where the change brings in one of them."""
    present = {field.name: field for field in filters.fields_of(change.corpus)}
    kind_of = {name: field.kind for name, field in present.items()}
    kind_of |= {after["name"]: after["kind"] for _before, after in change.definitions if after}
    coming: dict[str, set[str]] = defaultdict(set)
    going: dict[str, Counter[str]] = defaultdict(Counter)
    for step in change.steps:
        if (name := details.field_name(step["key"])) and kind_of.get(name) == Field.Kind.CHOICE:
            coming[name].update(fields.items(step["after"]))
            going[name].update(dict.fromkeys(fields.items(step["before"]), len(step["poems"])))
    found = []
    for name, texts in coming.items():
        staying = Counter(filters.value_counts(present[name]) if name in present else {}) - going[name]
        groups = kinds.look_alikes(sorted({*texts, *staying}), Field.Kind.CHOICE)
        found += [group for group in groups if texts.intersection(group)]
    return found


def conflicts(change: DetailsChange) -> dict[str, list[authors.Value]]:
    """Return the authors whose poems disagree in a field that the change moves to authors."""
    ids = [old["id"] for old, new in change.definitions if old and new and new["on_author"] and not old["on_author"]]
    return {
        author: values
        for field in change.corpus.fields.filter(pk__in=ids)
        for author, values in sorted(authors.values_of(field).items())
        if len(values) > 1
    }
