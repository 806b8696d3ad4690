"""Teach the model in use a corpus's language from its poems alone, and tell how each such language stands."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.db.models import Count, QuerySet, Sum
from django.utils.translation import gettext as _

from annotator.learning import measuring, training
from annotator.models import User
from annotator.models.releases import FineTuning
from corpora import jobs, texts, verse
from corpora.models import Corpus, Job, Poem
from corpora.verse import InputError
from scoring import versions
from scoring.models import ModelVersion
from scoring.srn.outcomes import FEWEST_LINES, Outcome, Result

JOB = "learn_language"
# Learning uses no more than about two thirds of these.
_MOST_LINES = 60_000
# A smaller share of too few lines is mostly a few poems whose language was guessed wrongly.
_STRAY_SHARE = 0.1


@dataclass(frozen=True)
class NewLanguage:
    """A corpus's language that the model in use has not learnt from labels.

    `waiting` is a model that has learnt it, and differs from the one in use in nothing else.
    """

    code: str
    poems: int
    lines: int
    is_learnt: bool
    is_in_shipped_model: bool
    job: Job | None
    waiting: ModelVersion | None
    measurement: measuring.Measurement | None

    @property
    def has_enough(self) -> bool:
        return self.lines >= FEWEST_LINES


def _poems(corpus: Corpus) -> QuerySet[Poem]:
    return corpus.poems.filter(duplicate_of=None).exclude(language="")


def of_corpus(corpus: Corpus) -> list[NewLanguage]:
    """Return the corpus's new languages, the commonest first."""
    info = versions.active_info()
    others = _poems(corpus).exclude(language__in=set(info.languages) - set(info.unmeasured))
    rows = others.values_list("language").annotate(poems=Count("pk"), lines=Sum("line_count")).order_by("-lines")
    found = []
    for code, poems, lines in rows:
        if lines < FEWEST_LINES and poems < _STRAY_SHARE * corpus.poems.count():
            continue
        made = (
            FineTuning.objects.filter(base_version=info.version, report__outcome__language=code).order_by("pk").last()
        )
        found.append(
            NewLanguage(
                code,
                poems,
                lines,
                is_learnt=code in info.unmeasured,
                is_in_shipped_model=code in versions.info_of(None).languages,
                job=_open_job(corpus, code),
                waiting=made.model if made else None,
                measurement=measuring.result(corpus, code, info.version),
            )
        )
    return found


def _open_job(corpus: Corpus, language: str) -> Job | None:
    return corpus.jobs.filter(kind=JOB, state__in=Job.OPEN, arguments__language=language).first()


def start(corpus: Corpus, language: str, *, by: User | None = None) -> Job:
    """Have the language learnt. A second click starts no second job."""
    found = next((each for each in of_corpus(corpus) if each.code == language), None)
    if not found:
        raise InputError(_("The corpus has no poems in this language, or the model knows it already."))
    if not found.has_enough:
        raise InputError(str(Outcome(language, Result.TOO_FEW, found.lines)))
    return found.job or jobs.enqueue(JOB, corpus=corpus, by=by, language=language)


def learn(run: jobs.Run, corpus: Corpus, language: str) -> FineTuning:
    """Make a new model from the one in use. Raise InputError if that would be no better."""
    return training.make_model(run, partial(_learn, run, corpus, language), f"{corpus.name} ({language})")


def _learn(run: jobs.Run, corpus: Corpus, language: str, out: Path) -> dict[str, Any]:
    from scoring.srn import unlabelled  # torch must not load in the web process

    base = versions.active()
    version = versions.info_of(base).version
    (outcome,) = unlabelled.learn(versions.path_of(base), _sample(corpus, language), out, progress=run.progress)
    if outcome.result is not Result.LEARNT:
        raise InputError(str(outcome))
    return {"base": version, "corpus": corpus.name, "outcome": asdict(outcome), "comparison": []}


def _sample(corpus: Corpus, language: str) -> Iterator[verse.Poem]:
    """Yield a fair sample of the poems: fingerprints are hashes, so their order mixes authors and files."""
    ids, lines = [], 0
    for pk, count in _poems(corpus).filter(language=language).order_by("fingerprint").values_list("pk", "line_count"):
        if lines < _MOST_LINES:
            ids.append(pk)
            lines += count
    for batch in texts.batches(Poem.objects.filter(pk__in=ids), size=200):
        yield from (text.plain() for text in batch)
