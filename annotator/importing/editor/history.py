"""Describe a file's last correction, and the places that are like it."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from annotator.importing.editor import forms, labels
from annotator.importing.uploads import correcting
from annotator.importing.uploads.contents import Contents
from annotator.models.uploads import UploadFile
from corpora.formats.base import Correction
from corpora.formats.outline.alike import Spot
from corpora.formats.outline.pieces import FOR_POEMS, Action, Place

# In a larger file, places that are alike are looked for only on request.
_QUICK_BYTES = 2_000_000


@dataclass(frozen=True)
class Offer:
    """The page of the places that are like the last correction, and their number if it is known."""

    address: str
    count: int | None


def describe(correction: Correction) -> str:
    values = {"action": labels.ACTIONS[correction["action"]], "text": correction["text"]}
    values["more"] = more = len(correction["places"]) - 1
    if more < 0:
        return _("%(action)s: all poems") % values
    return (_("%(action)s: “%(text)s” and %(more)d more") if more else _("%(action)s: “%(text)s”")) % values


def offer(book: Contents, page: str, query: dict[str, str]) -> Offer | None:
    """Offer to repeat the last correction, if it was for one block and others may be like it.

    `page` is the path of the page that lists such places, and `query` what is passed on to it.
    """
    last = next(reversed(book.file.corrections), None)
    if not last or last["action"] in FOR_POEMS or len(last["places"]) != 1:
        return None
    position = book.position_of(last["places"][0][0])
    if position is None:
        return None
    action, model = Action(last["action"]), correcting.spot_at(book, position, *last["places"][0])
    count = len(correcting.spots_like(book, model, action)) - 1 if book.file.size <= _QUICK_BYTES else None
    return None if count == 0 else Offer(f"{page}?{urlencode(query | forms.query_for(action, model))}", count)


def corrected_otherwise(file: UploadFile, action: Action, model: Spot) -> set[Place]:
    """Return the places for which the curator chose another action, except in a step that the model had part in."""
    found: set[Place] = set()
    for correction in file.corrections:
        places = _as_tuples(correction["places"])
        if correction["action"] not in (action, *FOR_POEMS) and model.place not in places:
            found |= places
    return found


def _as_tuples(places: Sequence[Place]) -> set[Place]:
    """Places come back from the database as lists."""
    return {(passage, start, end) for passage, start, end in places}
