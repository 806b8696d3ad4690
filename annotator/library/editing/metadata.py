"""Changing what is said about a poem."""

from annotator import annotations, signals
from annotator.library.editing.edits import changing, suggest_again
from corpora import texts
from corpora.models import Poem


def set_metadata(poem: Poem, *, version: int, title: str, author: str, year: int | None, language: str) -> None:
    """The model hears words by their language, so a new language needs new suggestions and a new check."""
    with changing(poem, version) as text:
        is_new_language = language != poem.language
        poem.title, poem.author, poem.year, poem.language = title, author, year, language
        poem.save(update_fields=["title", "author", "year", "language"])
        texts.index(text)
        if is_new_language:
            annotations.touch(text.units)
            suggest_again(poem)


def keep_duplicate(poem: Poem, *, version: int) -> None:
    """Treat it as a poem of its own, which campaigns hand out."""
    with changing(poem, version):
        poem.duplicate_of = None
        poem.save(update_fields=["duplicate_of"])
        signals.poems_added.send(Poem, corpus=poem.corpus)
