"""The Models page, and the buttons on a corpus's overview that teach the model a language and measure it."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.learning import choosing, measuring, new_languages, training
from annotator.learning.forms import FineTuneForm, NameForm
from annotator.models.releases import Release
from annotator.web import streams
from annotator.web.access import Request, corpus_view, curator_only
from annotator.web.downloads import attachment
from annotator.web.parameters import whole_number
from corpora import jobs
from corpora.models import Corpus, Job
from scoring import versions
from scoring.models import ModelVersion


def _releases() -> list[tuple[int, str]]:
    found = Release.objects.filter(corpus__deleted_at=None).order_by("-pk").values_list("pk", "corpus__name", "number")
    label = _("%(corpus)s, release %(number)s")
    return [(pk, label % {"corpus": corpus, "number": number}) for pk, corpus, number in found]


def _jobs() -> QuerySet[Job]:
    kinds = training.JOB, new_languages.JOB
    return Job.objects.filter(kind__in=kinds, corpus__deleted_at=None).select_related("corpus").order_by("pk")


def _progress() -> dict[str, object]:
    running, last = list(_jobs().filter(state__in=Job.OPEN)), _jobs().last()
    return {
        "running": running,
        "failed": last if last and jobs.failure_is_current(last) else None,
        "no_worker": bool(running) and jobs.TRAINING_QUEUE in jobs.idle_queues(),
    }


def _page(request: Request, form: FineTuneForm, *, renaming: NameForm | None = None) -> HttpResponse:
    """Show the models, each with a form for its name. `renaming` is such a form that came back with an error."""
    choices = []
    for choice in choosing.choices():
        name_form = NameForm(model=choice.model) if choice.model else None
        choices.append((choice, renaming if renaming and renaming.model == choice.model else name_form))
    context = {"form": form, "choices": choices, "new_in_shipped": choosing.new_in_shipped_model()}
    return render(request, "learning/models.html", context | _progress())


@curator_only
def models(request: Request) -> HttpResponse:
    return _page(request, FineTuneForm(releases=_releases()))


@curator_only
def fine_tuning_progress(request: Request) -> HttpResponse:
    """Show the running jobs to the page, which polls this, and have it reload when one has ended."""
    response = render(request, "learning/_fine_tuning.html", _progress())
    if request.GET.get("jobs") != str(_jobs().filter(state__in=Job.OPEN).count()):
        response["HX-Refresh"] = "true"
    return response


@curator_only
def fine_tune(request: Request) -> HttpResponse:
    if request.method != "POST":  # a switch of language comes back here from a form with errors
        return redirect("models")
    form = FineTuneForm(request.POST, releases=_releases())
    if not form.is_valid():
        return _page(request, form)
    training.start(form.chosen_release(), form.options(), name=form.cleaned_data["name"], by=request.user)
    return redirect("models")


@curator_only
def fine_tuning_forecast(request: Request) -> HttpResponse:
    """Say whether the form, as it is filled in now, would give a comparison."""
    return render(request, "learning/_forecast.html", {"form": FineTuneForm(request.GET, releases=_releases())})


@curator_only
def rename_model(request: Request, model_id: int) -> HttpResponse:
    if request.method != "POST":  # a switch of language comes back here from a form with errors
        return redirect("models")
    model = get_object_or_404(ModelVersion, pk=model_id)
    form = NameForm(request.POST, model=model)
    if not form.is_valid():
        return _page(request, FineTuneForm(releases=_releases()), renaming=form)
    model.name = form.cleaned_data["name"]
    model.save(update_fields=["name"])
    messages.success(request, _("The model is now called “%(name)s”.") % {"name": model.name})
    return redirect("models")


@require_POST
@curator_only
def cancel_fine_tuning(request: Request, job_id: int) -> HttpResponse:
    jobs.cancel(get_object_or_404(_jobs(), pk=job_id))
    return redirect("models")


def _model(model_id: int | None) -> ModelVersion | None:
    return None if model_id is None else get_object_or_404(ModelVersion, pk=model_id)


@require_POST
@curator_only
def use_model(request: Request, model_id: int | None = None) -> HttpResponse:
    choosing.use(_model(model_id), by=request.user)
    messages.success(request, _("The model is in use. Suggestions and open flags are being worked out again."))
    corpus = Corpus.objects.filter(pk=whole_number(request.POST.get("corpus", "")) or 0).first()
    return redirect(corpus or "models")


@require_POST
@corpus_view
def renew_suggestions(request: Request, corpus: Corpus) -> HttpResponse:
    jobs.enqueue(choosing.RESCORE_JOB, corpus=corpus, by=request.user)
    return redirect(corpus)


@require_POST
@corpus_view
def learn_language(request: Request, corpus: Corpus) -> HttpResponse:
    new_languages.start(corpus, request.POST.get("language", ""), by=request.user)
    return redirect(corpus)


@require_POST
@corpus_view
def measure_language(request: Request, corpus: Corpus) -> HttpResponse:
    return redirect("work", measuring.start(corpus, request.POST.get("language", ""), request.user).pk)


@curator_only
def download_model(request: Request, model_id: int | None = None) -> StreamingHttpResponse:
    model = _model(model_id)
    given = f"-{streams.safe_name(model.name, 'model')}" if model else ""
    name = f"abbacus{given}-{versions.info_of(model).version}.safetensors"
    data = versions.path_of(model).read_bytes()
    return attachment(name, [data], size=len(data))
