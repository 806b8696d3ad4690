"""Reads the authors of a release from the lines that a curator types, and writes them back."""

import re
from collections.abc import Iterable, Sequence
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
_PARTS = re.compile(
    r'(?:["“„](?P<quoted>[^"“”„]+)["“”](?: *,(?P<given>[^()"“”„]*))?|(?P<name>[^()"“”„]+))'
    r"[ ,]*(?:\((?P<affiliation>.*)\))?"
)
# Signs and words that join several people, and endings that would be taken for a name.
_NO_PART_OF_A_NAME = re.compile(
    r"[0-9@/&+|·•，、；]| (?:and|AND|And|und|UND|u\.|et|with|mit) |[ ,](?:[JS]r|Ph\.? ?D|Dr|II|III|u\. ?a)\.?$"
)
_INITIALS = re.compile(r"(?:\w\.-?)+|\w")
# These join two people in Spanish, Italian and Catalan, but also two family names.
_AND = {"y", "e", "i"}
_MOST_WORDS_TO_GUESS = 3
_LONGEST_PARTICLE = 3


class Author(TypedDict):
    """A person or a group. A group, or a person with one name, has no `given` names. Any other key may be empty."""

    family: str
    given: str
    affiliation: str
    orcid: str


def parse(text: str) -> list[Author]:
    """Read authors of the form “Family name, Given names (Affiliation) ORCID iD”, one a line."""
    authors: list[Author] = []
    for entry in (entry for line in text.splitlines() for entry in _entries(tidy(line))):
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


def _entries(line: str) -> list[str]:
    """Split a line at its semicolons. A single word beside one may be half a name, as in “Example; Carla”."""
    entries = [entry.strip() for entry in _ENTRY.findall(line) if entry.strip()]
    if len(entries) > 1 and any(entry.replace("-", "").isalpha() for entry in entries):
        raise _not_one_author(line)
    return entries


def _author(text: str) -> Author:
    found = _PARTS.fullmatch(text)
    if not found:
        raise _not_one_author(text)
    unquoted = (found["name"] or found["given"] or "").strip(" ,")
    most_commas = 0 if found["quoted"] else 1
    if unquoted.count(",") > most_commas or _NO_PART_OF_A_NAME.search(unquoted):
        raise _not_one_author(text)
    family, given = (found["quoted"], unquoted) if found["quoted"] else _split_name(unquoted)
    if not family.strip():
        raise InputError(_("“%(text)s” has no name.") % {"text": text})
    affiliation = (found["affiliation"] or "").strip(" ,;")
    return Author(family=family.strip(), given=given.strip(), affiliation=affiliation, orcid="")


def _not_one_author(text: str) -> InputError:
    message = _(
        "“%(text)s” cannot be read as one author. Write “Family name, Given names (Affiliation) ORCID iD”, "
        "or put a group's name in quotation marks."
    )
    return InputError(message % {"text": text})


def _split_name(name: str) -> tuple[str, str]:
    """Return the family name and the given names. Without a comma, guess: the last word, and any “van” before it."""
    if "," in name:
        family, given = (part.strip() for part in name.split(","))
        if _may_be_two_people(family, given):
            message = _(
                "“%(text)s” may be one person or two. Give two people separately, each on a line. "
                "For one person, put the family name in quotation marks: %(quoted)s"
            )
            raise InputError(message % {"text": name, "quoted": f'"{family}", {given}'})
        return family, given
    words = name.split()
    full_words = [word for word in words if not word[0].islower() and not _INITIALS.fullmatch(word)]
    if len(full_words) > _MOST_WORDS_TO_GUESS or _AND.intersection(words):
        raise _not_one_author(name)
    start = next((place for place, word in enumerate(words) if place and word[0].islower()), len(words) - 1)
    return " ".join(words[start:]), " ".join(words[:start])


def _may_be_two_people(before: str, after: str) -> bool:
    """Return whether both sides of a comma could be whole names. Nothing but knowledge of names tells these apart."""
    return all(_may_be_whole_name(side.split()) for side in (before, after))


def _may_be_whole_name(words: Sequence[str]) -> bool:
    """Return whether there are several words, which neither begin nor end with a “van”, nor end with an initial."""
    if len(words) < 2:
        return False
    is_particle = [word.islower() and len(word) <= _LONGEST_PARTICLE for word in (words[0], words[-1])]
    return not any(is_particle) and not _INITIALS.fullmatch(words[-1])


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
        name = listed_name(author)
        if not _is_read_back(author):
            name = ", ".join(filter(None, [f'"{author["family"]}"', author["given"]]))
        affiliation = author["affiliation"] and f"({author['affiliation']})"
        written.append(" ".join(filter(None, [name, affiliation, author["orcid"]])))
    return "\n".join(written)


def _is_read_back(author: Author) -> bool:
    """Return whether a person's name needs no quotation marks to be read as it is."""
    try:
        read = _author(listed_name(author))
    except InputError:
        return False
    return bool(author["given"]) and (read["family"], read["given"]) == (author["family"], author["given"])
