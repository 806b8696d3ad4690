"""Store and load the model's scores for the pairs of one poem's lines. A job writes the file, and pages read it."""

import hashlib
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from annotator.explore import counting, files
from corpora.verse import Poem
from scoring import versions

# The most lines that one heat map shows.
WINDOW = 32

# By line, then by the distance to a line above it, less one. NaN where there is no score.
Scores = NDArray[np.float32]


def _path(poem: Poem, model_version: str) -> Path:
    """Return a path named after all that the scores depend on, so that they cannot be out of date."""
    question = json.dumps([WINDOW, model_version, poem.language, list(counting.endings(poem))])
    return files.heat_map_path(hashlib.sha256(question.encode()).hexdigest())


def load(poem: Poem, model_version: str) -> tuple[Scores, bool] | None:
    """Return the scores, and whether they are a guess at a language that the model does not know."""
    try:
        with _path(poem, model_version).open("rb") as file:
            return np.load(file), bool(np.load(file))
    except (OSError, ValueError, EOFError):
        return None


def compute(poem: Poem) -> None:
    """Score the poem's pairs and store them. For workers only, since it runs the model."""
    tagger, endings = versions.active_tagger(), list(counting.endings(poem))
    scores = np.full((len(endings), WINDOW - 1), np.nan, np.float32)
    heard = [line for line, ending in enumerate(endings) if ending]
    for start in range(0, len(heard), 1000):
        pairs = [(i, j) for j in heard[start : start + 1000] for i in range(max(0, j - WINDOW + 1), j) if endings[i]]
        found = tagger.score_pairs((endings[i], endings[j], poem.language) for i, j in pairs)
        for (i, j), score in zip(pairs, found, strict=True):
            scores[j, j - i - 1] = score.p_rhyme
    with files.replacing(_path(poem, tagger.info.version)) as draft, draft.open("wb") as file:
        np.save(file, scores)
        np.save(file, bool(tagger.warning(poem.language, poem.end_words)))
    files.trim_heat_maps()
