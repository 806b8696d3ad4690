"""Recognise a poem that the corpus has already."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from corpora import texts, verse
from corpora.models import Corpus, Poem


class IndexedPoem(NamedTuple):
    pk: int
    source_id: int | None
    key: str
    title: str
    author: str
    year: int | None
    fingerprint: str

    @property
    def details(self) -> tuple[str, str, int | None]:
        return self.title, self.author, self.year


class DuplicateFinder:
    """Looks up a corpus's poems by fingerprint, with those of the running import."""

    def __init__(self, corpus: Corpus) -> None:
        self._poems: dict[str, list[IndexedPoem]] = defaultdict(list)
        # The poems from before the import.
        self.stored: list[IndexedPoem] = []
        rows = corpus.poems.order_by("pk").values_list("first_fingerprint", *IndexedPoem._fields)
        for first, *rest in rows.iterator():
            self.stored.append(poem := IndexedPoem(*rest))
            # An edited poem is still the one that its file holds.
            for fingerprint in {poem.fingerprint, first or poem.fingerprint}:
                self._poems[fingerprint].append(poem)

    def add(self, poem: Poem) -> None:
        self._poems[poem.fingerprint].append(IndexedPoem(*(getattr(poem, name) for name in IndexedPoem._fields)))

    def forget_source(self, source_id: int) -> None:
        for poems in self._poems.values():
            poems[:] = [poem for poem in poems if poem.source_id != source_id]

    def like(self, fingerprint: str) -> Sequence[IndexedPoem]:
        """Return the poems with these letters, the oldest first."""
        return self._poems.get(fingerprint, ())

    def first_like(self, poem: Poem) -> IndexedPoem | None:
        return next(iter(self.like(poem.fingerprint)), None)

    def same_as(self, text: texts.Text) -> texts.Text | None:
        """Return the stored poem of which this is another file's copy.

        It has the same letters, lines and stanzas, and the same id or else the same title, author and year.
        """
        poem = text.poem
        details = poem.title, poem.author, poem.year
        others = [known for known in self.like(poem.fingerprint) if known.source_id != poem.source_id]
        same = [known for known in others if known.key == poem.key]
        same += [known for known in others if known.details == details]
        for known in same:
            for stored in texts.load(Poem.with_hidden.filter(pk=known.pk)):
                if _same_lines(stored, text):
                    return stored
        return None


def _same_lines(stored: texts.Text, new: texts.Text) -> bool:
    """Tell whether the new copy's schemes mean the same lines in the stored one, which a curator may have edited."""
    if [len(unit.lines) for unit in stored.stanzas] != [len(unit.lines) for unit in new.stanzas]:
        return False
    ours, theirs = (texts.whole_lines(text.stanzas) for text in (stored, new))
    return all(
        a["text"] == b["text"]
        or verse.fold(a["end_word"]) == verse.fold(b["end_word"])
        or verse.fingerprint([a["text"]]) == verse.fingerprint([b["text"]])
        for a, b in zip(ours, theirs, strict=True)
    )
