"""Read the fields that head a file: Markdown's front matter, or the parameters of a wiki's template."""

import re
from collections.abc import Mapping

from corpora.formats.book.blocks import Block, Book, Look
from corpora.formats.decoding import tidy
from corpora.formats.raw_poems import year_in
from corpora.verse import YearOf

TITLES = ("section", "sección", "title", "titel", "titre", "titolo", "título", "titulo", "название", "naam")
AUTHORS = ("poet", "author", "authors", "override_author", "autor", "auteur", "autore", "dichter", "artist", "автор")
_LANGUAGES = ("lang", "language", "sprache", "langue")
_LICENCES = ("license", "licence", "rights")
_YEARS = {
    YearOf.WRITING: ("written", "composed", "entstehungsjahr", "entstanden", "датасоздания"),
    YearOf.FIRST_PRINT: ("first_published", "erstdruck", "датапубликации"),
    YearOf.EDITION: ("erscheinungsjahr", "edition"),
    None: ("year", "jahr", "année", "annee", "año", "ano", "anno", "published", "date"),
}


def add_fields(book: Book, fields: Mapping[str, str]) -> None:
    """Give the book what these fields say. The title becomes its first heading."""
    known = {re.sub("[ -]", "_", key.strip().lower()): tidy(value) for key, value in fields.items()}

    def first(keys: tuple[str, ...]) -> str | None:
        return next((known[key] for key in keys if known.get(key)), None)

    facts = book.facts
    facts.author, facts.language = facts.author or first(AUTHORS), facts.language or first(_LANGUAGES)
    book.licence = book.licence or first(_LICENCES) or ""
    if not facts.title and (title := first(TITLES)):
        facts.title = title
        book.blocks.append(Block([title], Look(level=1)))
    for year_of, keys in _YEARS.items():
        # A recent day is the one on which a web site posted the poem.
        dates = [
            known[key] for key in keys if key in known and (year_of or not re.match(r"(199|20\d)\d-\d\d-", known[key]))
        ]
        if not facts.year and (year := next(filter(None, map(year_in, dates)), None)):
            facts.year, facts.year_of = year, year_of
