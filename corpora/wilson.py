"""Wilson's interval for a proportion."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def interval(rate: float, trials: float, z: float = Z_95) -> tuple[float, float]:
    """Return the lower and upper bound for a rate that was seen in so many independent trials."""
    spread = z**2 / trials
    centre = (rate + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return centre - margin if rate > 0 else 0.0, centre + margin if rate < 1 else 1.0
