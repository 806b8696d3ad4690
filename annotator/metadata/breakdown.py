"""Divide some poems by a field for a table or chart, and say what a filter or such a division leaves out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotator.metadata import filters
from annotator.metadata.filters import Condition, Group
from corpora.models import Field, Poem

_ROUGH_DATES = gettext_lazy(
    "“c. 1650” counts as 1650, a span of up to 15 years by its start, and a longer one by its middle."
)


@dataclass(frozen=True)
class Breakdown:
    """The poems by value. Those `without` one are in no group, and `several` poems are in more than one."""

    field: Field
    groups: list[Group]
    without: list[int]
    several: int

    @property
    def rows(self) -> list[Group]:
        """Return the groups, and last one for the poems without a value."""
        rest = Group(_("Without a value"), Condition(self.field.pk, missing=True), self.without)
        return [*self.groups, rest] if self.without else self.groups

    @property
    def note(self) -> str:
        return " ".join(filter(None, [several_note(self.several), years_note(self.field)]))


def years_note(field: Field) -> str:
    """Say how a field's rough dates are placed, if it holds years."""
    return str(_ROUGH_DATES) if field.kind == Field.Kind.YEAR else ""


def rough_note(poems: int) -> str:
    """Say how many poems are dated only roughly, and how they are placed."""
    count = _("Poems dated only roughly: %(poems)s.") % {"poems": intcomma(poems)}
    return f"{count} {_ROUGH_DATES}" if poems else ""


def several_note(poems: int) -> str:
    return _("Poems with several values, which count in each of their rows: %s.") % intcomma(poems) if poems else ""


def split(field: Field, poem_ids: Iterable[int]) -> Breakdown:
    wanted, groups, memberships = set(poem_ids), [], Counter[int]()
    for group in filters.groups(field):
        if own := [poem for poem in group.poem_ids if poem in wanted]:
            groups.append(group._replace(poem_ids=own))
            memberships.update(own)
    several = sum(count > 1 for count in memberships.values())
    return Breakdown(field, groups, sorted(wanted - memberships.keys()), several)


def by_code(fields: Iterable[Field]) -> dict[str, Field]:
    """Return the fields by the code that names them in an address, as in `?by=f12`."""
    return {f"f{field.pk}": field for field in fields}


def choices(fields: Iterable[Field]) -> list[tuple[str, str]]:
    return [(code, field.name) for code, field in by_code(fields).items()]


def parameters(conditions: Iterable[Condition]) -> dict[str, list[str]]:
    """Return the query parameters that `FieldFilterForm` reads as these conditions."""
    found: dict[str, list[str]] = {}
    for condition in conditions:
        for name, texts in condition.parameters().items():
            found.setdefault(name, []).extend(texts)
    return found


def narrowed(conditions: Iterable[Condition], row: Condition) -> dict[str, list[str]]:
    """Return the query parameters for one row's poems. Its condition replaces another on the same field."""
    return parameters([*(condition for condition in conditions if condition.field != row.field), row])


def filter_notes(poems: QuerySet[Poem], conditions: Iterable[Condition]) -> list[str]:
    """Count the poems that a filter leaves out because nobody has given them a value."""
    notes = []
    for field in Field.objects.filter(pk__in=[each.field for each in conditions if not each.missing]):
        if number := poems.filter(filters.matching([Condition(field.pk, missing=True)])).count():
            note = _("Poems that the filter leaves out because they have no value for “%(field)s”: %(poems)s.")
            notes.append(note % {"field": field.name, "poems": intcomma(number)})
    return notes
