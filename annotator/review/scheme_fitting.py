"""Finds the scheme that fits a curator's verdicts and is closest to a given one."""

from collections.abc import Iterator, Mapping

from corpora.verse import Label, Scheme, SchemeError
from corpora.verse.comparing import Pair, distance, joined, links

Verdicts = Mapping[Pair, Label]

_REACH = 6
_BEAM = 6
_MOST_EDITS = 6
# In a unit of more lines, a deep search would keep the curator waiting.
_LONG = 200


def fits(scheme: Scheme, verdicts: Verdicts) -> bool:
    return not _unmet(scheme, verdicts)


def consistent_verdicts(verdicts: Verdicts, lines: int) -> dict[Pair, Label]:
    """Return the verdicts without those that later ones rule out."""
    if fits(minimal_scheme(verdicts, lines), verdicts):
        return dict(verdicts)
    kept: dict[Pair, Label] = {}
    for pair, label in reversed(list(verdicts.items())):
        trial = kept | {pair: label}
        if fits(minimal_scheme(trial, lines), trial):
            kept = trial
    return dict(reversed(kept.items()))


def closest_scheme(scheme: Scheme, verdicts: Verdicts, *, hint: Scheme | None = None) -> Scheme:
    """Search for the fewest edits. Of equally near schemes, take the one most like `hint`, then most like `scheme`.

    An edit swaps two neighbouring letters, gives a line another letter, or joins or parts groups.
    """
    if not fits(minimal_scheme(verdicts, len(scheme)), verdicts):
        raise SchemeError("These verdicts contradict each other.")

    def rank(found: Scheme) -> tuple[int, int, int, tuple[int, ...]]:
        unmet, own = len(_unmet(found, verdicts)), distance(found, scheme)
        return unmet, distance(found, hint) if hint else own, own, found.groups + found.wide_groups

    if fits(scheme, verdicts):
        return scheme
    beam = [scheme]
    for _ in range(_MOST_EDITS if len(scheme) <= _LONG else 1):
        edited = {new for old in beam for new in _edits(old, _unmet(old, verdicts)[-1], hint)}
        beam = sorted(edited, key=rank)[:_BEAM]
        if fits(beam[0], verdicts):
            return beam[0]
    return min([*beam, _rebuilt(scheme, verdicts), *([hint] if hint else [])], key=rank)


def _unmet(scheme: Scheme, verdicts: Verdicts) -> list[Pair]:
    return [pair for pair, label in verdicts.items() if scheme.label(*pair) != label]


def minimal_scheme(verdicts: Verdicts, lines: int) -> Scheme:
    """Return the scheme with only the links that the verdicts demand. If it does not fit them, none does."""
    groups = joined(range(lines), (pair for pair, label in verdicts.items() if label == Label.RHYME))
    return Scheme(groups, joined(groups, (pair for pair, label in verdicts.items() if label == Label.ASSONANCE)))


def _edits(scheme: Scheme, pair: Pair, hint: Scheme | None) -> Iterator[Scheme]:
    groups, wide, size = scheme.groups, scheme.wide_groups, len(scheme)
    yield Scheme(joined(groups, [pair]), joined(wide, [pair]))
    yield Scheme(groups, joined(wide, [pair]))
    for line, partner in (pair, pair[::-1]):
        for other in (line - 1, line + 1):
            if 0 <= other < size:
                yield scheme.select({line: other, other: line}.get(n, n) for n in range(size))
        near = [partner, *range(max(0, line - _REACH), min(size, line + _REACH + 1))]
        for place in {(groups[n], wide[n]) for n in near} | {(-1, -1), (-1, wide[partner])}:
            yield _moved(scheme, {line}, *place)
        rhyme = {n for n in range(size) if groups[n] == groups[line]}
        yield _moved(scheme, rhyme, -1, -1)
        if hint:
            part = {n for n in rhyme if hint.groups[n] == hint.groups[line]}
            yield _moved(scheme, part, -1, -1)
            yield _moved(scheme, part, -1, wide[line])


def _moved(scheme: Scheme, lines: set[int], group: int, wide: int) -> Scheme:
    return Scheme(
        [group if n in lines else old for n, old in enumerate(scheme.groups)],
        [wide if n in lines else old for n, old in enumerate(scheme.wide_groups)],
    )


def _rebuilt(scheme: Scheme, verdicts: Verdicts) -> Scheme:
    """Return a scheme that always fits: part the judged lines from their groups, and rejoin those that may be."""
    judged = {line for pair in verdicts for line in pair}
    minimal, size = minimal_scheme(verdicts, len(scheme)), len(scheme)
    groups = [size + minimal.groups[n] if n in judged else scheme.groups[n] for n in range(size)]
    wide = [size + minimal.wide_groups[n] if n in judged else scheme.wide_groups[n] for n in range(size)]
    result = Scheme(groups, wide)
    for link in [*links(scheme.groups), *links(scheme.wide_groups)]:
        if result.label(*link) is Label.NONE:
            rhymes = [link] if scheme.label(*link) is Label.RHYME else []
            trial = Scheme(joined(result.groups, rhymes), joined(result.wide_groups, [link]))
            result = trial if fits(trial, verdicts) else result
    return result
