"""Read a request's parameters: form data, numbers, the page of a list, and where to go next."""

import re
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _

from corpora.verse import InputError

# A browser reads // or /\ at the start as the name of another host, and Django refuses longer redirects.
_LOCAL_PATH = re.compile(r"/(?![/\\]).{0,2047}")


def form_data(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to: that of a POST, even an empty one, and None otherwise."""
    return request.POST if request.method == "POST" else None


def whole_number(text: str, *, max_digits: int = 18) -> int | None:
    """Return the number that the text spells in digits, or None. By default it fits a database id."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= max_digits else None


def posted_number(request: HttpRequest, name: str) -> int:
    """Return the number in a hidden input, or 0 if it was not sent."""
    number = whole_number(request.POST.get(name, "0"), max_digits=9)
    if number is None:
        raise InputError(_("The form was not sent whole. Please load the page again."))
    return number


def whole_numbers(texts: Iterable[str]) -> list[int]:
    """Return the numbers among the texts."""
    return [number for number in map(whole_number, texts) if number is not None]


def paginate(request: HttpRequest, items: Any, per_page: int) -> Page[Any]:
    """Return the page that `?page=` asks for. A bad number gives the first or the last page."""
    return Paginator(items, per_page).get_page(request.GET.get("page"))


def next_path(request: HttpRequest, default: str) -> str:
    """Return the posted `next` if it is a path on this site, and `default` otherwise."""
    path = request.POST.get("next", "")
    return path if path.isprintable() and _LOCAL_PATH.fullmatch(path) else default
