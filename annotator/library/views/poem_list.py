"""The list of a corpus's poems: searching it, and choosing poems to act on."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.library import poem_search
from annotator.library.forms import SearchForm
from annotator.web import chosen_poems
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import next_path, paginate, whole_number
from corpora.models import Corpus
from corpora.verse import InputError

_POEMS_A_PAGE = 50


@corpus_view
def poems(request: Request, corpus: Corpus) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, Any] = {"corpus": corpus, "form": form}
    if form.is_valid():
        query = poem_search.Query(**form.cleaned_data)
        page = paginate(request, poem_search.poem_ids(corpus, query), _POEMS_A_PAGE)
        context |= {"page": page, "hits": poem_search.hits(list(page), query), "filtered": query != poem_search.Query()}
    return render(request, "library/poems.html", context)


@require_POST
@corpus_view
def choose(request: Request, corpus: Corpus) -> HttpResponse:
    """Pass the ticked poems, or all results of the search in the query string, to the page in `next`."""
    form = SearchForm(request.GET)
    if "all" in request.POST and form.is_valid():
        ids = list(poem_search.poem_ids(corpus, poem_search.Query(**form.cleaned_data)))
        if request.POST["all"] != str(len(ids)):
            raise InputError(_("The results have changed since the list was shown. Look at them, then choose again."))
    else:
        ids = [pk for text in request.POST.getlist("poem") if (pk := whole_number(text))]
    if not ids:
        raise InputError(_("No poems are chosen. Tick them in the list of poems."))
    the_list = reverse("poems", args=[corpus.pk])
    key = chosen_poems.remember(request, ids, back=f"{the_list}?{request.GET.urlencode()}".removesuffix("?"))
    return redirect(f"{next_path(request, the_list)}?chosen={key}")
