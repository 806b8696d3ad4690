"""Signs the grey letters that went out with a unit, so that its gold records what the curator had before them."""

from typing import NamedTuple

from django.core import signing
from django.utils.translation import gettext as _

from corpora.verse import InputError, Scheme

_SALT = "annotator.solo.ticket.1"


class Ticket(NamedTuple):
    unit_id: int
    shown: Scheme | None = None
    model: str = ""

    def sign(self) -> str:
        shown = self.shown.to_json() if self.shown else None
        return signing.Signer(salt=_SALT).sign_object([self.unit_id, shown, self.model])


def read(text: str) -> Ticket:
    try:
        unit_id, shown, model = signing.Signer(salt=_SALT).unsign_object(text)
    except signing.BadSignature:
        raise InputError(_("This page is out of date. Load it again, and save your answer once more.")) from None
    return Ticket(unit_id, Scheme.from_json(shown) if shown else None, model)
