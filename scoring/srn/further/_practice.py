"""Make the poems on which a further language's decoder is fitted."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from corpora.verse import Scheme
from scoring.srn.further._dictionaries import Dictionary
from scoring.srn.training._batches import Passage
from scoring.srn.training._examples import Piece
from scoring.srn.training._fitting import run_on, with_rare_forms

# Each round draws other poems. Fewer rounds left more false rhymes in long poems.
_RUSSIAN_ROUNDS = 8
_MOST_STANZAS = 6
# In the training stanzas, people nearly always link an exact rhyme up to this many lines apart.
_NEAR = 4


def practice(language: str, pieces: Sequence[Piece], words: Dictionary, random: Random) -> list[Piece]:
    """Return the pieces with rare forms added. The Russian ones are single stanzas, so add whole poems too."""
    if language != "ru":
        return list(with_rare_forms(pieces, random))
    poems: list[Piece] = []
    for _ in range(_RUSSIAN_ROUNDS):
        poems += with_rare_forms(pieces, random)
        poems += (
            [with_returns(stanza, words) for stanza in poem] if len(poem) == 1 else poem
            for poem in poems_in_one_metre(pieces, random)
        )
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


def with_returns(joined: Passage, words: Dictionary) -> Passage:
    """Link the groups of joined stanzas that happen to rhyme exactly, or the decoder would learn to ignore that."""
    readings = [words.readings.get(ending.lower(), []) for ending in joined.endings]
    rhymes = [sounds[0].rhyme if len(sounds) == 1 else None for sounds in readings]
    groups = list(joined.scheme.groups)
    for line, rhyme in enumerate(rhymes):
        for above in range(max(0, line - _NEAR), line):
            if rhyme and rhyme == rhymes[above]:
                groups = [groups[above] if group == groups[line] else group for group in groups]
    return joined._replace(scheme=Scheme(groups))
