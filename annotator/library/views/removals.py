"""Pages that remove poems, a file or a whole import from a corpus, and bring them back."""

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _

from annotator.editing import removals
from annotator.web import chosen_poems
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import paginate, whole_number, whole_numbers
from corpora.models import POEM_ORDER, Corpus, Poem, Removal, Source
from corpora.verse import InputError

_NAMED = 10
_A_PAGE = 50


@corpus_view
def remove(request: Request, corpus: Corpus) -> HttpResponse:
    """Remove the chosen poems, the file `?file=ID`, or with `?import=ID` all files that were saved with that one."""
    files = _chosen_files(request, corpus)
    if files is None:
        poem_ids, back = chosen_poems.read(request, corpus)
        back = reverse("poem", args=poem_ids) if "poem" in request.GET and len(poem_ids) == 1 else back
        files = corpus.sources.none()
    else:
        poem_ids = list(corpus.poems.filter(source__in=files).order_by(POEM_ORDER).values_list("pk", flat=True))
        back = f"{corpus.get_absolute_url()}#sources"
    if request.method == "POST":
        source_ids = list(files.values_list("pk", flat=True))
        removal = removals.remove(corpus, poem_ids=poem_ids, source_ids=source_ids, by=request.user)
        messages.success(request, _("Removed. Nothing is erased: you can bring it all back here."))
        return redirect(removal)
    context = {
        "corpus": corpus,
        "back": back,
        "work": removals.work_on(poem_ids),
        "students_at_work": removals.count_students_at_work(corpus, poem_ids),
        "poem_count": len(poem_ids),
        "file_count": files.count(),
        "poems": corpus.poems.filter(pk__in=poem_ids[:_NAMED]).order_by(POEM_ORDER),
        "files": files[:_NAMED],
    }
    return render(request, "library/remove.html", context)


def _chosen_files(request: Request, corpus: Corpus) -> QuerySet[Source] | None:
    if not (text := request.GET.get("import") or request.GET.get("file")):
        return None
    present = corpus.sources.filter(ready=True).defer("options").order_by("pk")
    if not (named := present.filter(pk=whole_number(text) or 0).first()):
        raise InputError(_("There is nothing to remove. It may have been removed already."))
    return present.filter(import_mark=named.import_mark) if "import" in request.GET else present.filter(pk=named.pk)


@corpus_view
def removed(request: Request, corpus: Corpus) -> HttpResponse:
    page = paginate(request, corpus.removals.select_related("by").defer("duplicates").order_by("-pk"), _A_PAGE)
    return render(request, "library/removed.html", {"corpus": corpus, "page": page, "rows": removals.summaries(page)})


@corpus_view
def removal(request: Request, corpus: Corpus, removal_id: int) -> HttpResponse:
    """Show what was removed together, or with `?poem=ID` one poem of it, and bring it back."""
    if not (found := corpus.removals.filter(pk=removal_id).first()):
        messages.info(request, _("This has been brought back already."))
        return redirect("removed_poems", corpus.pk)
    if request.method == "POST":
        return _bring_back(request, found)
    poems, files = removals.poems_of(found), removals.files_of(found).order_by("pk")
    ids = list(poems.order_by(POEM_ORDER).values_list("pk", flat=True))
    page = paginate(request, ids, _A_PAGE)
    context = {
        "corpus": corpus,
        "removal": found,
        "asked_for": poems.filter(pk=whole_number(request.GET.get("poem", "")) or 0).first() if len(ids) > 1 else None,
        "work": removals.work_on(ids),
        "poem_count": len(ids),
        "file_count": files.count(),
        "page": page,
        "poems": poems.filter(pk__in=list(page)).order_by(POEM_ORDER),
        "files": files[:_NAMED],
    }
    return render(request, "library/removal.html", context)


def _bring_back(request: Request, removal: Removal) -> HttpResponse:
    poems, file_ids = removals.poems_of(removal), []
    if everything := "all" in request.POST:
        file_ids = list(removals.files_of(removal).values_list("pk", flat=True)[:2])
    else:
        poems = poems.filter(pk__in=whole_numbers(request.POST.getlist("poem")))
    ids = list(poems.values_list("pk", flat=True))
    if not ids and not everything:
        messages.error(request, _("Tick the poems that you want back."))
        return redirect(removal)
    count = removals.restore(removal, poem_ids=None if everything else ids, by=request.user)
    said = _("Poems brought back, with their answers and gold: %s.") % intcomma(count)
    again = _address_to_remove(request, removal.corpus, ids, file_ids)
    messages.success(request, format_html('{} <a href="{}">{}</a>', said, again, _("Remove them again")))
    if file_ids:
        return redirect(removal.corpus)
    return redirect(get_object_or_404(Poem, pk=ids[0])) if len(ids) == 1 else redirect("poems", removal.corpus_id)


def _address_to_remove(request: Request, corpus: Corpus, poem_ids: list[int], file_ids: list[int]) -> str:
    if file_ids:
        query = {"import" if len(file_ids) > 1 else "file": str(file_ids[0])}
    else:
        query = {"chosen": chosen_poems.remember(request, poem_ids, back=reverse("poems", args=[corpus.pk]))}
    return reverse("remove_poems", args=[corpus.pk], query=query)
