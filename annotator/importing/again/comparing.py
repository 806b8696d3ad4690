"""Compare a file with the poems that the corpus has from it, or from an earlier edition of it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from more_itertools import chunked

from annotator.importing.again import earlier, merging, pairing
from annotator.importing.again.earlier import EarlierFile, Printed, printed
from annotator.importing.again.origins import Origins, Outline
from annotator.metadata import details, updating
from corpora import formats, texts, verse
from corpora.models import Poem, Source

_BATCH = 200


@dataclass(frozen=True)
class Change:
    """What a file has to say about a stored poem. `stanzas` is None if the text stays; `details` are by their keys."""

    stored: texts.Text
    read: verse.Poem
    stanzas: list[verse.Stanza] | None
    details: details.Details


@dataclass(frozen=True)
class Match:
    """Poems of the file, and the stored poems that have their text."""

    read: list[verse.Poem]
    stored: list[texts.Text]


class Comparison:
    """One file against the corpus. `read` gives the file's poems, and is called up to three times."""

    def __init__(
        self, origins: Origins, name: str, sha256: str, options: formats.ReadOptions, read: pairing.Reading
    ) -> None:
        self._origins, self._name, self._sha256, self._options = origins, name, sha256, options
        self._numbers = count(1)
        self._outlines: list[Outline] = []
        self._text_hashes: set[int] = set()
        self._earlier: dict[int, EarlierFile] = {}
        for poem in read() if origins else ():
            self._outlines.append(Outline.of(poem, name))
            self._text_hashes.add(earlier.text_hash(poem))
        # The stored files that this one is a copy or an edition of, by id.
        self._editions = origins.certain(name, sha256, self._outlines)
        self.groups = self._pair(self._editions, [], read)
        likely = origins.likely(name, self._outlines) - self._editions
        self.groups += self._confirmed(self._pair(likely, self.groups, read))
        sources = {poem.source_id for group in self.groups for poem in group.stored if poem.source_id}
        self.sources = Source.objects.in_bulk(sources)

    def _pair(self, sources: Collection[int], taken: list[pairing.Group], read: pairing.Reading) -> list[pairing.Group]:
        paired = {index for group in taken for index in group.indexes}
        outlines = {index: outline for index, outline in enumerate(self._outlines) if index not in paired}
        stored = [poem for pk in sorted(sources) for poem in self._origins.poems_of.get(pk, ())]
        return pairing.pair(outlines, stored, read)

    def _confirmed(self, groups: list[pairing.Group]) -> Iterator[pairing.Group]:
        """Yield the groups from files of which most poems were found again, and those that share an id."""
        counts = Counter(poem.source_id or 0 for group in groups for poem in group.stored)
        self._editions |= {pk for pk, found in counts.items() if 2 * found > len(self._origins.poems_of[pk])}
        for group in groups:
            own_ids = {self._outlines[index].own_id for index in group.indexes}
            if any(poem.source_id in self._editions or poem.key in own_ids for poem in group.stored):
                yield group

    @property
    def editions(self) -> list[Source]:
        """Return the stored files that this one is a copy or an edition of."""
        return [source for pk, source in sorted(self.sources.items()) if pk in self._editions]

    def with_unused_id(self, poem: verse.Poem) -> verse.Poem:
        """Renumber a new poem whose number in the file is that of a stored one. An id that the file gives stays."""
        if not self._editions or not poem.id.startswith(f"{self._name}#"):
            return poem
        while poem.id in self._ids:
            poem.id = f"{self._name}#{next(self._numbers)}"
        self._ids.add(poem.id)
        return poem

    @cached_property
    def _ids(self) -> set[str]:
        return set(Poem.with_hidden.filter(source__in=self._editions).values_list("key", flat=True))

    def missing(self) -> list[int]:
        """Return the ids of the poems that came from those files, and that this one lacks."""
        found = {poem.pk for group in self.groups for poem in group.stored}
        stored = (poem.pk for source in self.editions for poem in self._origins.poems_of[source.pk])
        return [pk for pk in stored if pk not in found]

    def was_removed(self, poem: verse.Poem) -> bool:
        """Tell whether the curator has removed this poem from what an earlier upload of the file added."""
        return bool(self._removed) and verse.fingerprint(poem.lines) in self._removed

    @cached_property
    def _removed(self) -> set[str]:
        if not self._editions:
            return set()
        poems = Poem.with_hidden.filter(source__in=self._editions, removal__isnull=False)
        return {each for both in poems.values_list("fingerprint", "first_fingerprint") for each in both}

    def sort(self, poems: Iterable[verse.Poem]) -> Iterator[verse.Poem | Match]:
        """Go through the file's poems. Yield each that has no stored partner, and each match once it is complete."""
        if not self.groups:
            yield from poems
            return
        group_of = {index: group for group in self.groups for index in group.indexes}
        waiting: dict[int, verse.Poem] = {}
        for batch in chunked(enumerate(poems), _BATCH):
            ids = [poem.pk for index, _poem in batch if index in group_of for poem in group_of[index].stored]
            stored = {text.poem.pk: text for text in texts.load(Poem.objects.filter(pk__in=set(ids)))}
            for index, waiting[index] in batch:
                if index not in group_of:
                    yield waiting.pop(index)
                elif index == (group := group_of[index]).indexes[-1]:
                    present = [stored[poem.pk] for poem in group.stored if poem.pk in stored]
                    present.sort(key=lambda text: text.poem.place or text.poem.pk)
                    yield Match([waiting.pop(each) for each in group.indexes], present)

    def changes(self, match: Match, *, overwrite: bool = False) -> list[Change]:
        """Return what the file has changed. With `overwrite`, also where it differs only from the curator's work."""
        found, used = [], set()
        for text, stanzas in zip(match.stored, self._new_texts(match, overwrite), strict=True):
            partner = _partner(text, match.read)
            # Of the parts of a split poem, only the first has the file's title.
            read = replace(partner, title=None) if id(partner) in used else partner
            used.add(id(partner))
            new_details = self._new_details(text.poem, read, overwrite)
            if stanzas or new_details:
                found.append(Change(text, read, stanzas, new_details))
        return found

    def _new_texts(self, match: Match, overwrite: bool) -> list[list[verse.Stanza] | None]:
        stored = [text.plain() for text in match.stored]
        old, new = ([line for poem in side for line in printed(poem)] for side in (stored, match.read))
        if old == new or not stored:
            return [None] * len(stored)
        if overwrite:
            known = set(old)
        else:
            file = self._earlier_file(match.stored[0].poem)
            if all(map(file.has_poem, match.read)):
                return [None] * len(stored)
            known = {line for poem in match.read if file.has_poem(poem) for line in printed(poem)}

        def was_printed(line: Printed) -> bool:
            return line in known or (not overwrite and file.has_line(line))

        merged = zip(stored, merging.merge(stored, match.read, was_printed), strict=True)
        return [None if _verses(poem.stanzas) == _verses(stanzas) else stanzas for poem, stanzas in merged]

    def _new_details(self, poem: Poem, read: verse.Poem, overwrite: bool) -> details.Details:
        present = details.of(poem)
        differences = updating.differences(present, read)
        if overwrite or not differences or not (before := self._earlier_file(poem).details_of(read)):
            return differences
        corrected = updating.differences(present, before)
        # The first release dropped all fields, so an empty one is nobody's correction.
        empty = {key for key in differences if details.field_name(key) is not None and key not in present}
        new = {key: value for key, value in differences.items() if key in empty or corrected.get(key, ()) != value}
        # What a year is the date of goes only with that year.
        if details.YEAR in differences and details.YEAR not in new:
            new.pop(details.YEAR_OF, None)
        return new

    def _earlier_file(self, poem: Poem) -> EarlierFile:
        if not (source := self.sources.get(poem.source_id or 0)):
            return EarlierFile((), ())
        if source.pk not in self._earlier:
            self._earlier[source.pk] = earlier.read(source, self._sha256, self._options, self._text_hashes)
        return self._earlier[source.pk]


def _verses(stanzas: Sequence[verse.Stanza]) -> list[list[str]]:
    return [stanza.lines for stanza in stanzas]


def _partner(text: texts.Text, read: Sequence[verse.Poem]) -> verse.Poem:
    """Return the file's poem in which the stored one begins."""
    lines = (line["text"] for line in texts.whole_lines(text.stanzas))
    homes = {line: poem for poem in reversed(read) for line in poem.lines}
    return next((homes[line] for line in lines if line in homes), read[0])
