"""Hand the poems that a curator chose in the list to the page that acts on them.

A choice can be a whole corpus, which no address holds, so it waits in the session under a key.
"""

import secrets
from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.web.parameters import whole_numbers
from corpora.models import Corpus
from corpora.verse import InputError

_SESSION_KEY = "chosen_poems"
# Enough for a few open tabs.
_KEPT = 5


class Chosen(NamedTuple):
    """The poems' ids in rising order, and the address of the list in which they were chosen."""

    ids: list[int]
    back: str


def remember(request: HttpRequest, ids: Iterable[int], *, back: str) -> str:
    """Keep the choice, and return the value for `?chosen=`."""
    key = secrets.token_urlsafe(8)
    # The gaps between ids are mostly alike, so the session compresses them to almost nothing.
    gaps = " ".join(str(after - before) for before, after in pairwise([0, *sorted(ids)]))
    request.session[_SESSION_KEY] = [[key, gaps, back], *request.session.get(_SESSION_KEY, [])][:_KEPT]
    return key


def read(request: HttpRequest, corpus: Corpus) -> Chosen:
    """Return the corpus's poems that `?chosen=KEY` or `?poem=1&poem=2` names. Raise InputError if there are none."""
    wanted = set(whole_numbers(request.GET.getlist("poem")))
    back = reverse("poems", args=[corpus.pk])
    for key, gaps, address in request.session.get(_SESSION_KEY, []):
        if key == request.GET.get("chosen"):
            wanted, back = set(accumulate(map(int, gaps.split()))), address
    ids = [pk for pk in corpus.poems.order_by("pk").values_list("pk", flat=True) if pk in wanted]
    if not ids:
        raise InputError(_("No poems are chosen. Tick them in the list of poems."))
    return Chosen(ids, back)
