"""Tells which of a poem's schemes are a model's suggestions that were accepted as gold unread."""

from dataclasses import replace

from corpora.verse.poem import Poem, Stanza

# The value of `basis` in `extra`, and in the files that Abbacus writes.
UNREAD = "unread"


def is_unread(part: Poem | Stanza) -> bool:
    return part.extra.get("basis") == UNREAD


def without_unread(poem: Poem) -> Poem:
    """Return the poem with only the schemes that a person has read, which alone may measure a model or agreement."""
    if not is_unread(poem) and not any(map(is_unread, poem.stanzas)):
        return poem
    stanzas = [replace(stanza, scheme=None) if is_unread(stanza) else stanza for stanza in poem.stanzas]
    return replace(poem, stanzas=stanzas, scheme=None)
