"""The list of a corpus's poems: searching it, and choosing poems to act on."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.library import poem_search
from annotator.library.forms import SearchForm
from annotator.metadata import breakdown
from annotator.web import chosen_poems
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import next_path, paginate, whole_number
from corpora.models import Corpus, Field
from corpora.verse import InputError

_POEMS_A_PAGE = 50
_FIELDS_SHOWN = 5
_VALUES_SHOWN = 30


@corpus_view
def poems(request: Request, corpus: Corpus) -> HttpResponse:
    form = SearchForm(corpus, request.GET)
    context: dict[str, Any] = {"corpus": corpus, "form": form, "field_form": form.field_form}
    context |= {"form_filter": form.form_filter, "is_naming": form.form_filter.is_waiting}
    if query := form.query():
        ids = poem_search.poem_ids(corpus, query)
        if field := form.counted_field:
            ids = list(ids)
            context |= _counts(request, breakdown.split(field, ids), query)
        page = paginate(request, ids, _POEMS_A_PAGE)
        hits = poem_search.hits(list(page), query, _shown_fields(form, query))
        context["only_of"] = query.campaign and corpus.campaigns.filter(pk=query.campaign).first()
        context |= {"page": page, "hits": hits, "filtered": query != poem_search.Query()}
    return render(request, "library/poems.html", context)


def _shown_fields(form: SearchForm, query: poem_search.Query) -> list[Field]:
    """Return the fields whose values the list shows: all that the search uses, and others while there is room."""
    own = form.field_form.own_fields
    filtered = {condition.field for condition in query.conditions}
    used = [field for field in own if field.pk in filtered or field == form.counted_field]
    return list(dict.fromkeys([*used, *own]))[: max(len(used), _FIELDS_SHOWN)]


def _counts(request: Request, divided: breakdown.Breakdown, query: poem_search.Query) -> dict[str, Any]:
    """Return the context for the table of counts: the values with most poems, each with the search that lists them."""
    common = sorted(divided.groups, key=lambda group: -len(group.poem_ids))
    rare = {group.label for group in common[_VALUES_SHOWN:]}
    search = request.GET.copy()
    for name in ("page", "by", *breakdown.parameters(query.conditions)):
        search.pop(name, None)
    others = {name: texts for name, texts in search.lists() if any(texts)}
    rows = [
        (label, len(ids), urlencode(others | breakdown.narrowed(query.conditions, condition), doseq=True))
        for label, condition, ids in divided.rows
        if condition.missing or label not in rare
    ]
    return {"counted": divided, "counts": rows, "rare_values": len(rare)}


@require_POST
@corpus_view
def choose(request: Request, corpus: Corpus) -> HttpResponse:
    """Pass the ticked poems, or all results of the search in the query string, to the page in `next`."""
    if "all" in request.POST:
        query = SearchForm(corpus, request.GET).query()
        if query:
            query.by_form.require_current(corpus)
        ids = list(poem_search.poem_ids(corpus, query)) if query else []
        if request.POST["all"] != str(len(ids)):
            raise InputError(_("The results have changed since the list was shown. Look at them, then choose again."))
    else:
        ids = [pk for text in request.POST.getlist("poem") if (pk := whole_number(text))]
    if not ids:
        raise InputError(_("No poems are chosen. Tick them in the list of poems."))
    the_list = reverse("poems", args=[corpus.pk])
    key = chosen_poems.remember(request, ids, back=f"{the_list}?{request.GET.urlencode()}".removesuffix("?"))
    return redirect(f"{next_path(request, the_list)}?chosen={key}")
