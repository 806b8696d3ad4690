"""Who may see what. Every view needs a login unless it says otherwise; these narrow that down."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from annotator.models import Campaign, Membership, User
from corpora.models import Corpus

_P = ParamSpec("_P")
View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """The type of a request by someone who is logged in."""

    user: User
    htmx: HtmxDetails


def curator_only(view: Callable[Concatenate[Request, _P], HttpResponseBase]) -> View:
    @wraps(view)
    def guarded(request: Request, /, *args: _P.args, **kwargs: _P.kwargs) -> HttpResponseBase:
        if not request.user.is_curator:
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return guarded


def corpus_view(view: View) -> View:
    """For curators. The route's `corpus_id` reaches the view as the corpus."""

    @curator_only
    @wraps(view)
    def guarded(request: Request, corpus_id: int, **kwargs: Any) -> HttpResponseBase:
        return view(request, get_object_or_404(Corpus.objects, pk=corpus_id), **kwargs)

    return guarded


def curates(user: User, campaign_id: int) -> bool:
    own = Membership.objects.filter(campaign=campaign_id, user=user, role=Membership.Role.CURATOR, active=True)
    return user.is_curator or own.exists()


def campaign_view(view: View) -> View:
    """For the site's curators and the campaign's own. The route's `campaign_id` reaches the view as the campaign."""

    @wraps(view)
    def guarded(request: Request, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
        if not curates(request.user, campaign_id):
            raise PermissionDenied
        campaigns = Campaign.objects.filter(corpus__deleted_at=None).select_related("corpus")
        return view(request, get_object_or_404(campaigns, pk=campaign_id), **kwargs)

    return guarded


def member_view(view: View) -> View:
    """For a campaign's members. The route's `campaign_id` reaches the view as the user's membership."""

    @wraps(view)
    def guarded(request: Request, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
        own = Membership.objects.filter(campaign=campaign_id, user=request.user, campaign__corpus__deleted_at=None)
        try:
            membership = own.select_related("campaign").get()
        except Membership.DoesNotExist:
            raise PermissionDenied from None
        membership.user = request.user
        return view(request, membership, **kwargs)

    return guarded


def shared_url(request: HttpRequest, path: str) -> str:
    """A link to hand to someone else, who may be at another computer."""
    return f"{settings.ABBACUS_URL}{path}" if settings.ABBACUS_URL else request.build_absolute_uri(path)
