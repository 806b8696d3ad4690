"""The list of a corpus's forms, and the page on which a curator writes one."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotator import verse_forms
from annotator.counts import freshness, poem_forms
from annotator.counts.categories import FORMS
from annotator.metadata.form_filter import NO_FORM
from annotator.models.own_forms import OwnForm
from annotator.poem_forms import own_forms, preview
from annotator.poem_forms.forms import OwnFormForm
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data, posted_number
from corpora.models import Corpus
from corpora.verse import InputError


class Row(NamedTuple):
    key: str
    name: str
    patterns: list[str]
    counts: Counter[str]
    own: OwnForm | None = None


@corpus_view
def form_list(request: Request, corpus: Corpus) -> HttpResponse:
    is_complete, counts = poem_forms.is_complete(corpus), _counts(corpus)
    own = {form.key: form for form in corpus.own_forms.all()}
    patterns = {form.key: form.text.splitlines() for form in verse_forms.catalogue(corpus)}
    rows = [Row(key, name, patterns[key], counts[key], own.get(key)) for key, name in verse_forms.names(corpus).items()]
    context = {
        "corpus": corpus,
        "is_complete": is_complete,
        "rows": [*rows, Row(NO_FORM, _("No form"), [], counts[""])],
        "removed": [form for form in own.values() if form.removed],
    }
    return render(request, "poem_forms/list.html", context)


def _counts(corpus: Corpus) -> dict[str, Counter[str]]:
    """Count each form's poems: all, the regular ones, and those that are named by gold."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    grouped = poem_forms.named(corpus).values_list("form", "irregular", "is_suggested").annotate(poems=Count("*"))
    for key, irregular, suggested, poems in grouped.order_by():
        counts[key].update(all=poems, regular=0 if irregular else poems, gold=0 if suggested else poems)
    return counts


@corpus_view
def naming(request: Request, corpus: Corpus) -> HttpResponse:
    """Tell a waiting page how far the naming has come. A POST starts it again after a failure."""
    if request.method == "POST":
        freshness.request(corpus, FORMS, again=True)
    if request.method == "POST" or not request.htmx:
        return redirect("poem_forms", corpus.pk)
    if poem_forms.is_complete(corpus):
        return HttpResponseClientRefresh()
    return render(request, "poem_forms/_naming.html", {"corpus": corpus, "job": freshness.request(corpus, FORMS)})


@corpus_view
def edit(request: Request, corpus: Corpus, form_id: int | None = None) -> HttpResponse:
    """Show what a pattern would do. It is saved only once that has been shown."""
    own = None if form_id is None else get_object_or_404(corpus.own_forms, pk=form_id)
    if own and own.removed:
        messages.warning(request, _("“%s” has been removed.") % own)
        return redirect("poem_forms", corpus.pk)
    form = OwnFormForm(corpus, form_data(request), own)
    context: dict[str, Any] = {"corpus": corpus, "own": own, "form": form}
    context["version"] = posted_number(request, "version") if form.is_bound else own and own.version
    if not form.is_valid():
        return render(request, "poem_forms/edit.html", context)
    name, pattern = form.cleaned_data["name"], form.cleaned_data["pattern"]
    if "save" in request.POST and request.POST.get("shown", "").splitlines() != pattern.splitlines():
        form.add_error(None, _("Not saved yet: you have changed the pattern. Look at its result, then save."))
    elif "save" in request.POST:
        try:
            if own:
                own_forms.change(own, name, pattern, version=context["version"])
            else:
                own_forms.add(corpus, name, pattern)
        except InputError as error:
            form.add_error(None, str(error))
            context["version"] = own and own.version
        else:
            messages.success(request, _("The form “%s” is saved.") % name)
            return redirect("poem_forms", corpus.pk)
    return render(request, "poem_forms/edit.html", context | {"preview": preview.of(corpus, form.verse_form)})


@require_POST
@corpus_view
def change(request: Request, corpus: Corpus, form_id: int) -> HttpResponse:
    own = get_object_or_404(corpus.own_forms, pk=form_id)
    actions = {
        "remove": (own_forms.remove, _("The form “%s” is removed. You can restore it below.")),
        "restore": (own_forms.restore, _("The form “%s” is restored.")),
        "undo": (own_forms.undo_change, _("The form “%s” is as it was before its last change.")),
    }
    if request.POST.get("action") not in actions:
        raise Http404
    act, said = actions[request.POST["action"]]
    act(own, version=posted_number(request, "version"))
    messages.success(request, said % own)
    return redirect("poem_forms", corpus.pk)
