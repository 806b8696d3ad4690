"""Pages that hand out a person's data, and erase it."""

from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotator.accounts import erasure, own_data
from annotator.models import User
from annotator.web import confirming, downloads, streams
from annotator.web.access import Request, curator_only
from annotator.web.parameters import form_data
from corpora.verse import InputError


def own_data_page(request: Request) -> HttpResponse:
    return render(request, "accounts/own_data.html")


def download_own_data(request: Request) -> StreamingHttpResponse:
    return _download(request.user)


@curator_only
def download_persons_data(request: Request, user_id: int) -> StreamingHttpResponse:
    """For someone who asks for their data and cannot log in."""
    return _download(_person(user_id))


def _download(user: User) -> StreamingHttpResponse:
    return downloads.attachment(f"{user.pseudonym}-data.zip", streams.zipped(own_data.files(user)))


def _person(user_id: int) -> User:
    return get_object_or_404(User.objects.exclude(kind=User.Kind.SIMULATED), pk=user_id)


@curator_only
def erase_person(request: Request, user_id: int) -> HttpResponse:
    person = _person(user_id)
    if person == request.user:
        raise InputError(_("You cannot remove your own account. Another curator can."))
    form = confirming.TypedNameForm(form_data(request), str(person))
    if form.is_valid():
        erasure.erase_person(person)
        messages.success(request, _("The person is erased. Their schemes stay under the name %s.") % person.pseudonym)
        return redirect("people")
    stored = {"counts": erasure.counts(person), "releases": erasure.releases_with(person)}
    context = {"person": person, "form": form, "backups": confirming.automatic_backups(), **stored}
    return render(request, "accounts/erase.html", context)
