"""The pages on which a curator annotates without a campaign, and the requests by which they save."""

from collections.abc import Callable

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.models import User
from annotator.review import records
from annotator.solo import bench, forms, jobs, payloads, saving, worklists
from annotator.web.access import Request, corpus_view
from annotator.work.views import same_user
from corpora.models import Corpus, Scope


@corpus_view
def annotate(request: Request, corpus: Corpus) -> HttpResponse:
    """Begin at the poem in `?poem=`, and go on in the corpus's order."""
    done_url, scope = reverse("poems", args=[corpus.pk]), worklists.scope_asked(request.GET)
    worklist = worklists.PoemByPoem(corpus, _("Annotate"), done_url, corpus.poems.all(), scope)
    return bench.serve(request, worklist, done_label=_("Back to the poems"))


@corpus_view
def work_through(request: Request, corpus: Corpus) -> HttpResponse:
    """Go through the poems of the search in the query string, least sure first."""
    search = worklists.search_asked(request.GET)
    poems, scope = worklists.searched(corpus, search), worklists.scope_asked(request.GET)
    if request.method == "POST" and scope == Scope.POEM:
        jobs.prepare_later(corpus, poems)
    done_url = reverse("gold", args=[corpus.pk])
    words = worklists.search_in_words(corpus, search)
    title = _("Work through these poems") if words else _("Work through this corpus")
    worklist = worklists.LeastSureFirst(corpus, title, done_url, poems, scope, search=words)
    return bench.serve(request, worklist, done_label=_("Download the gold"), search=search.urlencode())


@corpus_view
@require_POST
@same_user
def save(request: Request, corpus: Corpus) -> HttpResponse:
    given = forms.SaveForm.read(request.POST)
    saving.save(corpus, request.user, given["token"], given["poem"], given["units"])
    ids = {entry.ticket.unit_id for entry in given["units"]}
    poems = records.load(corpus.poems.filter(pk=given["poem"]))
    saved = [record for poem in poems for record in poem.records if record.unit.pk in ids]
    return JsonResponse({"units": [payloads.gold_json(record) for record in saved]})


@corpus_view
@require_POST
@same_user
def undo(request: Request, corpus: Corpus) -> HttpResponse:
    return _travel(saving.undo, request, corpus)


@corpus_view
@require_POST
@same_user
def redo(request: Request, corpus: Corpus) -> HttpResponse:
    return _travel(saving.redo, request, corpus)


def _travel(action: Callable[[Corpus, User, str], int], request: Request, corpus: Corpus) -> HttpResponse:
    left = action(corpus, request.user, forms.TokenForm.read(request.POST)["token"])
    text = _("Schemes left as they are, because they have changed since: %(count)s.")
    return JsonResponse({"message": text % {"count": intcomma(left)} if left else ""})
