"""What learning a language without labels needs and reports. This module does not import torch."""

from dataclasses import dataclass, field
from enum import StrEnum

__all__ = ["FEWEST_LINES", "Outcome", "Recipe", "Result", "Trial"]

FEWEST_LINES = 300


class Recipe(StrEnum):
    """Where a network's labels come from. Each recipe adds to the one before."""

    UNCHANGED = "unchanged"
    # The network's own guesses, with the scheme that a poem's stanzas share.
    FORM = "form"
    # Endings that keep meeting in neighbouring lines.
    SPELLING = "spelling"
    # The same for their sounds, by eSpeak NG.
    SOUND = "sound"


class Result(StrEnum):
    LEARNT = "learnt"
    NO_GAIN = "no_gain"
    TOO_FEW = "too_few"
    # From labels, which poems without them cannot improve on.
    KNOWN = "known"


@dataclass(frozen=True)
class Trial:
    """One network on the held-out poems.

    `recognised` is the chance that a line's true ending suits its neighbours better than one from another poem.
    `rhymed` is the share of lines that it finds a rhyme for, and `by_chance` that share for such strangers.
    """

    recipe: Recipe
    rounds: int
    recognised: float
    rhymed: float
    by_chance: float
    is_chosen: bool


@dataclass(frozen=True)
class Outcome:
    """`lines` counts those that can be learnt from: whole, and not in a repeated stanza."""

    language: str
    result: Result
    lines: int
    held_lines: int = 0
    trials: list[Trial] = field(default_factory=list)

    def __str__(self) -> str:
        if self.result is Result.KNOWN:
            return f"{self.language}: the model knows this language from labels, so it stays as it is."
        if self.result is Result.TOO_FEW:
            return (
                f"{self.language}: learning needs at least {FEWEST_LINES} lines, about {FEWEST_LINES // 4} quatrains, "
                f"and these poems have {self.lines}. A few thousand stanzas are best."
            )
        if self.result is Result.NO_GAIN:
            return (
                f"{self.language}: no recipe was clearly better on the held-out poems, so the model stays as it is. "
                "More poems may help, if they rhyme."
            )
        before, chosen = self.trials[0], next(trial for trial in self.trials if trial.is_chosen)
        return (
            f"{self.language}: learnt by the recipe “{chosen.recipe}”. Of {self.held_lines:,} held-out lines it finds "
            f"a rhyme for {chosen.rhymed:.0%}, and would by chance for {chosen.by_chance:.0%}; before, "
            f"{before.rhymed:.0%} and {before.by_chance:.0%}. Its accuracy is unmeasured."
        )
