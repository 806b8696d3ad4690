"""Review: the check that flags units and makes automatic gold, the curator's desk, audits and the noise estimate."""

from annotator.review import noise
from annotator.review.checking import recheck
from annotator.review.queue import open_count

__all__ = ["noise", "open_count", "recheck"]
