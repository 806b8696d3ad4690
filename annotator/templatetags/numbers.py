"""Filters that write numbers as the reader's language does. Every template has them."""

from django import template

from annotator.web.numbers import decimal, percent

register = template.Library()
register.filter("decimal", decimal)
register.filter("percent", percent)


@register.filter
def percent_of(part: int, whole: int) -> str:
    return percent(part / whole if whole else None, 1)


@register.filter
def percentage_points(difference: float) -> str:
    """Write a difference of two shares in percentage points, with its sign."""
    return ("+" if difference > 0 else "") + decimal(100 * difference, 1)


@register.filter
def probability(value: float) -> str:
    """Write a model's probability as a percentage that is never rounded to 0% or 100%."""
    return f"< {percent(0.01)}" if value < 0.01 else f"> {percent(0.99)}" if value > 0.99 else percent(value)


@register.filter
def confidence(value: float) -> str:
    """Write how sure a suggestion is, as 99% at most."""
    return percent(min(value, 0.99))
