"""The first page, which lists the user's campaigns and a curator's corpora."""

from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotator.home import demo, own_campaigns
from annotator.trying.forms import TryForm
from annotator.web.access import Request, curator_only
from corpora.models import Corpus


def home(request: Request) -> HttpResponse:
    context: dict[str, object] = {"own_campaigns": own_campaigns.find(request.user), "try_form": TryForm()}
    if request.user.is_curator:
        visible = Q(poems__visible=True)
        corpora = Corpus.objects.annotate(
            poem_count=Count("poems", filter=visible),
            stanza_count=Sum("poems__stanza_count", filter=visible, default=0),
        ).order_by("name")
        shown = next((corpus for corpus in corpora if corpus.is_demo), None)
        context |= {"corpora": corpora, "tour": demo.tour(shown) if shown else None}
    return render(request, "home/first_page.html", context)


@require_POST
@curator_only
def load_demo(request: Request) -> HttpResponse:
    demo.load(request.user)
    return redirect("home")
