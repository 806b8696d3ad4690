"""Read the fields that head a file: Markdown's front matter, or the parameters of a wiki's template."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from corpora.formats import own_fields
from corpora.formats.book.blocks import Block, Book, Look
from corpora.formats.decoding import tidy
from corpora.formats.years import date_in
from corpora.verse import YearOf

TITLES = ("section", "sección", "title", "titel", "titre", "titolo", "título", "titulo", "название", "naam", "titulek")
AUTHORS = (
    "poet",
    "author",
    "authors",
    "override_author",
    "autor",
    "auteur",
    "autore",
    "dichter",
    "artist",
    "автор",
    "nome_e_cognome_dell'autore",
)
_LANGUAGES = ("lang", "language", "sprache", "langue")
_LICENCES = ("license", "licence", "rights")
_YEARS = {
    YearOf.WRITING: ("written", "composed", "entstehungsjahr", "entstanden", "датасоздания"),
    YearOf.FIRST_PRINT: ("first_published", "erstdruck", "датапубликации"),
    YearOf.EDITION: ("erscheinungsjahr", "edition", "vydáno", "anno_di_pubblicazione"),
    None: ("year", "jahr", "année", "annee", "año", "ano", "anno", "published", "date"),
}
_OF_THE_SITE = {"layout", "template", "permalink", "slug", "url", "aliases", "draft", "weight", "image", "toc"} | {
    "comments", "lastmod", "updated", "modified", "created", "cssclass", "cssclasses", "output", "publish",
}  # fmt: skip


def add_fields(book: Book, fields: Mapping[str, str]) -> None:
    """Give the book what these fields say. The title becomes its first heading."""
    known = {_plain(key): tidy(value) for key, value in fields.items()}

    def first(keys: tuple[str, ...]) -> str | None:
        return next((known[key] for key in keys if known.get(key)), None)

    facts = book.facts
    facts.author = facts.author or re.sub(r" ?\([^()]*\d{4}.*", "", first(AUTHORS) or "") or None
    facts.language = facts.language or first(_LANGUAGES)
    book.licence = book.licence or first(_LICENCES) or ""
    if not facts.title and (title := first(TITLES)):
        facts.title = title
        book.blocks.append(Block([title], Look(level=1)))
    for year_of, keys in _YEARS.items():
        # A recent day is the one on which a web site posted the poem.
        dates = [
            known[key] for key in keys if key in known and (year_of or not re.match(r"(199|20\d)\d-\d\d-", known[key]))
        ]
        if not facts.year and dates:
            facts.set_date(next(filter(None, map(date_in, dates)), None), year_of)


def keep_other_fields(book: Book, front_matter: Mapping[str, Any]) -> None:
    """Give the book's poems, as fields of their own, what `add_fields` has not taken and no site generator needs."""
    facts, values = book.facts, {}
    for name, value in _flat(front_matter):
        key = _plain(name).removesuffix(".name")
        is_date = any(key in keys for keys in _YEARS.values())
        # Of several dates, one is the poem's.
        is_other_date = is_date and key != "date" and getattr(date_in(str(value)), "year", None) != facts.year
        is_taken = (
            is_date
            or key in (*_LANGUAGES, *_LICENCES)
            or (key in (*TITLES, *AUTHORS) and value in (facts.title, facts.author, [facts.author]))
        )
        if (is_other_date or not is_taken) and key not in _OF_THE_SITE and own_fields.is_given(value):
            values[name] = value
    facts.extra = own_fields.renamed(values)
    own_fields.mark_author_fields([facts])


def _flat(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str | list[str]]]:
    """Yield the texts and lists of texts. Going no deeper than `author.born` keeps YAML's aliases from multiplying."""
    for key, value in data.items():
        if isinstance(value, list):
            yield tidy(prefix + key), [tidy(str(item)) for item in value if not isinstance(item, list | dict)]
        elif not isinstance(value, dict):
            yield tidy(prefix + key), tidy(str(value))
        elif not prefix:
            yield from _flat(value, f"{key}.")


def _plain(key: str) -> str:
    return re.sub("[ -]", "_", key.strip().lower())
