"""Writes CITATION.cff and .zenodo.json from the facts of a data card."""

import json
from typing import Any

import yaml
from django.utils.html import linebreaks
from iso639 import Lang, is_language

from annotator.releases import authors, exports, identifiers
from annotator.releases.authors import Author
from annotator.releases.data_card import Facts

_KEYWORDS = ["poetry", "rhyme", "rhyme scheme", "annotated corpus"]
# Zenodo gives out these DOIs itself, the second in its sandbox. Its `doi` key is for those of other publishers.
_ZENODO_PREFIXES = ("10.5281/", "10.5072/")


def cff(card: Facts) -> str:
    """Return the release's citation in the Citation File Format 1.2.0."""
    content = {
        "cff-version": "1.2.0",
        "message": "If you use this corpus, please cite it as below.",
        "type": "dataset",
        "title": card["title"],
        "version": str(card["number"]),
        "date-released": card["date"],
        "authors": [_cff_author(author) for author in _credited(card)],
        "doi": card["doi"],
        "license": identifiers.spdx_id(card["licence"]),
        "abstract": _abstract(card),
        "keywords": _KEYWORDS,
    }
    return yaml.dump(_filled(content), Dumper=_QuotingDumper, allow_unicode=True, sort_keys=False, width=120)


class _QuotingDumper(yaml.SafeDumper):
    """Quotes what begins like a number: PyYAML writes YAML 1.1, and a reader of 1.2 takes “1e3” or “08” for one."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style='"' if text[:1] in "0123456789+-." else None)


_QuotingDumper.add_representer(str, _QuotingDumper.represent_text)


def _cff_author(author: Author) -> dict[str, Any]:
    orcid = author["orcid"] and f"https://orcid.org/{author['orcid']}"
    if not author["given"] and not author["affiliation"]:
        return _filled({"name": author["family"], "orcid": orcid})
    names = {"family-names": author["family"], "given-names": author["given"]}
    return _filled(names | {"affiliation": author["affiliation"], "orcid": orcid})


def zenodo(card: Facts) -> str:
    """Return the release's metadata with the keys of Zenodo's deposits."""
    licence = identifiers.spdx_id(card["licence"])
    creators = [
        _filled({"name": authors.listed_name(author), "affiliation": author["affiliation"], "orcid": author["orcid"]})
        for author in _credited(card)
    ]
    languages = card["languages"]
    content = {
        "upload_type": "dataset",
        "title": card["title"],
        "version": str(card["number"]),
        "publication_date": card["date"],
        "creators": creators,
        "description": linebreaks(_abstract(card), autoescape=True),
        # An open deposit that names no licence would get Zenodo's default, which nobody has granted.
        "access_right": "open" if licence else "closed",
        "license": licence and licence.lower(),
        "doi": "" if card["doi"].startswith(_ZENODO_PREFIXES) else card["doi"],
        "language": Lang(languages[0]).pt3 if len(languages) == 1 and is_language(languages[0]) else "",
        "keywords": _KEYWORDS,
    }
    return json.dumps(_filled(content), ensure_ascii=False, indent=2) + "\n"


def _credited(card: Facts) -> list[Author]:
    """Return the authors. Both formats need at least one."""
    return card["authors"] or [Author(family=card["creators"] or "Anonymous", given="", affiliation="", orcid="")]


def _abstract(card: Facts) -> str:
    table = card["table"]
    summary = f"Gold rhyme schemes, made with Abbacus. Poems: {table['poems']:,}."
    summary += f" Stanzas with a scheme: {table['labelled_stanzas']:,}."
    if unread := card["stanzas_by_basis"].get("unread"):
        summary += f" Of these, a model's suggestions that were accepted unread: {unread:,}."
    terms = f"Licence of the schemes: {card['licence'].rstrip('.') or 'none stated'}."
    terms += " The texts keep the terms of their sources, which the data card lists."
    return "\n\n".join(filter(None, [exports.DEMO_NOTE if card["demo"] else "", card["description"], summary, terms]))


def _filled(content: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in content.items() if value}
