"""The blind tenth: starting one, and its link, progress and kappa."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotator.accepting import tenth
from annotator.campaigns import comparing, invitations
from annotator.web import chosen_poems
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
        "is_small": found.agreement.stanzas < comparing.DEFAULT_MINIMUM,
        "page": page,
        "disputes": [(units[each.unit], each) for each in page if each.unit in units],
        "results": [tenth.result(each) for each in tenth.of_corpus(corpus).exclude(pk=campaign_id)],
    }
    return render(request, "accepting/tenth.html", context)


@corpus_view
def blank_sheet(request: Request, corpus: Corpus, campaign_id: int) -> HttpResponse:
    """Lead to the download of the tenth's poems as a blank spreadsheet."""
    campaign = get_object_or_404(tenth.of_corpus(corpus), pk=campaign_id).campaign
    back = reverse("blind_tenth_result", args=[corpus.pk, campaign.pk])
    chosen = chosen_poems.remember(request, campaign.chosen_poems, back=back)
    query = {"chosen": chosen, "schemes": "blank", "rows": campaign.scope}
    return redirect(reverse("download_answer_sheet", args=[corpus.pk], query=query))
