"""Who may see what. Every view needs a login unless it says otherwise; these narrow that down."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from annotator.models import Campaign, Membership, User
from corpora.models import Corpus, Poem

_P = ParamSpec("_P")
View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """The type of a request by someone who is logged in."""

    user: User
    htmx: HtmxDetails


def require_curator(user: User) -> None:
    if not user.is_curator:
        raise PermissionDenied


def curated_corpus(user: User, corpus_id: int) -> Corpus:
    require_curator(user)
    return get_object_or_404(Corpus.objects, pk=corpus_id)


def curator_only(view: Callable[Concatenate[Request, _P], HttpResponseBase]) -> View:
    @wraps(view)
    def guarded(request: Request, /, *args: _P.args, **kwargs: _P.kwargs) -> HttpResponseBase:
        require_curator(request.user)
        return view(request, *args, **kwargs)

    return guarded


def corpus_view(view: View) -> View:
    """For curators. The route's `corpus_id` reaches the view as the corpus."""

    @wraps(view)
    def guarded(request: Request, corpus_id: int, **kwargs: Any) -> HttpResponseBase:
        return view(request, curated_corpus(request.user, corpus_id), **kwargs)

    return guarded


def poem_view(view: Callable[[Request, Poem], HttpResponseBase]) -> View:
    """For curators. The route's `poem_id` reaches the view as the poem, unless it is removed or joined."""

    @curator_only
    @wraps(view)
    def guarded(request: Request, poem_id: int) -> HttpResponseBase:
        poems = Poem.with_hidden.filter(corpus__deleted_at=None).select_related("corpus", "source")
        poem = get_object_or_404(poems, pk=poem_id)
        return view(request, poem) if poem.visible else redirect_from_hidden(request, poem)

    return guarded


def redirect_from_hidden(request: Request, poem: Poem) -> HttpResponse:
    """Lead from a page about a hidden poem to where the poem is now, so that old links and open tabs find it."""
    if poem.removal:
        said, address = _("“%s” has been removed."), f"{poem.removal.get_absolute_url()}?poem={poem.pk}"
    elif poem.joined_to:
        said, address = _("“%s” has been joined to another poem."), poem.joined_to.get_absolute_url()
    else:
        raise Http404
    if request.htmx:
        # Its page loads again, and so gets the message.
        return HttpResponseClientRefresh()
    unsaved = _("Nothing was saved.") if request.method == "POST" else ""
    messages.warning(request, f"{said % poem} {unsaved}")
    return redirect(address)


def curates(user: User, campaign_id: int) -> bool:
    own = Membership.objects.filter(campaign=campaign_id, user=user, role=Membership.Role.CURATOR, active=True)
    return user.is_curator or own.exists()


def curated_campaign(user: User, campaign_id: int) -> Campaign:
    if not curates(user, campaign_id):
        raise PermissionDenied
    campaigns = Campaign.objects.filter(corpus__deleted_at=None).select_related("corpus")
    return get_object_or_404(campaigns, pk=campaign_id)


def membership_in(user: User, campaign_id: int) -> Membership:
    """Return the user's membership with its campaign, or refuse access."""
    memberships = Membership.objects.select_related("campaign")
    try:
        membership = memberships.get(campaign__pk=campaign_id, campaign__corpus__deleted_at=None, user=user.pk)
    except Membership.DoesNotExist:
        raise PermissionDenied from None
    membership.user = user
    return membership


def campaign_view(view: View) -> View:
    """For the site's curators and the campaign's own. The route's `campaign_id` reaches the view as the campaign."""

    @wraps(view)
    def guarded(request: Request, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
        return view(request, curated_campaign(request.user, campaign_id), **kwargs)

    return guarded


def member_view(view: View) -> View:
    """For a campaign's members. The route's `campaign_id` reaches the view as the user's membership."""

    @wraps(view)
    def guarded(request: Request, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
        return view(request, membership_in(request.user, campaign_id), **kwargs)

    return guarded


def shared_url(request: HttpRequest, path: str) -> str:
    """A link to hand to someone else, who may be at another computer."""
    return f"{settings.ABBACUS_URL}{path}" if settings.ABBACUS_URL else request.build_absolute_uri(path)
