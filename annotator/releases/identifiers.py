"""Reads ORCID iDs, DOIs and licences as people paste them, and returns their standard forms."""

import re
from urllib.parse import unquote

from django.utils.translation import gettext as _

from corpora.verse import InputError

# Offered in the form. Any other terms can be typed.
USUAL_LICENCES = ("CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC BY-NC-SA 4.0", "CC0 1.0")

# What the Citation File Format allows as a DOI.
_DOI = re.compile(r"10\.[0-9]{4,9}(\.[0-9]+)?/[A-Za-z0-9:/_;.()\[\]\\-]+")
_DOI_LEAD = re.compile(r"(?i)^(doi:?\s*)?((https?://)?(dx\.|www\.)?doi\.org/|(https?://)?zenodo\.org/doi/)?")
_CC_ADDRESS = re.compile(
    r"(?:https?://)?(?:www\.)?creativecommons\.org/(?:licenses|publicdomain)/(.+/[0-9]\.[0-9])(.*)"
)
_CC_WORDS = {
    "creative commons": "cc",
    "attribution": "by",
    "noncommercial": "nc",
    "sharealike": "sa",
    "noderivatives": "nd",
    "zero": "0",
    "international": "",
    "universal": "",
}
_CC_KINDS = ("BY", "BY-SA", "BY-ND", "BY-NC", "BY-NC-SA", "BY-NC-ND")
_SPDX_IDS = (
    *(f"CC-{kind}-{version}" for kind in _CC_KINDS for version in ("3.0", "4.0")),
    *("CC0-1.0", "MIT", "ODbL-1.0", "ODC-By-1.0", "PDDL-1.0"),
)


def orcid(text: str) -> str:
    """Return the 16 characters of an ORCID iD in groups of four, after testing its check digit."""
    digits = re.sub(r"[^0-9X]", "", text.upper())
    if not re.fullmatch(r"[0-9]{15}[0-9X]", digits):
        raise InputError(_("“%(text)s” is not an ORCID iD, which has four groups of four digits.") % {"text": text})
    if digits[15] != _check_digit(digits[:15]):
        raise InputError(_("The ORCID iD %(text)s has a typing error: its last digit does not fit.") % {"text": text})
    return "-".join(digits[start : start + 4] for start in range(0, 16, 4))


def _check_digit(digits: str) -> str:
    """Compute it by ISO 7064, MOD 11-2."""
    total = 0
    for digit in digits:
        total = (total + int(digit)) * 2
    return "0123456789X"[(12 - total) % 11]


def doi(text: str) -> str:
    """Return the bare DOI, without “doi:”, a resolver's address, or the full stop of a sentence."""
    bare = _DOI_LEAD.sub("", unquote(text).strip().strip("<>")).rstrip("./")
    if not _DOI.fullmatch(bare):
        message = _("“%(text)s” is not a DOI that a citation file can hold. One looks like 10.5281/zenodo.1234.")
        raise InputError(message % {"text": text})
    return bare


def spdx_id(licence: str) -> str | None:
    """Return the SPDX id of a licence's name or address, or None if the text says anything else or anything more."""
    text = licence.strip().lower()
    if found := _CC_ADDRESS.fullmatch(text):
        # A further part of the path names a country's version, which is another licence.
        if not re.fullmatch(r"/?((deed|legalcode)[\w.-]*)?", found[2]):
            return None
        text = f"cc {found[1]}"
    for words, short in _CC_WORDS.items():
        text = text.replace(words, short)
    known = {_squeezed(name): name for name in _SPDX_IDS} | {"cc0": "CC0-1.0"}
    return known.get(_squeezed(re.sub(r"licen[cs]e$", "", text)))


def _squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
