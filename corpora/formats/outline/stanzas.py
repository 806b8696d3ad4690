"""Build a stanza from pieces, with the scheme, problems and repairs that still hold for its lines."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from corpora.formats.outline.pieces import Piece
from corpora.formats.raw_poems import DOUBTFUL_VERSE
from corpora.verse import Problem, Repair, Scheme, SchemeError, Stanza, source_notation
from corpora.verse.fields import RESERVED
from corpora.verse.poem import UNUSABLE_SCHEME

_NOT_CARRIED = "The file's scheme does not say how these lines rhyme, since they were not one stanza there."


def build(pieces: Sequence[Piece], verse: Sequence[Piece], notation: str | None) -> Stanza:
    """Return the stanza that the pieces make. `verse` is all the verse of their poem."""
    first = _as_read(pieces[0])
    if len(pieces) == 1 and pieces[0].lines == first.lines and not pieces[0].is_checked and not pieces[0].made:
        return first
    stanza = Stanza([], extra={key: value for key, value in first.extra.items() if key not in RESERVED})
    for piece in pieces:
        _add(stanza, piece)
    _set_scheme(stanza, pieces, verse, notation)
    return stanza


def _as_read(piece: Piece) -> Stanza:
    passage = piece.passage
    return Stanza(passage.lines) if passage.stanza is None else piece.section.poem.stanzas[passage.stanza]


def _add(stanza: Stanza, piece: Piece) -> None:
    read, above = _as_read(piece), len(stanza.lines)
    stanza.lines += piece.lines
    stanza.end_words += read.end_words[piece.start : piece.end]
    stanza.repairs += [replace(repair, line=repair.line + above) for repair in _repairs(read, piece.start, piece.end)]
    for problem in read.problems:
        if problem.line is not None:
            if piece.start <= problem.line < piece.end:
                stanza.problems.append(replace(problem, line=problem.line - piece.start + above))
        elif problem.code not in (DOUBTFUL_VERSE, UNUSABLE_SCHEME) and problem not in stanza.problems:
            stanza.problems.append(problem)


def _repairs(stanza: Stanza, start: int, end: int) -> list[Repair]:
    """Return the repairs that lie within these lines, counted from the first of them."""
    found = []
    is_last = end == len(stanza.lines)
    # Each repair counts lines as they were in its turn, so the bounds are traced back from the last repair.
    for repair in reversed(stanza.repairs):
        growth, after = len(repair.before) - len(repair.after), repair.line + len(repair.after)
        if start <= repair.line and after <= end and (repair.line < end or is_last):
            found.append(replace(repair, line=repair.line - start))
            end += growth
        elif repair.line < end:
            start, end = start + growth * (repair.line < start), end + growth * (after <= end)
    return found[::-1]


def _set_scheme(stanza: Stanza, pieces: Sequence[Piece], verse: Sequence[Piece], notation: str | None) -> None:
    sources = [_as_read(piece) for piece in {piece.passage.id: piece for piece in pieces}.values()]
    if len(sources) == 1 and sources[0].scheme:
        stanza.scheme = sources[0].scheme.select(line for piece in pieces for line in range(piece.start, piece.end))
    else:
        stanza.scheme = scheme_in_poem(pieces)
    labelled = [source for source in sources if source.scheme or source.source_scheme]
    if stanza.lines == sources[0].lines:
        stanza.source_scheme = sources[0].source_scheme
    if stanza.scheme or not labelled:
        return
    letters = " ".join(source.source_scheme for source in labelled if source.source_scheme)
    stanza.source_scheme = letters or None
    passages = {piece.passage.id for piece in pieces}
    is_all_that_is_left = sum(piece.passage.id in passages for piece in verse) == len(pieces)
    if len(labelled) == 1 and not labelled[0].scheme and is_all_that_is_left:
        # The letters did not fit because of what was corrected, such as a title among the lines.
        with suppress(SchemeError):
            scheme = source_notation.parse(letters, notation or "tei")
            stanza.scheme = scheme if len(scheme) == len(stanza.lines) else None
    if not stanza.scheme:
        known = [problem for problem in sources[0].problems if problem.code == UNUSABLE_SCHEME]
        stanza.problems += known if stanza.lines == sources[0].lines else [Problem(UNUSABLE_SCHEME, _NOT_CARRIED)]


def scheme_in_poem(pieces: Sequence[Piece]) -> Scheme | None:
    """Return the pieces' part of a whole poem's scheme, if they all are verse of one poem that has one."""
    section = pieces[0].section
    if not section.poem.scheme:
        return None
    spans = list(section.poem.spans())
    lines: list[int] = []
    for piece in pieces:
        if piece.section is not section or piece.passage.stanza is None:
            return None
        lines += spans[piece.passage.stanza][piece.start : piece.end]
    return section.poem.scheme.select(lines)
