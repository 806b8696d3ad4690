"""The network for Russian: it hears an ending with each of its likeliest stresses.

One vector cannot stand for both за́мок and замо́к. With one for each, a rhyme partner settles which is meant.
Each pair of lines is judged alone: weighing a line's stress by its other partners is no more accurate.
"""

import torch
from torch import Tensor
from torch.nn import functional

from scoring.srn._endings import ACCENTED, ON_BEAT, WIDTH
from scoring.srn._network import FACET_SIZE, FACETS, Network
from scoring.srn._stress import OTHER, WAYS, WRITTEN

STRESSES = 2
# The guesses are raised to this power, or a faint one would make a rhyme of words that only look alike (вода, свобода).
_SHARPNESS = 1.75
# Any vowel on a beat gets these odds too: the guess can be wrong, and poets shift a stress.
_ANY_BEAT = 0.005
# The odds of a stress between the beats, against one on a beat.
_OFF_BEAT = 0.005
_NEVER = 1e-12


class StressNetwork(Network):
    """Its states and vectors are [ending, stress, ...], and end with the logarithm of that stress's chance.

    `dotted` is the number of the letter ё.
    """

    vector_shape = (STRESSES, FACETS * FACET_SIZE + 1)
    likeness_size = STRESSES**2 * (FACETS + 1)

    def __init__(self, letters: int, languages: int, hidden: int, dotted: int) -> None:
        super().__init__(letters, languages, hidden)
        self._dotted = dotted
        self.add_stress()

    def read(self, letters: Tensor, language: int = 0, *, stressed: bool = False) -> Tensor:
        """With `stressed`, each ending's one capital is its stress, and it is heard in no other way."""
        assert self.stress
        accented, on_beat, letters = letters >= ACCENTED, letters >= ON_BEAT, letters % ON_BEAT
        if stressed:
            marked, chances = on_beat[:, None], torch.ones(len(letters), 1, device=letters.device)
            letters = letters[:, None]
        else:
            chances, choice = self._odds(letters, on_beat, accented).flatten(1).topk(STRESSES)
            place, way = choice // len(WAYS), choice % len(WAYS)
            # An ending with too few vowels for another stress gets no mark, and next to no chance.
            marked = functional.one_hot(place, WIDTH).bool() & (chances > 0)[..., None]
            letters = torch.where(marked & (way == OTHER)[..., None], self._dotted, letters[:, None])
        inputs = self.letters(letters) + marked[..., None] * self.stress.marks[WRITTEN]
        states = self.run(inputs.flatten(0, 1), language).view(*chances.shape, -1)
        return torch.cat([states, chances.clamp(min=_NEVER).log().log_softmax(1)[..., None]], 2)

    def _odds(self, letters: Tensor, on_beat: Tensor, accented: Tensor) -> Tensor:
        """Return the odds that each [ending, letter, way] is stressed, by the spelling and the metre."""
        assert self.stress
        possible, places = self.stress.candidates(letters)
        odds = self.stress.chances(possible, places) ** _SHARPNESS
        # An edition's accent replaces the guess.
        odds[accented.any(1)] = 0
        odds[..., WRITTEN] += accented
        return torch.where(on_beat[..., None], odds + _ANY_BEAT * possible, odds * _OFF_BEAT)

    def embed(self, states: Tensor) -> Tensor:
        vectors = super().embed(states[..., :-1].flatten(0, 1)).view(*states.shape[:2], -1)
        return torch.cat([vectors, states[..., -1:]], 2)

    def likeness(self, first: Tensor, second: Tensor) -> Tensor:
        """For each stress of the one with each of the other: the cosines, and the log-chance of both stresses."""
        one, other = (torch.unflatten(side[..., :-1], -1, (FACETS, FACET_SIZE)) for side in (first, second))
        cosines = torch.einsum("...afs,...bfs->...abf", one, other)
        chances = first[..., :, None, -1:] + second[..., None, :, -1:]
        return torch.cat([cosines, chances], -1).flatten(-3)

    def likeness_of_all(self, vectors: Tensor) -> Tensor:
        return self.likeness(vectors[:, None], vectors[None])

    def compare(self, cosines: Tensor, language: int) -> Tensor:
        """Average the odds over all ways to stress the two endings, so that a fitting way outweighs the others."""
        ways = torch.unflatten(cosines, -1, (-1, FACETS + 1))
        return (super().compare(ways[..., :-1], language) + ways[..., -1:]).logsumexp(-2)
