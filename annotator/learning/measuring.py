"""Measure a language that was learnt without labels, by a small campaign in which nobody sees a suggestion."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator import annotations
from annotator.campaigns import invitations, planning, rules
from annotator.models import Basis, Campaign, Gold, User
from annotator.models.review import Decision, Step
from annotator.work import guidelines
from corpora.models import Corpus, Unit
from corpora.verse import InputError, Scheme
from scoring import suggestions
from scoring.srn import metrics

STANZAS = 50
# Fewer give an interval too wide to be of use.
_FEWEST_STANZAS = 20
# Poems are annotated whole, so long ones would leave too few poems for a fair figure.
_SHORT_POEM = 12


@dataclass(frozen=True)
class Measurement:
    """`exact` is the share of the `answered` stanzas that the model has right, and `confidence` what it claims."""

    campaign: Campaign
    stanzas: int
    answered: int
    exact: metrics.Estimate | None = None
    confidence: float | None = None


@transaction.atomic
def start(corpus: Corpus, language: str, user: User) -> Campaign:
    """Return the campaign that measures the language, with the user as a member. It is made on the first call."""
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    campaign = _campaign(corpus, language) or rules.create(
        corpus,
        name=_("Measuring the model (%s)") % language,
        guidelines=guidelines.default_text(get_language() or "en"),
        chosen_poems=_draw(corpus, language),
        measures=language,
        overlap=1,
        blind_percent=100,
    )
    invitations.join(campaign, user)
    return campaign


def _campaign(corpus: Corpus, language: str) -> Campaign | None:
    return corpus.campaigns.filter(measures=language).exclude(measures="").order_by("pk").last()


def _draw(corpus: Corpus, language: str) -> list[int]:
    """Return the ids of poems with about `STANZAS` stanzas. Fingerprints are hashes, so their order is random."""
    poems = corpus.poems.filter(language=language, duplicate_of=None, longest_stanza__gt=1).exclude(language="")
    rows = poems.order_by("fingerprint").values_list("pk", "stanza_count")
    ids, stanzas = [], 0
    for pk, count in sorted(rows, key=lambda row: max(row[1], _SHORT_POEM)):
        if stanzas < STANZAS:
            ids.append(pk)
            stanzas += count
    if not ids:
        raise InputError(_("The corpus has no poems in this language."))
    return ids


def result(corpus: Corpus, language: str, version: str) -> Measurement | None:
    """Set this model's suggestions against the campaign's blind answers, or a curator's gold where there is some.

    Other gold would flatter the model, since an answer that it flags does not become gold by itself. So would
    a curator's reading outside the review, which was made beside the suggestion and without the answer.
    """
    if not (campaign := _campaign(corpus, language)):
        return None
    blind = annotations.counting().filter(campaign=campaign, shown_scheme=None).select_related("unit").order_by("-pk")
    truth: dict[Unit, Scheme] = {answer.unit: answer.scheme for answer in blind if answer.scheme}
    steps = Step.objects.filter(unit=OuterRef("unit"), undone=False).order_by("-pk")
    decided = Gold.objects.filter(unit__in=list(truth), basis=Basis.CURATOR)
    rows = decided.annotate(kind=Subquery(steps.values("decision__kind")[:1])).values_list("unit", "scheme", "kind")
    settled = {unit: scheme for unit, scheme, kind in rows if kind != Decision.Kind.READ}
    suggested = suggestions.current(unit.pk for unit in truth)
    by_poem, confidences = defaultdict(list), []
    for unit, scheme in truth.items():
        if (found := suggested.get(unit.pk)) and found.model_version == version:
            by_poem[unit.poem_id].append(found.scheme.groups == settled.get(unit.pk, scheme).groups)
            confidences.append(found.confidence)
    stanzas = planning.units(campaign).count()
    if len(confidences) < _FEWEST_STANZAS:
        return Measurement(campaign, stanzas, len(truth))
    exact = metrics.ratio([sum(each) for each in by_poem.values()], [len(each) for each in by_poem.values()])
    return Measurement(campaign, stanzas, len(confidences), exact, fmean(confidences))
