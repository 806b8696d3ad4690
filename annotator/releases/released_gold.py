"""Collects a release's gold a poem at a time, in each of the forms that its files and its data card need."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import IO

from annotator.gold.reading import BASIS
from annotator.models import Basis
from annotator.releases import changes
from annotator.releases.spool import Spool
from corpora.models import Source
from corpora.texts import Text
from corpora.verse import Poem


class ReleasedGold:
    """The poems lie in a spool file, and only their ids are held in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.poems = Spool[Poem](file)
        # The poems that have a stanza with a curator's gold, each beside its stored text.
        self.curated = Spool[tuple[Text, Poem]](file)
        self._entries = Spool[list[changes.Entry]](file)
        self.poem_ids: set[int] = set()
        # The same, with the first copy's id for a repeated poem.
        self.originals: set[int] = set()
        # Indexes in `poems`, by the id of the file that the poems came from.
        self.by_source: dict[int | None, list[int]] = defaultdict(list)
        self.unread_whole_poems = 0

    def add(self, text: Text, poem: Poem) -> None:
        self.by_source[text.poem.source_id].append(len(self.poems))
        self.poems.append(poem)
        if any(stanza.extra.get(BASIS) == Basis.CURATOR for stanza in poem.stanzas):
            self.curated.append((text, poem))
        self._entries.append(list(changes.entries(text, poem)))
        self.poem_ids.add(text.poem.pk)
        self.originals.add(text.poem.duplicate_of_id or text.poem.pk)
        self.unread_whole_poems += poem.extra.get(BASIS) == Basis.UNREAD

    def entries(self) -> Iterator[changes.Entry]:
        return chain.from_iterable(self._entries)

    def of_source(self, source: Source) -> list[Poem]:
        return [self.poems[index] for index in self.by_source.get(source.pk, ())]
