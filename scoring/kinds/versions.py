"""Name the state of everything that sounds and kinds depend on, so that stored results can be made again."""

import hashlib
from functools import cache

from scoring.srn.modelfile import SHIPPED_MODEL, SHIPPED_PRONOUNCER

# Raise it when a change of code gives any word other sounds, or any rhyme another cadence or kind. That code is in this
# folder, in srn/pronouncing, and in srn's _endings, _stress and further/_rules. Every corpus is then counted again.
RULES = 1


@cache
def version() -> str:
    """Return a short hash of the weights and of `RULES`. The rhyme model counts for its Russian stress."""
    digest = hashlib.sha256(str(RULES).encode())
    for path in (SHIPPED_PRONOUNCER, SHIPPED_MODEL):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
