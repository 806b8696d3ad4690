"""Tags that name people so that two of one name can be told apart."""

from collections.abc import Iterable

from django import template

from annotator.models import User
from annotator.web.names import Names

register = template.Library()


@register.simple_tag(takes_context=True)
def person(context: template.RequestContext, user: User | None) -> str:
    """Write the user's name, with the username if another has that name. A page needs one query for all its names."""
    names: Names = vars(context.request).setdefault("people_names", Names())
    return names(user) if user else ""


@register.simple_tag(takes_context=True)
def persons(context: template.RequestContext, users: Iterable[User]) -> str:
    return ", ".join(person(context, user) for user in users)
