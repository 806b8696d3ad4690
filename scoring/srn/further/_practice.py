"""Make the poems on which a further language's decoder is fitted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from scoring.srn.training._examples import Piece
from scoring.srn.training._fitting import run_on, with_rare_forms

# Each round draws other poems. Fewer rounds left more false rhymes in long poems.
_RUSSIAN_ROUNDS = 8
_MOST_STANZAS = 6


def practice(language: str, pieces: Sequence[Piece], random: Random) -> list[Piece]:
    """Return the pieces with rare forms added. The Russian ones are single stanzas, so add whole poems too."""
    if language != "ru":
        return list(with_rare_forms(pieces, random))
    poems: list[Piece] = []
    for _ in range(_RUSSIAN_ROUNDS):
        poems += with_rare_forms(pieces, random)
        poems += poems_in_one_metre(pieces, random)
    return poems


def poems_in_one_metre(pieces: Sequence[Piece], random: Random) -> Iterator[Piece]:
    """Put single stanzas with the same scheme and cadences together, half of the time without breaks.

    All get the first one's line lengths. In a real poem, those do not tell a rhyme from a line of another stanza.
    """
    alike = defaultdict(list)
    for (stanza,) in (piece for piece in pieces if len(piece) == 1):
        cadences = tuple(count % 2 for count in stanza.syllables)
        alike[stanza.scheme.groups, cadences].append(stanza)
    for stanzas in alike.values():
        for _ in range(len(stanzas) // 2):
            chosen = random.sample(stanzas, random.randint(2, min(_MOST_STANZAS, len(stanzas))))
            poem = [stanza._replace(syllables=chosen[0].syllables) for stanza in chosen]
            yield poem if random.random() < 0.5 else [run_on(poem)]
