"""Guess what a spreadsheet's columns hold, and let the curator correct it."""

from collections import Counter
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.metadata import details
from annotator.metadata.details import AUTHOR, LANGUAGE, TITLE, YEAR
from annotator.metadata.forms import LONGEST_NAME, name_problem
from annotator.metadata.sheets.finding import FIRST_LINE, ID, MATCHING, Finder
from annotator.metadata.sheets.staging import Table
from corpora.formats import headings
from corpora.models import Field

LEAVE_OUT, NEW_ON_POEMS, NEW_ON_AUTHORS = "", "new", "new_on_authors"
NEW = (NEW_ON_POEMS, NEW_ON_AUTHORS)
GIVEN_NAME = "given_name"
_ROLES = {
    LEAVE_OUT: _("Leave out"),
    ID: _("The poem’s id"),
    FIRST_LINE: _("First line"),
    **{key: details.LABELS[key] for key in (TITLE, AUTHOR, YEAR, LANGUAGE)},
    GIVEN_NAME: _("The author’s given name"),
    NEW_ON_POEMS: _("A new field on poems"),
    NEW_ON_AUTHORS: _("A new field on authors"),
}
_BY_HEADING = {"poem": ID, "id?": ID, "title": TITLE, "author": AUTHOR, "year": YEAR, "language": LANGUAGE}
_FIRST_LINE_HEADINGS = {"firstline", "incipit", "ersterzeile", "erstezeile", "erstervers", "anfang", "premiervers"}
_SURNAME_HEADINGS = {"surname", "lastname", "familyname", "nachname", "familienname"}
_GIVEN_NAME_HEADINGS = {"firstname", "givenname", "forename", "vorname", "vornamen", "prénom"}
_CELLS_TO_TRY = 200


def guess(table: Table, finder: Finder, own_fields: list[Field]) -> tuple[str, list[str]]:
    """Return what to match the rows by, and each column's role: one of `_ROLES`, or a field's key."""
    keys = {field.name.casefold(): details.field_key(field.name) for field in own_fields}
    roles: list[str] = []
    for heading in table.headings:
        role = keys.get(heading.casefold()) or _role_of_heading(heading)
        roles.append(LEAVE_OUT if role in roles else role)
    shares = {role: _find_column(role, roles, table, finder) for role in MATCHING}
    by = _best_match(shares, roles)
    taken = [field.name for field in own_fields]
    for index, heading in enumerate(table.headings):
        # In a list of authors, a year is more likely a birth than the date of all their poems.
        if by == AUTHOR and roles[index] in (YEAR, ID):
            roles[index] = LEAVE_OUT
        elif not roles[index] and table.column(index) and not _new_field_problem(heading, taken):
            roles[index] = NEW_ON_AUTHORS if by == AUTHOR else NEW_ON_POEMS
            taken.append(heading)
    return by, roles


def _role_of_heading(heading: str) -> str:
    if headings.plain(heading) in _FIRST_LINE_HEADINGS:
        return FIRST_LINE
    if headings.plain(heading) in _SURNAME_HEADINGS:
        return AUTHOR
    if headings.plain(heading) in _GIVEN_NAME_HEADINGS:
        return GIVEN_NAME
    return _BY_HEADING.get(headings.exact_role(heading) or "", LEAVE_OUT)


def _find_column(role: str, roles: list[str], table: Table, finder: Finder) -> float:
    """Return the share of the role's cells that the corpus knows. If no heading names the role, look for its cells."""
    if role in roles:
        return _known_share(role, table.column(roles.index(role)), finder)
    for index, present in enumerate(roles):
        cells = [] if present else table.column(index)
        if _may_name(role, cells) and (share := _known_share(role, cells, finder)) >= 0.5:
            roles[index] = role
            return share
    return 0


def _may_name(role: str, cells: list[str]) -> bool:
    """Tell whether the cells could name poems or authors, and are not codes that match some by chance."""
    # Any column of small numbers would pass for ids, and one of "f" and "m" for first lines where a poem begins "F."
    if all(cell.isdigit() or len(cell) == 1 for cell in cells):
        return False
    # A column of genres repeats "Ode", which is also some poem's title.
    return role == AUTHOR or 2 * len(set(cells)) > len(cells)


def _known_share(role: str, cells: list[str], finder: Finder) -> float:
    tried = cells[:: len(cells) // _CELLS_TO_TRY + 1]
    return sum(finder.knows(role, cell) for cell in tried) / max(len(tried), 1)


def _best_match(shares: dict[str, float], roles: list[str]) -> str:
    if AUTHOR in roles and not {TITLE, FIRST_LINE} & set(roles) and shares[AUTHOR] > 2 * shares[ID]:
        return AUTHOR
    for_poems = [role for role in (ID, FIRST_LINE, TITLE) if role in roles]
    return max(for_poems, key=shares.__getitem__, default=AUTHOR)


def _new_field_problem(heading: str, taken: list[str]) -> str:
    if not 0 < len(heading) <= LONGEST_NAME:
        return gettext("A new field needs a heading of up to 100 characters as its name.")
    return name_problem(heading, taken)


class ColumnsForm(forms.Form):
    by = forms.ChoiceField(
        label=_("Match the rows by"),
        choices={
            ID: _("The poem’s id"),
            TITLE: _("Title, with the author if there is a column for it"),
            FIRST_LINE: _("First line"),
            AUTHOR: _("Author: a row holds for all of their poems"),
        },
    )
    only_gaps = forms.BooleanField(label=_("Only fill in what is missing"), required=False)

    def __init__(self, data: Any, table: Table, finder: Finder, own_fields: list[Field]) -> None:
        """Take the guess where `data` does not say otherwise."""
        self.table, self.own_fields = table, own_fields
        keys = {f"f{field.pk}": details.field_key(field.name) for field in own_fields}
        if "by" not in data:
            by, roles = guess(table, finder, own_fields)
            choice_for = {key: choice for choice, key in keys.items()}
            data = {"by": by} | {f"c{index}": choice_for.get(role, role) for index, role in enumerate(roles)}
        super().__init__(data)
        choices = [*_ROLES.items(), *((f"f{field.pk}", field.name) for field in own_fields)]
        for index, heading in enumerate(table.headings):
            self.fields[f"c{index}"] = forms.TypedChoiceField(
                label=heading or gettext("Column %d") % (index + 1),
                choices=choices,
                coerce=lambda choice: keys.get(choice, choice),
                required=False,
            )

    def columns(self) -> list[tuple[forms.BoundField, list[str]]]:
        """Return each column's input with some of its cells."""
        indexes = range(len(self.table.headings))
        return [(self[f"c{index}"], list(dict.fromkeys(self.table.column(index)))[:3]) for index in indexes]

    def roles(self) -> list[str]:
        return [self.cleaned_data.get(f"c{index}", LEAVE_OUT) for index in range(len(self.table.headings))]

    def clean(self) -> None:
        roles, taken = self.roles(), [field.name for field in self.own_fields]
        uses = Counter(roles)
        for index, (role, heading) in enumerate(zip(roles, self.table.headings, strict=True)):
            if role in NEW:
                if problem := _new_field_problem(heading, taken):
                    self.add_error(f"c{index}", problem)
                taken.append(heading)
            elif role and uses[role] > 1:
                self.add_error(f"c{index}", gettext("Another column is used for this too. Leave one of them out."))
        if "by" in self.cleaned_data and self.cleaned_data["by"] not in roles:
            self.add_error("by", gettext("Say below which column holds this."))
