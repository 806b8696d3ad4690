"""Pages that list, create, show and join campaigns, and change their rules."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import IntegrityError, transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotator.accounts.forms import SignUpForm
from annotator.accounts.login import log_in
from annotator.campaigns import (
    anchoring,
    by_field,
    grading,
    invitations,
    planning,
    poem_filter,
    progress,
    rules,
    tables,
)
from annotator.campaigns.forms import ByFieldForm, LinkForm, RulesForm
from annotator.metadata import breakdown
from annotator.models import Annotation, Campaign, User
from annotator.web.access import Request, campaign_view, corpus_view, curator_only, shared_url
from annotator.web.downloads import table_attachment
from annotator.work import guidelines
from corpora.models import Corpus, Unit
from corpora.verse import InputError

_STUCK_EXAMPLES = 10


@corpus_view
def campaign_list(request: Request, corpus: Corpus) -> HttpResponse:
    found = corpus.campaigns.annotate(people=Count("memberships", filter=Q(memberships__active=True)))
    submitted = Annotation.objects.filter(state=Annotation.State.SUBMITTED, unit__retired=False)
    answers = dict(submitted.filter(campaign__corpus=corpus).values_list("campaign").annotate(Count("pk")))
    rows = [(campaign, answers.get(campaign.pk, 0)) for campaign in found.order_by("-pk")]
    return render(request, "campaigns/list.html", {"corpus": corpus, "rows": rows})


@corpus_view
def new_campaign(request: Request, corpus: Corpus) -> HttpResponse:
    initial = rules.defaults(corpus, request.GET.get("guidelines") or get_language() or "en")
    form = RulesForm(corpus, request.POST or None, initial=initial, language=rules.main_language(corpus), fixed={})
    del form.fields["closed"]
    if not form.is_valid():
        return render(request, "campaigns/new.html", {"corpus": corpus, "form": form})
    return redirect(rules.create(corpus, wait=False, **form.rules))


@campaign_view
def edit_rules(request: Request, campaign: Campaign) -> HttpResponse:
    initial, language = rules.current(campaign), rules.main_language(campaign.corpus)
    form = RulesForm(
        campaign.corpus, request.POST or None, initial=initial, language=language, fixed=rules.fixed(campaign)
    )
    if not form.is_valid():
        context = {"campaign": campaign, "form": form, "unused": not campaign.annotations.exists()}
        return render(request, "campaigns/rules.html", context | {"guidelines": guidelines.render(campaign.guidelines)})
    rules.change(campaign, **form.rules)
    messages.success(request, _("The rules are saved."))
    for reason in form.refused_changes():
        messages.warning(request, reason)
    return redirect(campaign)


@require_POST
@curator_only
@campaign_view
def delete_campaign(request: Request, campaign: Campaign) -> HttpResponse:
    rules.delete(campaign)
    messages.success(request, _("The campaign is deleted."))
    return redirect("campaigns", campaign.corpus_id)


@campaign_view
def dashboard(request: Request, campaign: Campaign) -> HttpResponse:
    members, path = grading.members(campaign), invitations.link_path(campaign)
    whole = progress.measure(campaign, members)
    records = grading.records(campaign, members)
    # Stanzas that the quota stops carry the same advice.
    shortfall = 0 if progress.Obstacle.QUOTA in whole.stuck else whole.shortfall
    is_running = bool(members) and not campaign.closed and not campaign.is_overdue
    units = Unit.objects.select_related("poem").order_by("pk")
    by_form = ByFieldForm(campaign.corpus, request.GET)
    context = {
        "campaign": campaign,
        "progress": whole,
        "by_form": by_form,
        "by_field": by_form.field and by_field.progress(campaign, whole, by_form.field),
        "filter": campaign.poem_filter and _filter_account(campaign),
        "stuck": [(why, len(ids), units.filter(pk__in=ids[:_STUCK_EXAMPLES])) for why, ids in whole.stuck.items()],
        "poems": campaign.tasks.aggregate(
            ordinary=Count("pk", filter=Q(calibration=False)),
            blind_poems=Count("pk", filter=Q(blind=True, calibration=False)),
            calibration_poems=Count("pk", filter=Q(calibration=True)),
        ),
        "shortfall": shortfall,
        "show_obstacles": is_running and bool(whole.stuck or shortfall),
        "left_out": campaign.left_out.count(),
        "planning": planning.is_being_planned(campaign),
        "unplanned": planning.unplanned_poems(campaign).exists(),
        "records": records,
        "sent_back": grading.count_sent_back(records),
        "anchoring": anchoring.estimate(campaign),
        "link": path and invitations.JoinLink(shared_url(request, path)),
        "days": invitations.DEFAULT_DAYS,
        "is_member": any(member.user_id == request.user.pk for member in members),
    }
    return render(request, "campaigns/dashboard.html", context)


def _filter_account(campaign: Campaign) -> dict[str, object]:
    """Return the campaign's filter in words, and what it leaves out."""
    conditions, suspended = poem_filter.read(campaign.corpus, campaign.poem_filter)
    outside = planning.outside_filter(campaign)
    by_form = poem_filter.form_inputs(campaign.corpus, campaign.poem_filter).descriptions()
    words = [*by_form, *poem_filter.form(campaign.corpus, conditions).descriptions()]
    return {
        "words": [*words, _("a field that has been deleted")] if suspended else words,
        "is_by_form": bool(by_form),
        "is_suspended": bool(suspended),
        "outside": outside.count(),
        "notes": breakdown.filter_notes(outside, conditions),
    }


