"""Pages that list a corpus's authors, change their fields, and merge the spellings of a name."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.metadata import authors, details, names, plans
from annotator.metadata.forms import MergeForm, ValuesForm
from annotator.metadata.views.changes import propose
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data, paginate
from corpora.models import Corpus
from corpora.verse.words import fold_text

_PAIRS_SHOWN = 50


@corpus_view
def author_list(request: Request, corpus: Corpus) -> HttpResponse:
    counts, own_fields = authors.poem_counts(corpus), authors.author_fields(corpus)
    values = [authors.values_of(field) for field in own_fields]
    disputed = {name for by_author in values for name, found in by_author.items() if len(found) > 1}
    wanted = fold_text(request.GET.get("q", "")).replace(",", " ").split()
    listed = [name for name in counts if all(part in fold_text(name) for part in wanted)]
    page = paginate(request, sorted(listed, key=lambda name: name not in disputed), 100)
    pairs = names.Index(counts).likely_pairs()
    context = {
        "corpus": corpus,
        "has_authors": bool(counts),
        "own_fields": own_fields,
        "page": page,
        "rows": [(name, counts[name], [by_author.get(name, []) for by_author in values]) for name in page],
        "disputed": len(disputed),
        "pair_count": len(pairs),
        "pairs": [[(name, counts[name]) for name in pair] for pair in pairs[:_PAIRS_SHOWN]],
    }
    return render(request, "metadata/authors.html", context)


@corpus_view
def author(request: Request, corpus: Corpus) -> HttpResponse:
    name = request.GET.get("name", "")
    if name not in authors.poem_counts(corpus):
        raise Http404
    own_fields = authors.author_fields(corpus)
    values = {field.name: authors.values_of(field, [name]).get(name, []) for field in own_fields}
    agreed = {details.field_key(field): found[0].stored for field, found in values.items() if len(found) == 1}
    form = ValuesForm(form_data(request), own_fields, agreed)
    if form.is_valid():
        draft = plans.change_author(corpus, name, form.values())
        return propose(request, draft, back=reverse("authors", args=[corpus.pk]), at_once=not form.is_stale())
    for input_name, field in form.own_fields.items():
        if len(found := values[field.name]) > 1:
            listed = ", ".join(f"{value.text} ({value.poems})" for value in found)
            form.fields[input_name].help_text = _("The poems disagree: %s. Write the right value.") % listed
    page = paginate(request, corpus.poems.filter(author=name).order_by("pk"), 50)
    return render(request, "metadata/author.html", {"corpus": corpus, "name": name, "form": form, "page": page})


@corpus_view
def merge(request: Request, corpus: Corpus) -> HttpResponse:
    counts, back = authors.poem_counts(corpus), reverse("authors", args=[corpus.pk])
    spellings = [name for name in counts if name in request.GET.getlist("name")]
    if not spellings:
        messages.info(request, _("Tick the names that belong to one author."))
        return redirect(back)
    # The new name may be one that the corpus has, and its values may disagree too.
    typed = " ".join(request.POST.get("name", "").split())
    if typed in counts and typed not in spellings:
        spellings.append(typed)
    form = MergeForm(form_data(request), corpus, spellings)
    if form.is_valid():
        draft = plans.merge_authors(corpus, spellings, form.cleaned_data["name"], form.values())
        return propose(request, draft, back=back)
    context = {"corpus": corpus, "form": form, "spellings": [(name, counts[name]) for name in spellings]}
    return render(request, "metadata/merge.html", context)
