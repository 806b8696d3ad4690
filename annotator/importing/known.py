"""Knowing a poem that the corpus has already."""

from collections import defaultdict
from typing import NamedTuple

from corpora import texts
from corpora.models import Corpus, Poem


class Known(NamedTuple):
    pk: int
    source_id: int | None
    key: str
    title: str
    author: str
    year: int | None


class KnownPoems:
    """A corpus's poems by fingerprint, with those of the running import."""

    def __init__(self, corpus: Corpus) -> None:
        self._poems: dict[str, list[Known]] = defaultdict(list)
        for fingerprint, *rest in corpus.poems.order_by("pk").values_list("fingerprint", *Known._fields).iterator():
            self._poems[fingerprint].append(Known(*rest))

    def add(self, poem: Poem) -> None:
        self._poems[poem.fingerprint].append(Known(*(getattr(poem, name) for name in Known._fields)))

    def forget_source(self, source_id: int) -> None:
        for poems in self._poems.values():
            poems[:] = [poem for poem in poems if poem.source_id != source_id]

    def first_like(self, poem: Poem) -> Known | None:
        """The first poem with the same letters."""
        return next(iter(self._poems.get(poem.fingerprint, ())), None)

    def same_as(self, text: texts.Text) -> texts.Text | None:
        """The stored poem of which this is another file's copy.

        It has the same letters, lines and stanzas, and the same id or else the same title, author and year.
        """
        poem = text.poem
        others = [known for known in self._poems.get(poem.fingerprint, ()) if known.source_id != poem.source_id]
        same = [known for known in others if known.key == poem.key]
        same += [known for known in others if known[3:] == (poem.title, poem.author, poem.year)]
        for known in same:
            for stored in texts.load(Poem.with_hidden.filter(pk=known.pk)):
                if _shape(stored) == _shape(text):
                    return stored
        return None


def _shape(text: texts.Text) -> list[int]:
    return [len(unit.lines) for unit in text.stanzas]
