"""Create and delete a campaign, and change its rules."""

from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from annotator import suggesting
from annotator.campaigns import invitations, planning
from annotator.models import Campaign, Seat
from annotator.work import guidelines
from corpora.models import Corpus
from corpora.verse import InputError

_DRAWN = {"blind_percent", "calibration_poems", "scope", "poem_filter"}
_DECIDE_GOLD = {"overlap", "count_source_labels"}


def create(corpus: Corpus, *, wait: bool = True, only_without_gold: bool = False, **rules: Any) -> Campaign:
    """Create a campaign with its tasks, seats and link. `rules` are fields of Campaign.

    With `wait=False`, the worker plans a large corpus.
    """
    campaign = Campaign.objects.create(corpus=corpus, **{"name": corpus.name, **invitations.new_link_fields(), **rules})
    if only_without_gold:
        planning.leave_out_gold(campaign)
    if wait:
        planning.plan(campaign)
    else:
        planning.plan_soon(campaign)
    suggesting.request_suggestions(corpus)
    return campaign


def fixed(campaign: Campaign) -> dict[str, str]:
    """Return the rules that cannot change any more, each with the reason."""
    if not campaign.annotations.exists():
        return {}
    return {
        "scope": _("Fixed, because answers for stanzas and for whole poems cannot be compared. Start a new campaign."),
        "assonance": _("Fixed, because answers with and without assonance cannot be compared. Start a new campaign."),
    }


def change(campaign: Campaign, *, only_without_gold: bool | None = None, **rules: Any) -> None:
    """Store the rules, and bring seats, suggestions and gold in line with them. Also finishes an interrupted plan."""
    with transaction.atomic():
        stored = Campaign.objects.select_for_update(no_key=True).get(pk=campaign.pk)
        changed = {name for name, value in rules.items() if getattr(stored, name) != value}
        for name, reason in fixed(stored).items():
            if name in changed:
                raise InputError(reason)
        Campaign.objects.filter(pk=campaign.pk).update(**{name: rules[name] for name in changed})
        if "guidelines" in changed:
            stored.earlier_guidelines.create(text=stored.guidelines)
        if "scope" in changed:
            Seat.objects.filter(task__campaign=campaign, holder__isnull=False).update(holder=None, expires_at=None)
    campaign.refresh_from_db()
    anew = bool(changed & {"scope", "poem_filter"})
    redraw = _choose_poems(campaign, only_without_gold, anew=anew) or bool(changed & _DRAWN)
    recheck = bool(changed & _DECIDE_GOLD)
    if redraw or recheck or planning.unplanned_poems(campaign).exists():
        planning.plan_soon(campaign, redraw=redraw, recheck=recheck)
    if changed & {"scope", "assonance"}:
        suggesting.request_suggestions(campaign.corpus)


def _choose_poems(campaign: Campaign, only_without_gold: bool | None, *, anew: bool) -> bool:
    """Choose anew which poems are left out, and tell if it did. Not at every change, since gold comes and goes."""
    before = campaign.left_out.exists()
    wanted = before if only_without_gold is None else only_without_gold
    if wanted == before and not anew:
        return False
    campaign.left_out.all().delete()
    if wanted:
        planning.leave_out_gold(campaign)
    return True


def current(campaign: Campaign) -> dict[str, Any]:
    """Return the campaign's rules by name."""
    fields = {name: value for name, value in vars(campaign).items() if not name.startswith("_")}
    return fields | {"only_without_gold": bool(campaign.pk) and campaign.left_out.exists()}


def defaults(corpus: Corpus, language: str) -> dict[str, Any]:
    """Return the rules that a new campaign's form starts from, with the guidelines in `language`."""
    return current(Campaign(corpus=corpus, name=corpus.name, guidelines=guidelines.default_text(language)))


def main_language(corpus: Corpus) -> str:
    counted = corpus.poems.exclude(language="").values("language").annotate(count=Count("pk"))
    commonest = counted.order_by("-count", "language").first()
    return commonest["language"] if commonest else ""


@transaction.atomic
def delete(campaign: Campaign) -> None:
    """Delete a campaign, unless it has answers."""
    if campaign.annotations.exists():
        raise InputError(_("This campaign has answers, so it cannot be deleted. Close it instead."))
    campaign.delete()
