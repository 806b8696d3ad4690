"""Read a request's parameters: form data, numbers, the page of a list, and where to go next."""

import re
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, QueryDict

# A browser reads // or /\ at the start as the name of another host, and Django refuses longer redirects.
_LOCAL_PATH = re.compile(r"/(?![/\\]).{0,2047}")


def form_data(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to: that of a POST, even an empty one, and None otherwise."""
    return request.POST if request.method == "POST" else None


def whole_number(text: str, *, max_digits: int = 18) -> int | None:
    """Return the number that the text spells in digits, or None. By default it fits a database id."""
    return int(text) if text.isascii() and text.isdigit() and len(text) <= max_digits else None


def paginate(request: HttpRequest, items: Any, per_page: int) -> Page[Any]:
    """Return the page that `?page=` asks for. A bad number gives the first or the last page."""
    return Paginator(items, per_page).get_page(request.GET.get("page"))


def next_path(request: HttpRequest, default: str) -> str:
    """Return the posted `next` if it is a path on this site, and `default` otherwise."""
    path = request.POST.get("next", "")
    return path if path.isprintable() and _LOCAL_PATH.fullmatch(path) else default
