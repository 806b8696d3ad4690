"""Reads the authors of a release from the lines that a curator types, and writes them back."""

import re
from collections.abc import Iterable
from typing import TypedDict

from django.utils.translation import gettext as _

from annotator.releases import identifiers
from corpora.formats.decoding import tidy
from corpora.verse import InputError

# A semicolon parts two authors, unless it stands in brackets or quotation marks.
_ENTRY = re.compile(r'(?:\([^()]*\)|["“„][^"“”„]*["“”]|[^;])+')
# Anything that is meant as an ORCID iD, so that a faulty one is refused and does not become part of a name.
_ORCID = re.compile(
    r"(?i)(?:orcid(?: ?id)?:? *)?<?(?:(?:https?://)?(?:www\.)?orcid\.org/)?"
    r"(?P<digits>[0-9]{4}(?:[ ‐-―-]?[0-9]){6,}(?:[ ‐-―-]?X\b)?)/?>?"
)
_PARTS = re.compile(r'(?:["“„](?P<group>[^"“”„]+)["“”]|(?P<name>[^()"“”„]+))[ ,]*(?:\((?P<affiliation>.*)\))?')


class Author(TypedDict):
    """A person or a group. A group, or a person with one name, has no `given` names. Any other key may be empty."""

    family: str
    given: str
    affiliation: str
    orcid: str


def parse(text: str) -> list[Author]:
    """Read authors of the form “Family name, Given names (Affiliation) ORCID iD”, one a line."""
    authors: list[Author] = []
    for entry in (entry for line in text.splitlines() for entry in _ENTRY.findall(tidy(line))):
        orcids = [identifiers.orcid(found["digits"]) for found in _ORCID.finditer(entry)]
        rest = re.sub(r"[(\[] *[)\]]", "", _ORCID.sub("", entry)).strip(" ,")
        if rest:
            authors.append(_author(rest))
        # An iD that stands alone belongs to the name before it.
        for orcid in orcids:
            if not authors or authors[-1]["orcid"]:
                raise InputError(_("The ORCID iD %(text)s has no name of its own before it.") % {"text": orcid})
            authors[-1]["orcid"] = orcid
    _refuse_repeats(authors)
    return authors


def _author(text: str) -> Author:
    found = _PARTS.fullmatch(text)
    name = (found["name"] or "") if found else ""
    if not found or name.count(",") > 1 or re.search(r"[0-9@/&]| (and|und) ", name):
        message = _(
            "“%(text)s” cannot be read as one author. Write “Family name, Given names (Affiliation) ORCID iD”, "
            "or put a group's name in quotation marks."
        )
        raise InputError(message % {"text": text})
    family, given = (found["group"], "") if found["group"] else _split_name(name.strip(" ,"))
    if not family.strip():
        raise InputError(_("“%(text)s” has no name.") % {"text": text})
    affiliation = (found["affiliation"] or "").strip(" ,;")
    return Author(family=family.strip(), given=given.strip(), affiliation=affiliation, orcid="")


def _split_name(name: str) -> tuple[str, str]:
    """Return the family name and the given names. Without a comma, guess: the last word, and any “van” before it."""
    if "," in name:
        family, given = name.split(",")
        return family, given
    words = name.split()
    start = next((place for place, word in enumerate(words) if place and word[0].islower()), len(words) - 1)
    return " ".join(words[start:]), " ".join(words[:start])


def _refuse_repeats(authors: Iterable[Author]) -> None:
    seen: set[str] = set()
    for author in authors:
        key = author["orcid"] or lines([author])
        if key in seen:
            raise InputError(_("“%(text)s” is given twice.") % {"text": key})
        seen.add(key)


def listed_name(author: Author) -> str:
    """Return the name as a bibliography lists it, family name first."""
    return f"{author['family']}, {author['given']}" if author["given"] else author["family"]


def lines(authors: Iterable[Author]) -> str:
    """Write the authors so that `parse` reads them back."""
    written = []
    for author in authors:
        name = listed_name(author) if author["given"] else f'"{author["family"]}"'
        affiliation = author["affiliation"] and f"({author['affiliation']})"
        written.append(" ".join(filter(None, [name, affiliation, author["orcid"]])))
    return "\n".join(written)
