"""From spelling to sounds, for `scoring.kinds`. Importing this loads torch; `python -m` on it trains the weights."""

from scoring.srn.pronouncing.pronouncer import Pronouncer

__all__ = ["Pronouncer"]
