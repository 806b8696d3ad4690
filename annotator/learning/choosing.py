"""Lists the site's models, and puts one of them to use."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from annotator.learning import planning
from annotator.models import User
from annotator.models.releases import FineTuning
from corpora import jobs
from corpora.models import Corpus, Job
from corpora.verse import InputError
from scoring import versions
from scoring.models import ModelVersion, Suggestion
from scoring.srn.modelfile import ModelInfo

RESCORE_JOB = "rescore"


@dataclass(frozen=True)
class ModelChoice:
    """A model, or with None the shipped one. If its file cannot be used, `fault` says why and `info` is None."""

    model: ModelVersion | None
    info: ModelInfo | None
    fault: str
    active: bool
    older: bool
    fine_tuning: FineTuning | None
    # The model that it started from, and why the two were not compared.
    base: ModelVersion | None
    obstacle: str | None

    @property
    def did_worse(self) -> bool:
        """Return whether its comparison found it worse on stanzas or on whole poems."""
        total: dict[str, Any] = next(iter(self.fine_tuning.report["comparison"]), {}) if self.fine_tuning else {}
        return "worse" in (total.get("verdict"), total.get("whole", {}).get("verdict"))


def choices() -> list[ModelChoice]:
    """Return the site's models, the newest first and the shipped one last."""
    models = list(ModelVersion.objects.order_by("-pk"))
    made = {each.model_id: each for each in FineTuning.objects.select_related("release").order_by("pk")}
    by_version = {model.version: model for model in models}
    current = next((model for model in models if model.active), None)
    found: list[ModelChoice] = []
    for model in [*models, None]:
        try:
            info, fault = versions.info_of(model), ""
        except InputError as error:
            info, fault = None, str(error)
        older = any(choice.active for choice in found)
        tuning = made.get(model.pk) if model else None
        base = by_version.get(tuning.base_version) if tuning else None
        obstacle = planning.past_obstacle(tuning, base) if tuning else None
        found.append(ModelChoice(model, info, fault, model is current, older, tuning, base, obstacle))
    return found


def new_in_shipped_model() -> list[str]:
    """Return the languages that the shipped model knows and the one in use does not, as after an upgrade."""
    try:
        return sorted(set(versions.info_of(None).languages) - set(versions.active_info().languages))
    except InputError:
        return []


def has_old_suggestions(corpus: Corpus) -> bool:
    """Tell whether the suggestions are an earlier model's, as after an upgrade, and nothing is renewing them."""
    first = Suggestion.objects.filter(unit__poem=corpus.poems.order_by("pk").first(), unit__retired=False).first()
    if not first or first.model_version == versions.active_info().version:
        return False
    return not corpus.jobs.filter(state__in=Job.OPEN).exists()


@transaction.atomic
def use(model: ModelVersion | None, *, by: User | None = None) -> None:
    """Promote a model or roll back to it, and have every corpus scored by it."""
    versions.activate(model)
    for corpus in Corpus.objects.order_by("pk"):
        jobs.enqueue(RESCORE_JOB, corpus=corpus, by=by)
