"""Tags for a corpus's own fields, and the names of changes to them."""

from typing import Any

from django import template

from annotator.metadata import filters
from annotator.metadata.drafts import Action
from corpora.models import Poem
from corpora.verse import fields

register = template.Library()


@register.inclusion_tag("metadata/_poem_fields.html")
def poem_fields(poem: Poem) -> dict[str, Any]:
    """Show the poem's values, with a link to edit them."""
    own_fields = filters.fields_of(poem.corpus)
    values = [(field.name, fields.as_text(poem.fields.get(field.name))) for field in own_fields]
    return {"poem": poem, "has_fields": bool(own_fields), "values": [(name, text) for name, text in values if text]}


@register.filter
def change_name(action: str) -> str:
    return str(dict(Action.choices).get(action, action))
