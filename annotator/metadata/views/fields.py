"""Pages that list, add, change and delete a corpus's fields."""

from heapq import nlargest
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotator.metadata import filters, kinds, plans
from annotator.metadata.forms import FieldForm
from annotator.metadata.views.changes import propose
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data, paginate
from corpora.models import Corpus, Field


class _Summary(NamedTuple):
    field: Field
    without_value: int
    commonest: list[str]
    values: int
    misfits: int


def _without_value(corpus: Corpus, field: Field) -> int:
    return corpus.poems.filter(filters.matching([filters.Condition(field.pk, missing=True)])).count()


def _summary(corpus: Corpus, field: Field) -> _Summary:
    counts = filters.value_counts(field)
    commonest = nlargest(4, counts, key=counts.__getitem__)
    return _Summary(
        field, _without_value(corpus, field), commonest, len(counts), len(kinds.misfits(counts, field.kind))
    )


@corpus_view
def field_list(request: Request, corpus: Corpus) -> HttpResponse:
    form = FieldForm(form_data(request), corpus)
    if form.is_valid():
        return propose(request, plans.add_field(corpus, **form.cleaned_data), back=request.path, at_once=True)
    summaries = [_summary(corpus, field) for field in filters.fields_of(corpus)]
    return render(request, "metadata/fields.html", {"corpus": corpus, "form": form, "summaries": summaries})


@corpus_view
def field(request: Request, corpus: Corpus, field_id: int) -> HttpResponse:
    found = get_object_or_404(corpus.fields.exclude(kind=""), pk=field_id)
    back = reverse("fields", args=[corpus.pk])
    if "delete" in request.POST:
        return propose(request, plans.delete_field(found), back=back)
    form = FieldForm(form_data(request), corpus, found)
    if form.is_valid():
        return propose(request, plans.change_field(found, **form.cleaned_data), back=back)
    counts = filters.value_counts(found)
    misfits = kinds.misfits(counts, found.kind)
    context = {
        "corpus": corpus,
        "field": found,
        "form": form,
        "misfits": misfits,
        "without_value": _without_value(corpus, found),
        "page": paginate(request, list((misfits | counts).items()), 50),
    }
    return render(request, "metadata/field.html", context)
