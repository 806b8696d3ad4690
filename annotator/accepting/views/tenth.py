"""The blind tenth: starting one, and its link, progress and kappa."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotator.accepting import tenth
from annotator.campaigns import invitations
from annotator.web.access import Request, corpus_view, shared_url
from annotator.web.parameters import paginate
from corpora.models import Corpus, Unit


@corpus_view
def overview(request: Request, corpus: Corpus) -> HttpResponse:
    found = tenth.start(corpus, request.user) if request.method == "POST" else tenth.running(corpus, request.user)
    if found:
        return redirect("blind_tenth_result", corpus.pk, found.pk)
    context = {
        "corpus": corpus,
        "plan": tenth.plan(corpus, request.user),
        "fewest": tenth.FEWEST_POEMS,
        "results": [tenth.result(each) for each in tenth.of_corpus(corpus)],
    }
    return render(request, "accepting/tenth_start.html", context)


@corpus_view
def result(request: Request, corpus: Corpus, campaign_id: int) -> HttpResponse:
    found = tenth.result(get_object_or_404(tenth.of_corpus(corpus), pk=campaign_id))
    campaign = found.tenth.campaign
    path = invitations.link_path(campaign)
    page = paginate(request, found.disagreements, 20)
    units = Unit.objects.select_related("poem", "gold").in_bulk([each.unit for each in page])
    context = {
        "corpus": corpus,
        "campaign": campaign,
        "result": found,
        "link": path and invitations.JoinLink(shared_url(request, path)),
        "days": invitations.DEFAULT_DAYS,
        "page": page,
        "disputes": [(units[each.unit], each) for each in page if each.unit in units],
        "results": [tenth.result(each) for each in tenth.of_corpus(corpus).exclude(pk=campaign_id)],
    }
    return render(request, "accepting/tenth.html", context)
