"""Change a poem's title, author, year, language or duplicate mark."""

from annotator import annotations, signals
from annotator.editing.storing import locked_for_edit, suggest_again
from corpora import texts
from corpora.models import Poem


def set_metadata(
    poem: Poem, *, version: int, title: str, author: str, year: int | None, language: str, year_of: str = ""
) -> None:
    """Save the details. A new language brings new suggestions and a new check, since the model goes by language."""
    with locked_for_edit(poem, version) as text:
        is_new_language = language != poem.language
        poem.title, poem.author, poem.year, poem.language = title, author, year, language
        poem.year_of = "" if year is None else year_of
        poem.save(update_fields=["title", "author", "year", "year_of", "language"])
        texts.index(text)
        if is_new_language:
            annotations.touch(text.units)
            suggest_again(poem)


def keep_duplicate(poem: Poem, *, version: int) -> None:
    """Remove the poem's duplicate mark, so that campaigns hand it out."""
    with locked_for_edit(poem, version):
        poem.duplicate_of = None
        poem.save(update_fields=["duplicate_of"])
        signals.poems_added.send(Poem, corpus=poem.corpus)
