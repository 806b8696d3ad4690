"""Signs a record of what the server sent with a unit. It comes back unaltered with the answer, as `ticket`."""

import hashlib
from dataclasses import dataclass

from django.core import signing
from django.utils.translation import gettext as _

from corpora.models import Unit
from corpora.verse import InputError, Scheme

_SALT = "annotator.work.ticket.1"


@dataclass(frozen=True, slots=True)
class SentUnit:
    member_id: int
    unit_id: int
    seat_id: int | None
    words: str
    blind: bool
    shown: Scheme | None = None
    model: str = ""
    id_shift: int = 0

    def sign(self) -> str:
        shown = self.shown.to_json() if self.shown else None
        fields = [self.member_id, self.unit_id, self.seat_id, self.words, self.blind, shown, self.model]
        return signing.Signer(salt=_SALT).sign_object([*fields, self.id_shift])


def read(text: str) -> SentUnit:
    try:
        member, unit, seat, words, blind, shown, *rest = signing.Signer(salt=_SALT).unsign_object(text)
    except signing.BadSignature:
        raise InputError(_("This page is out of date. Load it again, and save your answer once more.")) from None
    return SentUnit(member, unit, seat, words, blind, Scheme.from_json(shown) if shown else None, *rest)


def end_words_digest(unit: Unit) -> str:
    """Return a digest of the lines' ids and end words. A correction elsewhere in a line leaves it as it was.

    So does joining the poem to another, which renumbers its lines.
    """
    words = [(line["id"] - unit.id_shift, line["end_word"]) for line in unit.lines]
    return hashlib.blake2s(ascii(words).encode(), digest_size=8).hexdigest()
