"""The noise estimate: drawing a sample, reading it blind, and its figures."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.models import User
from annotator.models.review import NoiseSample, Reading
from annotator.review import noise
from annotator.review.forms import SampleForm, SchemeForm
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data
from corpora.models import Corpus
from corpora.verse import InputError, notation


@corpus_view
def estimate(request: Request, corpus: Corpus, sample_id: int | None = None) -> HttpResponse:
    samples = corpus.noise_samples.select_related("by").order_by("-pk")
    sample = samples.first() if sample_id is None else get_object_or_404(samples, pk=sample_id)
    form = SampleForm(form_data(request), initial={"seed": samples.count() + 1, "scope": noise.usual_scope(corpus)})
    if form.is_valid():
        try:
            return _redirect_to_unread(noise.draw(corpus, request.user, **form.cleaned_data))
        except InputError as error:
            form.add_error(None, str(error))
    read = {each.sample.pk: each.read for each in noise.read_samples(corpus)}
    context = {
        "corpus": corpus,
        "form": form,
        "sample": sample,
        "samples": [(each, read.get(each.pk, 0)) for each in samples],
        "largest_id": next(iter(read), None),
    }
    return render(request, "review/noise.html", context | (_results(sample) if sample else {}))


def _results(sample: NoiseSample) -> dict[str, object]:
    figures, adopted = noise.figures(sample), noise.is_adopted(sample)
    rows = figures["annotators"] if figures else []
    people = User.objects.in_bulk([row["id"] for row in rows])
    return {
        "figures": figures,
        "annotators": [(people[row["id"]], row) for row in rows],
        "adopted": adopted,
        "unread": None if adopted else noise.next_reading(sample),
        "corrections": [] if adopted else noise.corrections(sample),
    }


@corpus_view
def read(request: Request, corpus: Corpus, sample_id: int, number: int) -> HttpResponse:
    readings = Reading.objects.filter(sample__corpus=corpus, sample=sample_id).select_related("sample", "unit__poem")
    reading = get_object_or_404(readings, number=number)
    if not noise.is_current(reading):
        messages.info(request, _("These lines have changed since the sample was drawn, so they are left out of it."))
        return _redirect_to_unread(reading.sample)
    typed = request.POST.get("scheme", notation.write(reading.scheme) if reading.scheme else "")
    saving = request.method == "POST" and not request.htmx
    form = SchemeForm({"scheme": typed}, size=len(reading.line_ids), typing=not saving)
    if form.is_valid() and saving:
        schemes = {reading.unit_id: form.cleaned_data["scheme"]}
        noise.save_readings(reading.sample, schemes, request.user, revise=bool(request.POST.get("revise")))
        return _redirect_to_unread(reading.sample)
    context = {
        "corpus": corpus,
        "reading": reading,
        "total": readings.count(),
        "previous": readings.filter(number__lt=number, scheme__isnull=False).order_by("number").last(),
        "typed": typed,
        "scheme": form.cleaned_data.get("scheme") if typed else None,
        "error": form.error,
    }
    return render(request, "review/reading.html", context)


@require_POST
@corpus_view
def adopt(request: Request, corpus: Corpus, sample_id: int) -> HttpResponse:
    noise.adopt(get_object_or_404(corpus.noise_samples, pk=sample_id), request.user)
    messages.success(request, _("Your readings are now gold where they differed."))
    return redirect("noise_sample", corpus.pk, sample_id)


def _redirect_to_unread(sample: NoiseSample) -> HttpResponse:
    if reading := noise.next_reading(sample):
        return redirect("noise_reading", sample.corpus_id, sample.pk, reading.number)
    return redirect("noise_sample", sample.corpus_id, sample.pk)
