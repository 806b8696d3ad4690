"""Pages that change the details and fields of one poem, or of many."""

from django.http import HttpResponse
from django.shortcuts import render

from annotator.metadata import details, filters, plans
from annotator.metadata.forms import ManyPoemsForm, PoemForm
from annotator.metadata.views.changes import propose
from annotator.web import chosen_poems
from annotator.web.access import Request, corpus_view, poem_view
from annotator.web.parameters import form_data
from corpora.models import Corpus, Poem
from corpora.statistics import author_name


@poem_view
def one(request: Request, poem: Poem) -> HttpResponse:
    form = PoemForm(form_data(request), filters.fields_of(poem.corpus), details.of(poem))
    if form.is_valid():
        draft = plans.change_poem(poem, form.values())
        return propose(request, draft, back=poem.get_absolute_url(), at_once=not form.is_stale())
    if author_name(poem.author):
        form.explain_author_fields()
    return render(request, "metadata/poem.html", {"corpus": poem.corpus, "poem": poem, "form": form})


@corpus_view
def many(request: Request, corpus: Corpus) -> HttpResponse:
    chosen = chosen_poems.read(request, corpus)
    form = ManyPoemsForm(form_data(request), filters.fields_of(corpus))
    if form.is_valid():
        return propose(request, plans.change_poems(corpus, chosen.ids, form.values()), back=chosen.back)
    examples = corpus.poems.filter(pk__in=chosen.ids[:3]).order_by("pk")
    return render(
        request, "metadata/poems.html", {"corpus": corpus, "form": form, "chosen": chosen, "examples": examples}
    )
