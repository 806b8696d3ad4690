"""Keep campaigns' plans in step with their corpora."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext_noop

from annotator import signals, suggesting
from annotator.campaigns import members, planning
from annotator.metadata.signals import values_changed
from annotator.models import Annotation, Campaign, User
from corpora import jobs
from corpora.models import Corpus, Poem, Scope


@jobs.handler("plan", gettext_noop("Sharing out a campaign’s poems"))
def _plan(run: jobs.Run, campaign_id: int, redraw: bool, recheck: bool) -> None:
    if not (campaign := Campaign.objects.filter(pk=campaign_id).first()):
        return
    planning.plan(campaign, redraw=redraw, progress=run.progress)
    if recheck:
        planning.check_again(campaign)
    if campaign.scope == Scope.POEM:
        suggesting.request_suggestions(campaign.corpus)


@receiver([signals.poems_added, signals.poems_removed])
def _plan_new_poems(corpus: Corpus, **kwargs: Any) -> None:
    # After a removal, a duplicate may count in place of its original.
    for campaign in corpus.campaigns.order_by("pk"):
        planning.plan_soon(campaign)


@receiver(signals.poems_restored)
def _follow_decisions_on_members(poems: QuerySet[Poem], by: User | None = None, **kwargs: Any) -> None:
    for poem in poems.filter(units__annotations__state=Annotation.State.SET_ASIDE).distinct():
        members.follow_text(poem, by=by)


@receiver(values_changed)
def _plan_filtered_campaigns(corpus: Corpus, **kwargs: Any) -> None:
    for campaign in corpus.campaigns.order_by("pk"):
        if campaign.poem_filter:
            planning.plan_soon(campaign)


@receiver(signals.text_changed)
def _plan_changed_poem(poem: Poem, by: User | None = None, **kwargs: Any) -> None:
    # This comes first, since planning opens every seat that lacks an answer.
    members.follow_text(poem, by=by)
    for campaign in Campaign.objects.filter(corpus=poem.corpus_id).order_by("pk"):
        planning.plan_poem(campaign, poem)
