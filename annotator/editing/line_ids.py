"""Renumber a poem's lines before it is joined to a poem that uses the same ids.

Everything that names a line is renumbered with it, history included, so that each record means the same line as before.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet

from annotator.models import Annotation, GoldChange, Revision
from annotator.models.review import Reading, Step, Verdict
from corpora.models import Poem, Unit


def shift(poem: Poem, by: int) -> None:
    """Add a number to the ids of the locked poem's lines."""
    for unit in Unit.with_hidden.filter(poem=poem):
        _shift_lines(unit.lines, by)
        unit.id_shift += by
        unit.save(update_fields=["lines", "id_shift"])
    _shift_lists(Annotation.objects.filter(unit__poem=poem), ["broken_lines"], by)
    _shift_lists(Revision.objects.filter(annotation__unit__poem=poem), ["line_ids", "broken_lines"], by)
    for model in (GoldChange, Reading, Step):
        _shift_lists(model.objects.filter(unit__poem=poem), ["line_ids"], by)
    for step in Step.objects.filter(unit__poem=poem).exclude(dismissed=[]):
        step.dismissed = [f"{int(line) + by} {person}" for line, person in map(str.split, step.dismissed)]
        step.save(update_fields=["dismissed"])
    verdicts = Verdict.objects.filter(step__unit__poem=poem)
    verdicts.update(first_line=F("first_line") + by, second_line=F("second_line") + by)
    for edit in poem.edits.all():
        _shift_record(edit.before, by)
        _shift_record(edit.after, by)
        edit.save(update_fields=["before", "after"])
    poem.next_line_id += by


def _shift_lines(lines: Iterable[dict[str, Any]], by: int) -> None:
    for line in lines:
        line["id"] += by


def _shift_lists(rows: QuerySet[Any], names: list[str], by: int) -> None:
    found = list(rows.only(*names))
    for row in found:
        for name in names:
            setattr(row, name, [line_id + by for line_id in getattr(row, name)])
    rows.model.objects.bulk_update(found, names, batch_size=200)


def _shift_record(record: dict[str, Any], by: int) -> None:
    """Renumber the lines in an edit's `before` or `after`."""
    for stanza in record.get("stanzas", ()):
        if isinstance(stanza, dict):
            _shift_lines(stanza["lines"], by)
    for by_unit in record.get("work", {}).values():
        for values in by_unit.values():
            if "broken_lines" in values:
                values["broken_lines"] = [line_id + by for line_id in values["broken_lines"]]
