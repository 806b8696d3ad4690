"""Pages that list, add, change and delete a corpus's fields."""

from heapq import nlargest
from typing import NamedTuple

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from annotator.metadata import filters, kinds, plans
from annotator.metadata.forms import FieldForm, ReplaceForm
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
    has_look_alikes: bool


def _without_value(corpus: Corpus, field: Field) -> int:
    return corpus.poems.filter(filters.matching([filters.Condition(field.pk, missing=True)])).count()


def _summary(corpus: Corpus, field: Field) -> _Summary:
    if field.kind == Field.Kind.TEXT:
        # Free text can differ in every poem, and none of it can misfit.
        rows = filters.visible_values(field).values_list("text").annotate(poems=Count("*")).order_by("-poems")
        commonest = [text for text, _poems in rows[:5]]
        return _Summary(field, _without_value(corpus, field), commonest[:4], len(commonest), 0, False)
    counts = filters.value_counts(field)
    commonest = nlargest(4, counts, key=counts.__getitem__)
    misfits, look_alikes = kinds.misfits(counts, field.kind), kinds.look_alikes(counts, field.kind)
    return _Summary(field, _without_value(corpus, field), commonest, len(counts), len(misfits), bool(look_alikes))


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
    is_replacing = "replace" in request.POST
    replacing = ReplaceForm(request.POST if is_replacing else None, found)
    if replacing.is_valid():
        draft = plans.replace_values(found, replacing.ticked, replacing.cleaned_data["new"])
        return propose(request, draft, back=request.path)
    form = FieldForm(None if is_replacing else form_data(request), corpus, found)
    if form.is_valid():
        return propose(request, plans.change_field(found, **form.cleaned_data), back=back)
    counts = filters.value_counts(found)
    misfits = kinds.misfits(counts, found.kind)
    look_alikes = {text: counts[text] for group in kinds.look_alikes(counts, found.kind) for text in group}
    context = {
        "corpus": corpus,
        "field": found,
        "form": form,
        "replacing": replacing,
        "misfits": misfits,
        "look_alikes": look_alikes,
        "without_value": _without_value(corpus, found),
        "page": paginate(request, list((misfits | look_alikes | counts).items()), 50),
    }
    return render(request, "metadata/field.html", context)
