"""Pages that show a campaign's members and their answers to its curators."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.accounts import credentials
from annotator.campaigns import answer_history, grading, members
from annotator.campaigns.forms import ReturnForm
from annotator.campaigns.grading import AnswerFilter
from annotator.models import Annotation, Campaign, Membership, User
from annotator.web.access import Request, campaign_view
from annotator.web.names import Names
from annotator.web.parameters import next_path, paginate
from corpora.verse import InputError

_PAGE = 20


@campaign_view
def member_page(request: Request, campaign: Campaign, user_id: int) -> HttpResponse:
    member = _member(campaign, user_id)
    context = {
        "member": member,
        "record": grading.records(campaign, [member])[0],
        "may_reset": member.user != request.user and credentials.may_reset_password(request.user, member.user),
        "blocking_answers": members.blocking_answers(member).count(),
        "restorable": member.set_aside or (member.active and members.restorable_answers(member).exists()),
    }
    context |= _answers_context(request, campaign, AnswerFilter.ALL, member)
    return render(request, "campaigns/member.html", context)


@campaign_view
def answer_list(request: Request, campaign: Campaign) -> HttpResponse:
    return render(request, "campaigns/answers.html", _answers_context(request, campaign, AnswerFilter.REMARKS, None))


def _answers_context(
    request: Request, campaign: Campaign, default: AnswerFilter, member: Membership | None
) -> dict[str, Any]:
    show = AnswerFilter(request.GET["show"]) if request.GET.get("show") in AnswerFilter.values else default
    page = paginate(request, grading.answers(campaign, show, member=member), _PAGE)
    histories = answer_history.histories([answer for answer in page if answer.prompted])
    golds = grading.curators_gold(campaign, campaign.corpus.poems.filter(pk__in=[each.unit.poem_id for each in page]))
    rows = [
        (
            answer,
            grading.reported_lines(answer),
            golds.get(answer.unit_id),
            answer_history.send_backs(histories[answer.pk]),
        )
        for answer in page
    ]
    return {"campaign": campaign, "show": show, "shows": AnswerFilter.choices, "page": page, "rows": rows}


@require_POST
@campaign_view
def change_member(request: Request, campaign: Campaign, user_id: int) -> HttpResponse:
    member = _member(campaign, user_id)
    messages.success(request, _apply_action(request.POST.get("action", ""), member, request.user))
    return redirect("member", campaign.pk, user_id)


def _apply_action(action: str, member: Membership, by: User) -> str:
    match action:
        case Membership.Role.CURATOR | Membership.Role.STUDENT:
            members.set_role(member, action, by=by)
            return _("The role is changed.")
        case "drop_out":
            members.drop_out(member, by=by)
            return _("%s gets no more work. Their answers still count.") % Names()(member.user)
        case "take_back":
            members.readmit(member, by=by)
            return _("%s takes part again.") % Names()(member.user)
        case "set_aside":
            return _("Answers set aside, for others to do again: %s.") % members.set_aside(member, by=by)
        case "release":
            return _("Answers set aside, for others to do again: %s.") % members.hand_to_others(member, by=by)
        case "restore":
            states = members.restore(member, by=by)
            counts = {"back": states[Annotation.State.SUBMITTED], "taken": states[Annotation.State.SURPLUS]}
            return _("Answers that count again: %(back)s. Taken over by others meanwhile: %(taken)s.") % counts
    raise InputError(_("Choose one of the buttons on the student’s page."))


@require_POST
@campaign_view
def return_answer(request: Request, campaign: Campaign, user_id: int, unit_id: int) -> HttpResponse:
    member = _member(campaign, user_id)
    get_object_or_404(campaign.corpus.poems, units__pk=unit_id)
    if "keep" in request.POST:
        members.undo_send_back(member, unit_id, by=request.user)
        messages.success(request, _("The answer counts again as it was."))
    elif (form := ReturnForm(request.POST)).is_valid():
        try:
            members.send_back(member, unit_id, by=request.user, **form.cleaned_data)
        except InputError as error:
            # The page with the typed comment is gone by now.
            raise InputError(f"{error} " + _("Your comment was: “%s”") % form.cleaned_data["note"]) from None
        messages.success(request, _("It is sent back, and comes first for %s.") % Names()(member.user))
    else:
        raise InputError(_("Say why you send it back, in 2,000 characters at most."))
    return redirect(next_path(request, reverse("member", args=[campaign.pk, user_id])))


def _member(campaign: Campaign, user_id: int) -> Membership:
    return get_object_or_404(campaign.memberships.select_related("user"), user__pk=user_id)
