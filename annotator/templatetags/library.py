"""Filters for the pages about poems: the names of edits, repairs and formats, and the words of a line."""

import re

from django import template
from django.utils.translation import gettext

from annotator.editing import descriptions
from annotator.editing.changes import ACTIONS
from corpora import formats

register = template.Library()
register.filter("repair_name", descriptions.repair)
register.filter("edit_outcome", descriptions.outcome)


@register.filter
def edit_name(action: str) -> str:
    return str(ACTIONS.get(action, action))


@register.filter
def format_name(name: str) -> str:
    return gettext(formats.FORMATS[name]) if name in formats.FORMATS else name


@register.filter
def words_with_offsets(text: str) -> list[tuple[int, str]]:
    """Return each word of a line, after the index at which it starts."""
    return [(found.start(), found[0]) for found in re.finditer(r"\S+", text)]
