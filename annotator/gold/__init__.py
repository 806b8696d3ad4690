"""Sets and withdraws gold, always with a line in its history: call inside a transaction.

`standing` tells which gold stands for a unit, and `reading` reads it as plain poems. `unread` tells where an accepted
suggestion is gold.
"""

from collections.abc import Iterable, Sequence

from annotator.models import Basis, Gold, GoldChange, User
from annotator.models.counts import Uncounted
from corpora import bulk
from corpora.models import Unit
from corpora.verse import Scheme, SchemeError

# These follow from the current answers, or hold while none goes against them. So they lapse when an answer or the
# text changes, and the check works them out again.
AUTOMATIC = (Basis.AGREED, Basis.SINGLE, Basis.ASSISTED, Basis.UNREAD)


def check_fit(unit: Unit, scheme: Scheme) -> None:
    if len(scheme) != len(unit.lines):
        raise SchemeError(f"The scheme has {len(scheme)} letters for {len(unit.lines)} lines.")


def assign(entries: Sequence[tuple[Unit, Scheme, str]], *, by: User | None = None, note: str = "") -> None:
    """Make each (unit, scheme, basis) the gold."""
    for unit, scheme, _ in entries:
        check_fit(unit, scheme)
    Gold.objects.bulk_create(
        [Gold(unit_id=unit.pk, scheme=scheme, basis=basis) for unit, scheme, basis in entries],
        update_conflicts=True,
        unique_fields=["unit"],
        update_fields=["scheme", "basis"],
    )
    _record([_change(unit, scheme, basis, by, note) for unit, scheme, basis in entries])


def withdraw(units: Iterable[Unit], *, only_automatic: bool = False, by: User | None = None, note: str = "") -> None:
    by_id = {unit.pk: unit for unit in units}
    found = Gold.objects.filter(pk__in=list(by_id)).values_list("pk", "basis")
    if ids := [pk for pk, basis in found if basis in AUTOMATIC or not only_automatic]:
        Gold.objects.filter(unit__in=ids).delete()
        _record([_change(by_id[pk], None, "", by, note) for pk in ids])


def _record(changes: list[GoldChange]) -> None:
    """Add the changes to the history, and have their poems counted again."""
    bulk.append(GoldChange, changes)
    Uncounted.add({change.unit.poem_id for change in changes}, Uncounted.GOLD_SOURCES)


def _change(unit: Unit, scheme: Scheme | None, basis: str, by: User | None, note: str) -> GoldChange:
    return GoldChange(
        unit=unit, scheme=scheme, basis=basis, line_ids=unit.line_ids, text_revision=unit.revision, by=by, note=note
    )
