"""Pages for a campaign's agreement: the figures, their download, and where two people disagree."""

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.text import slugify

from annotator.campaigns import by_field, comparing, heat_map, tables
from annotator.campaigns.forms import ByFieldForm, SelectionForm
from annotator.models import Campaign, User
from annotator.web.access import Request, campaign_view
from annotator.web.downloads import table_attachment
from annotator.web.parameters import paginate, whole_number

_PAGE = 20


@campaign_view
def agreement_page(request: Request, campaign: Campaign) -> HttpResponse:
    form = SelectionForm(request.GET)
    comparison = comparing.compare(campaign, form.selection, min_shared=form.min_shared)
    pairs = heat_map.pairs(comparison)
    counted, not_chosen = comparing.count_not_chosen(campaign, comparison.sample)
    by_form = ByFieldForm(campaign.corpus, request.GET)
    context = {
        "campaign": campaign,
        "by_form": by_form,
        "by_field": by_form.field and by_field.agreement_of(campaign, comparison.sample, by_form.field),
        "counted": counted,
        "not_chosen": not_chosen,
        "form": form,
        "comparison": comparison,
        "pooled": comparison.report.pooled,
        "heat_map": heat_map.rows(comparison),
        "pairs": [pair for pair in pairs if pair.agreement.stanzas >= form.min_shared],
        "below_minimum": sum(0 < pair.agreement.stanzas < form.min_shared for pair in pairs),
    }
    return render(request, "campaigns/agreement.html", context)


@campaign_view
def agreement_csv(request: Request, campaign: Campaign) -> HttpResponseBase:
    form = SelectionForm(request.GET)
    name = slugify(f"{campaign.name[:60]} agreement {form.selection}", allow_unicode=True)
    if field := ByFieldForm(campaign.corpus, request.GET).field:
        divided = by_field.agreement_of(campaign, comparing.choose_answers(campaign, form.selection), field)
        return table_attachment(request, f"{name}-by-field", list(by_field.agreement_download(divided, form.selection)))
    comparison = comparing.compare(campaign, form.selection, min_shared=form.min_shared, all_intervals=True)
    pseudonyms = {pk: user.pseudonym for pk, user in comparison.people.items()}
    names = comparing.display_names(comparison.people) if "names" in request.GET else pseudonyms
    table = tables.agreement_for_people if "xlsx" in request.GET else tables.agreement_for_programs
    return table_attachment(request, name, list(table(comparison, form.selection, names)))


@campaign_view
def disagreements(request: Request, campaign: Campaign) -> HttpResponse:
    first, second = (_annotator(campaign, request.GET.get(side, "")) for side in ("first", "second"))
    if first == second:
        raise Http404
    form = SelectionForm(request.GET)
    pair, differences = comparing.compare_two(campaign, form.selection, first, second, min_shared=form.min_shared)
    page = paginate(request, differences, _PAGE)
    context = {"campaign": campaign, "form": form, "first": first, "second": second, "pair": pair, "page": page}
    disputes = list(comparing.disputes(campaign, list(page), first, second))
    return render(request, "campaigns/disagreements.html", context | {"disputes": disputes})


def _annotator(campaign: Campaign, typed: str) -> User:
    return get_object_or_404(comparing.annotators(campaign), pk=whole_number(typed))
