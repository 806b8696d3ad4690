"""Puts a stanza's corrected scheme into the scheme of its whole poem."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from corpora.verse import Scheme, fold


def with_stanza(whole: Scheme, span: range, stanza: Scheme, end_words: Sequence[str]) -> Scheme:
    """Return `whole` with `stanza` as the scheme of the lines in `span`. `end_words` are those of the whole poem.

    Pairs of other lines never change. A link to another stanza stays unless the new scheme rules it out.
    """
    if not whole.assonance_groups:
        stanza = stanza.without_assonance()
    wide_of_old = dict(zip(whole.groups, whole.wide_groups, strict=True))
    wide_of_new = dict(zip(stanza.groups, stanza.wide_groups, strict=True))
    # For each group of the stanza, the group of the poem that it continues.
    rhymes: dict[int, int] = {}
    wide: dict[int, int] = {}
    for new, old in _links_by_strength(whole.groups, span, stanza.groups, end_words):
        if _is_free(rhymes, new, old) and _is_free(wide, wide_of_new[new], wide_of_old[old]):
            rhymes[new] = old
            wide[wide_of_new[new]] = wide_of_old[old]
    if whole.assonance_groups:
        for new, old in _links_by_strength(whole.wide_groups, span, stanza.wide_groups, end_words):
            if _is_free(wide, new, old):
                wide[new] = old
    return Scheme(
        _replaced(whole.groups, span, stanza.groups, rhymes),
        _replaced(whole.wide_groups, span, stanza.wide_groups, wide),
    )


def _links_by_strength(
    whole: Sequence[int], span: range, stanza: Sequence[int], end_words: Sequence[str]
) -> list[tuple[int, int]]:
    """Return each (group of the stanza, group of the poem) that share lines and lead to another stanza.

    Those that share most lines come first. In a tie, it is those whose words end most like the words outside.
    """
    outside, shared = defaultdict(list), defaultdict(list)
    for line, old in enumerate(whole):
        word = fold(end_words[line])
        if line in span:
            shared[stanza[line - span.start], old].append(word)
        else:
            outside[old].append(word)

    def strength(link: tuple[int, int]) -> tuple[int, int]:
        alike = max(_common_ending(ours, theirs) for ours in shared[link] for theirs in outside[link[1]])
        return len(shared[link]), alike

    return sorted((link for link in shared if link[1] in outside), key=strength, reverse=True)


def _common_ending(one: str, other: str) -> int:
    """Return how many letters two words share at their end."""
    letters = zip(reversed(one), reversed(other), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], letters)))


def _is_free(continued: dict[int, int], new: int, old: int) -> bool:
    """Return whether `new` may continue `old`: neither is tied to another group yet."""
    return continued[new] == old if new in continued else old not in continued.values()


def _replaced(whole: Sequence[int], span: range, stanza: Sequence[int], continued: dict[int, int]) -> list[int]:
    inside = [continued.get(group, len(whole) + group) for group in stanza]
    return [*whole[: span.start], *inside, *whole[span.stop :]]