@campaign_view
def progress_csv(request: Request, campaign: Campaign) -> HttpResponseBase:
    name = slugify(f"{campaign.name[:60]} progress", allow_unicode=True)
    if field := ByFieldForm(campaign.corpus, request.GET).field:
        divided = by_field.progress(campaign, progress.measure(campaign, grading.members(campaign)), field)
        return table_attachment(request, f"{name}-by-field", list(by_field.progress_download(divided)))
    table = tables.progress_for_people if "xlsx" in request.GET else tables.progress_for_programs
    return table_attachment(request, name, list(table(campaign)))


@require_POST
@campaign_view
def change_link(request: Request, campaign: Campaign) -> HttpResponse:
    if "revoke" in request.POST:
        invitations.revoke(campaign)
        messages.success(request, _("The link no longer works. Those who have joined stay in."))
    elif (form := LinkForm(request.POST)).is_valid():
        invitations.renew(campaign, days=form.cleaned_data["days"])
        messages.success(request, _("The link works. Days until it expires: %s.") % form.cleaned_data["days"])
    else:
        raise InputError(_("A link can work for between 1 and 365 days."))
    return redirect(campaign)


@require_POST
@campaign_view
def take_part(request: Request, campaign: Campaign) -> HttpResponse:
    invitations.join(campaign, request.user)
    return redirect("work", campaign.pk)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (campaign := invitations.find_campaign(token)):
        return render(request, "campaigns/link_gone.html", status=404)
    if not isinstance(request.user, User):
        return _sign_up(request, campaign)
    if request.method == "POST":
        invitations.join(campaign, request.user)
    elif not campaign.memberships.filter(user=request.user).exists():
        return render(request, "campaigns/join.html", {"campaign": campaign})
    return redirect("work", campaign.pk)


def _sign_up(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        # Hashing the password is slow, so it happens before the transaction takes the write lock.
        user = form.save(commit=False)
        try:
            with transaction.atomic():
                user.save()
                invitations.join(campaign, user)
        except IntegrityError:
            form.add_error("username", _("This username has just been taken. If that was you, log in."))
        else:
            log_in(request, user)
            return redirect("work", campaign.pk)
    return render(request, "campaigns/join.html", {"campaign": campaign, "form": form})
