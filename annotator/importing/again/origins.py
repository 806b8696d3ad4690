"""Find the stored files of which a new file may be a copy or a later edition."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from annotator.importing.duplicates import DuplicateFinder, IndexedPoem
from corpora import verse
from corpora.models import Corpus

# A name or an id that more files share, such as "poem.xml" or "1", says nothing about where a poem came from.
_MOST_NAMESAKES = 3


@dataclass(frozen=True, slots=True)
class Outline:
    """What identifies a poem of the new file. `own_id` is empty where the reader only numbered the poem."""

    own_id: str
    fingerprint: str
    details: tuple[str, str, int | None]

    @classmethod
    def of(cls, poem: verse.Poem, file_name: str) -> "Outline":
        own_id = "" if poem.id.startswith(f"{file_name}#") else poem.id
        return cls(own_id, verse.fingerprint(poem.lines), (poem.title or "", poem.author or "", poem.year))


class Origins:
    """The files and poems that a corpus had when an import began."""

    def __init__(self, corpus: Corpus, duplicates: DuplicateFinder) -> None:
        self._duplicates = duplicates
        self._names: dict[int, str] = {}
        self._by_content: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_last_name: dict[str, list[int]] = defaultdict(list)
        for pk, name, sha256 in corpus.sources.filter(ready=True).values_list("pk", "name", "sha256"):
            self._names[pk] = name
            self._by_content[sha256].append(pk)
            self._by_name[name].append(pk)
            self._by_last_name[_last_name(name)].append(pk)

    def __bool__(self) -> bool:
        return bool(self._names)

    def certain(self, name: str, sha256: str, outlines: Sequence[Outline]) -> set[int]:
        """Return the ids of the files with the same bytes, and of those with the same name unless all ids differ."""
        own_ids = {outline.own_id for outline in outlines}
        namesakes = {pk for pk in self._by_name.get(name, ()) if not self._has_other_ids(pk, own_ids)}
        return namesakes.union(self._by_content.get(sha256, ()))

    def likely(self, name: str, outlines: Sequence[Outline]) -> set[int]:
        """Return the ids of the files with the same name in another folder, a shared id, or mostly the same poems."""
        own_ids = {outline.own_id for outline in outlines}
        namesakes = _few(self._by_last_name.get(_last_name(name), ()))
        found = {pk for pk in namesakes if not self._has_other_ids(pk, own_ids)}
        for own_id in own_ids - {""}:
            found.update(_few(self._by_key.get(own_id, ())))
        twins = {known for outline in outlines for known in self._twins(outline)}
        counts = Counter(known.source_id for known in twins)
        return found | {pk for pk, count in counts.items() if pk and 2 * count > len(self.poems_of[pk])}

    @cached_property
    def poems_of(self) -> dict[int, list[IndexedPoem]]:
        """Return each stored file's poems, in the order of their import."""
        found = defaultdict(list)
        for poem in self._duplicates.stored:
            if poem.source_id in self._names:
                found[poem.source_id].append(poem)
        return found

    @cached_property
    def _by_key(self) -> dict[str, set[int]]:
        found = defaultdict(set)
        for pk, poems in self.poems_of.items():
            for poem in poems:
                found[poem.key].add(pk)
        return found

    def _twins(self, outline: Outline) -> list[IndexedPoem]:
        alike = self._duplicates.like(outline.fingerprint)
        return [known for known in alike if known.source_id in self._names and known.details == outline.details]

    def _has_other_ids(self, source_id: int, own_ids: set[str]) -> bool:
        """Tell whether both files give all their poems ids, and share none of them."""
        keys = [poem.key for poem in self.poems_of.get(source_id, ())]
        is_numbered = any(key.startswith(f"{self._names[source_id]}#") for key in keys)
        return bool(keys) and not is_numbered and "" not in own_ids and own_ids.isdisjoint(keys)


def _last_name(name: str) -> str:
    return re.split(r"[/\\]", name)[-1]


def _few(source_ids: Iterable[int]) -> set[int]:
    found = set(islice(source_ids, _MOST_NAMESAKES + 1))
    return found if len(found) <= _MOST_NAMESAKES else set()
