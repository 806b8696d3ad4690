"""Read a stored file again, to learn what it said before the curator corrected anything."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from corpora import formats, store, verse
from corpora.models import Source

# A line's text, and whether it opens a stanza.
Printed = tuple[str, bool]


def printed(poem: verse.Poem) -> Iterator[Printed]:
    for stanza in poem.stanzas:
        for index, line in enumerate(stanza.lines):
            yield line, index == 0


def text_hash(poem: verse.Poem) -> int:
    return hash(tuple(printed(poem)))


class EarlierFile:
    """What a stored file says. Lines are kept only of those poems that the new file does not repeat exactly."""

    def __init__(self, poems: Iterable[verse.Poem], repeated: Collection[int]) -> None:
        self._by_text: dict[int, verse.Poem] = {}
        self._by_line: dict[Printed, verse.Poem] = {}
        for poem in poems:
            details = replace(poem, stanzas=[], scheme=None, problems=[])
            if (text := text_hash(poem)) in repeated:
                self._by_text.setdefault(text, details)
            else:
                self._by_line.update(dict.fromkeys(printed(poem), details))

    def has_poem(self, poem: verse.Poem) -> bool:
        return text_hash(poem) in self._by_text

    def has_line(self, line: Printed) -> bool:
        """Tell whether the line was in a poem that has changed since."""
        return line in self._by_line

    def details_of(self, poem: verse.Poem) -> verse.Poem | None:
        """Return the poem that stood in this one's place, without its text."""
        alike = (self._by_line[line] for line in printed(poem) if line in self._by_line)
        return self._by_text.get(text_hash(poem)) or next(alike, None)


def read(source: Source, sha256: str, options: formats.ReadOptions, repeated: Collection[int]) -> EarlierFile:
    """Read the stored file for comparing with a new one, which has this checksum and is read with these options."""
    try:
        file = formats.SourceFile(source.name, store.get(source.sha256))
        return EarlierFile(formats.read(file, _options_for(source, sha256, options), stored=True).poems, repeated)
    except verse.InputError:
        # Then every difference counts as the new file's.
        return EarlierFile((), repeated)


def _options_for(source: Source, sha256: str, new: formats.ReadOptions) -> formats.ReadOptions:
    """Return the stored file's options without the corrections that the new upload lacks.

    Otherwise it would seem that the file had changed, wherever the curator did not repeat a correction.
    """
    if source.sha256 == sha256 and new == formats.ReadOptions():
        return new
    old = formats.ReadOptions(**source.options.get("read", {}))
    return replace(old, corrections=[each for each in old.corrections if each in new.corrections])
