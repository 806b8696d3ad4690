"""Lay a file out as its reader saw it: a section for each poem, made of passages that have lasting ids."""

import hashlib
import string
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corpora.formats.base import Document, Passage
from corpora.formats.book.blocks import Role
from corpora.verse import Poem

_NOT_PLAIN = bytes(set(range(128)) - set(f"{string.ascii_letters}{string.digits}\n".encode()))


@dataclass(eq=False, slots=True)
class Section:
    """A poem as it was read, with the passages in and around it. `author` holds where no passage names one."""

    poem: Poem
    passages: list[Passage]
    author: str | None


def sections_of(document: Document) -> Iterator[Section]:
    """Return the document's sections. Of a format without blocks, the passages are the titles and the stanzas."""
    return _sections(document, document.poems)


def _sections(document: Document, poems: Iterable[Poem]) -> Iterator[Section]:
    seen: dict[str, int] = {}
    position = 0
    for number, poem in enumerate(poems):
        passages = document.passages[number] if document.passages else []
        author = document.author if passages else poem.author
        if not passages:
            passages = [Passage(stanza.lines, Role.VERSE, index) for index, stanza in enumerate(poem.stanzas)]
            passages[0].starts = True
        _add_title(passages, poem.title)
        for passage in passages:
            digest = _digest(passage.lines)
            seen[digest] = count = seen.get(digest, 0) + 1
            passage.id, passage.position = f"{digest}-{count}", position
            position += len(passage.lines)
        yield Section(poem, passages, author)


def _add_title(passages: list[Passage], title: str | None) -> None:
    """Give a title that stands in no passage, such as a table's cell or a web page's, a passage of its own."""
    if title and not any(passage.value and passage.role in (Role.TITLE, Role.NUMBER) for passage in passages):
        start = next(index for index, passage in enumerate(passages) if passage.starts)
        passages[start].starts = False
        passages.insert(start, Passage([title], Role.TITLE, starts=True, value=title))


def _digest(lines: Sequence[str]) -> str:
    """Hash the lines by their ASCII letters, which stay the same in another encoding, unless those are too few."""
    text = "\n".join(lines)
    plain = text.encode("ascii", "ignore").translate(None, _NOT_PLAIN)
    telling = plain if 3 * len(plain) > len(text) + len(lines) else text.encode(errors="replace")
    return hashlib.blake2b(telling, digest_size=6).hexdigest()
