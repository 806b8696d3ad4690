"""Store and load the model's scores for the pairs of one poem's lines. A job writes them, and pages read them."""

import hashlib
import json

import numpy as np
from django.utils import timezone
from numpy.typing import NDArray

from annotator.counts import rhymes
from annotator.models.counts import PairScores
from corpora import texts
from corpora.verse import Poem
from scoring import versions

JOB = "heat_map"
# The most lines that one heat map shows.
WINDOW = 32
KEPT_POEMS = 500

# By line, then by the distance to a line above it, less one. NaN where there is no score.
Scores = NDArray[np.float32]


def _question(poem: Poem, model_version: str) -> str:
    """Return a hash of all that the scores depend on, so that they cannot be out of date."""
    question = json.dumps([WINDOW, model_version, poem.language, list(rhymes.endings(poem))])
    return hashlib.sha256(question.encode()).hexdigest()


def load(text: texts.Text, model_version: str) -> tuple[Scores, bool] | None:
    """Return the scores, and whether they are a guess at a language that the model does not know."""
    found = PairScores.objects.filter(poem=text.poem, question=_question(text.plain(), model_version)).first()
    return (np.frombuffer(found.scores, np.float32).reshape(-1, WINDOW - 1), found.is_guess) if found else None


def compute(text: texts.Text) -> None:
    """Score the poem's pairs and store them. For workers only, since it runs the model."""
    poem, tagger = text.plain(), versions.active_tagger()
    endings = list(rhymes.endings(poem))
    scores = np.full((len(endings), WINDOW - 1), np.nan, np.float32)
    heard = [line for line, ending in enumerate(endings) if ending]
    for start in range(0, len(heard), 1000):
        pairs = [(i, j) for j in heard[start : start + 1000] for i in range(max(0, j - WINDOW + 1), j) if endings[i]]
        found = tagger.score_pairs((endings[i], endings[j], poem.language) for i, j in pairs)
        for (i, j), score in zip(pairs, found, strict=True):
            scores[j, j - i - 1] = score.p_rhyme
    columns = {
        "question": _question(poem, tagger.info.version),
        "is_guess": bool(tagger.warning(poem.language, poem.end_words)),
        "scored_at": timezone.now(),
        "scores": scores.tobytes(),
    }
    PairScores.objects.update_or_create(poem=text.poem, defaults=columns)
    PairScores.objects.filter(pk__in=PairScores.objects.order_by("-scored_at").values("pk")[KEPT_POEMS:]).delete()
