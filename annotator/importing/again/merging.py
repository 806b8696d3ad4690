"""Merge what a file has changed in a text with what the curator has changed in it. Where both did, the file wins."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from more_itertools import map_reduce, split_before

from annotator.importing.again.earlier import Printed
from corpora import verse


@dataclass(frozen=True, slots=True)
class _Line:
    """`poem` is the index of the line's poem, and `starts_poem` is true of that poem's first line."""

    text: str
    end_word: str
    opens_stanza: bool
    poem: int
    starts_poem: bool


def merge(
    stored: Sequence[verse.Poem], read: Sequence[verse.Poem], was_printed: Callable[[Printed], bool]
) -> list[list[verse.Stanza]]:
    """Return the new stanzas of each stored poem. `was_printed` tells whether the earlier file had a line.

    The stored poems keep their bounds, however the file divides the text.
    """
    by_poem = map_reduce(_Merge(_lines(stored), _lines(read), was_printed).lines(), lambda line: line.poem)
    in_file = {tuple(stanza.lines): stanza for poem in read for stanza in poem.stanzas}
    return [
        [_stanza(lines, in_file) for lines in _stanzas(by_poem[index])] if index in by_poem else poem.stanzas
        for index, poem in enumerate(stored)
    ]


def _lines(poems: Sequence[verse.Poem]) -> list[_Line]:
    return [
        _Line(text, stanza.end_words[place], place == 0, index, place == number == 0)
        for index, poem in enumerate(poems)
        for number, stanza in enumerate(poem.stanzas)
        for place, text in enumerate(stanza.lines)
    ]


def _stanzas(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    return split_before(lines, lambda line: line.opens_stanza)


def _stanza(lines: Sequence[_Line], in_file: dict[tuple[str, ...], verse.Stanza]) -> verse.Stanza:
    """Return the file's own stanza where it has just these lines, so that its scheme and its problems come along."""
    texts = [line.text for line in lines]
    return in_file.get(tuple(texts)) or verse.Stanza(texts, [line.end_word for line in lines])


class _Merge:
    def __init__(self, stored: list[_Line], read: list[_Line], was_printed: Callable[[Printed], bool]) -> None:
        self.stored, self.read, self.was_printed = stored, read, was_printed
        self.stored_texts = {line.text for line in stored}

    def lines(self) -> Iterator[_Line]:
        old_texts, new_texts = ([line.text for line in side] for side in (self.stored, self.read))
        for kind, i1, i2, j1, j2 in SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_opcodes():
            old, new = self.stored[i1:i2], self.read[j1:j2]
            if kind == "equal":
                yield from map(self._same_line, old, new)
            elif kind == "insert":
                yield from self._inserted(new, before=i1)
            elif len(old) == len(new):
                for stored, read in zip(old, new, strict=True):
                    yield from self._replaced([stored], [read])
            else:
                yield from self._replaced(old, new)

    def _same_line(self, stored: _Line, read: _Line) -> _Line:
        """Keep the stored line, and follow the file only where it has moved a stanza break."""
        if self.was_printed((read.text, read.opens_stanza)):
            return stored
        return replace(stored, opens_stanza=read.opens_stanza)

    def _inserted(self, new: Sequence[_Line], *, before: int) -> Iterator[_Line]:
        """Yield the file's further lines, except those that the curator has left out."""
        neighbour = before if new[0].starts_poem else before - 1
        poem = self.stored[max(0, min(neighbour, len(self.stored) - 1))].poem
        for stanza in _stanzas(new):
            if any(map(self._is_new_here, stanza)):
                yield from (replace(line, poem=poem) for line in stanza)

    def _replaced(self, old: Sequence[_Line], new: Sequence[_Line]) -> Sequence[_Line]:
        """Return the file's lines if it has changed here, and otherwise the curator's."""
        if any(map(self._is_new_here, new)) or any(map(self._is_from_earlier_file, old)):
            last = len(old) - 1
            return [replace(line, poem=old[min(place, last)].poem) for place, line in enumerate(new)]
        return old

    def _is_new_here(self, line: _Line) -> bool:
        """Tell whether the file has written this line anew, or moved it to this place."""
        return not self._is_from_earlier_file(line) or line.text in self.stored_texts

    def _is_from_earlier_file(self, line: _Line) -> bool:
        return self.was_printed((line.text, True)) or self.was_printed((line.text, False))
