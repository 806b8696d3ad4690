"""Pages for one-time links, API tokens and the site's list of people."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.accounts import credentials, erasure, new_secrets, removal
from annotator.accounts.forms import SignUpForm, TokenForm
from annotator.accounts.login import log_in
from annotator.models import User
from annotator.web.access import Request, curator_only, shared_url
from corpora.verse import InputError


@login_not_required
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Open a one-time link: set a new password, or sign up as a curator."""
    if not (link := credentials.find_link(token)):
        return render(request, "accounts/link_gone.html", status=404)
    data = request.POST or None
    form = SetPasswordForm(link.user, data) if link.user else SignUpForm(data, instance=User(is_curator=True))
    if not form.is_valid():
        return render(request, "accounts/welcome.html", {"form": form, "person": link.user})
    with transaction.atomic():
        credentials.use_link(link)
        user = form.save()
    log_in(request, user)
    return redirect("home")


@curator_only
def people(request: Request) -> HttpResponse:
    users = User.objects.filter(kind=User.Kind.PERSON, is_active=True).order_by("-is_curator", "name", "username")
    context = {
        "people": users.prefetch_related("memberships__campaign"),
        "removed": erasure.removed_but_not_erased(),
        "named_in_files": erasure.named_in_files(),
        "links": credentials.open_links(request.user),
    }
    return render(request, "accounts/people.html", context)


@require_POST
@curator_only
def invite_curator(request: Request) -> HttpResponse:
    return _issue_link(request, None)


@require_POST
def reset_password(request: Request, user_id: int) -> HttpResponse:
    person = User.objects.filter(pk=user_id).first()
    if not person or not credentials.may_reset_password(request.user, person):
        raise PermissionDenied
    return _issue_link(request, person)


def _issue_link(request: Request, person: User | None) -> HttpResponse:
    with transaction.atomic():
        path = credentials.issue_link(user=person, by=request.user)
        link = credentials.open_links(request.user).filter(issued_by=request.user, user=person).latest("pk")
    return new_secrets.redirect_with(request, reverse("access_link", args=[link.pk]), path)


def show_link(request: Request, link_id: int) -> HttpResponse:
    if not (issued := credentials.open_links(request.user).filter(pk=link_id).first()):
        return render(request, "accounts/link_gone.html", status=404)
    path = new_secrets.read(request)
    return render(request, "accounts/link.html", {"issued": issued, "link": path and shared_url(request, path)})


@require_POST
def revoke_link(request: Request, link_id: int) -> HttpResponse:
    get_object_or_404(credentials.open_links(request.user), pk=link_id).delete()
    messages.success(request, _("The link is revoked, and no longer works."))
    return redirect("people" if request.user.is_curator else "home")


@curator_only
def remove_person(request: Request, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id, kind=User.Kind.PERSON, is_active=True)
    if person == request.user:
        raise InputError(_("You cannot remove your own account. Another curator can."))
    if request.method != "POST":
        return render(request, "accounts/remove.html", {"person": person})
    removal.remove_account(person)
    messages.success(request, _("The account is removed. Its work stays under the name %s.") % person.pseudonym)
    return redirect("people")


def tokens(request: Request) -> HttpResponse:
    form = TokenForm(request.POST or None)
    if form.is_valid():
        token = credentials.issue_token(request.user, form.cleaned_data["name"])
        return new_secrets.redirect_with(request, reverse("tokens"), token)
    token = new_secrets.read(request)
    if not credentials.token_owner(token):  # revoked meanwhile
        token = ""
    context = {"form": form, "token": token, "tokens": request.user.api_tokens.order_by("pk")}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_token(request: Request, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=token_id).delete()
    return redirect("tokens")
