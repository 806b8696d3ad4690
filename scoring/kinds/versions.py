"""Name the state of everything that sounds and kinds depend on, so that stored results can be made again."""

import hashlib
from functools import cache
from pathlib import Path

from scoring.srn.modelfile import SHIPPED_MODEL, SHIPPED_PRONOUNCER


@cache
def version() -> str:
    """Return a short hash of the weights and of the rules' source. The rhyme model counts for its Russian stress."""
    sources = [*Path(__file__).parent.glob("*.py"), *SHIPPED_PRONOUNCER.parent.glob("*.py")]
    borrowed = [SHIPPED_MODEL.parent / name for name in ("_endings.py", "_stress.py", "further/_rules.py")]
    digest = hashlib.sha256()
    for path in [SHIPPED_PRONOUNCER, SHIPPED_MODEL, *sorted(sources), *borrowed]:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
