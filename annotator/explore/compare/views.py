"""The page Compare, and the verses behind its numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from django.http import HttpResponseBase
from django.shortcuts import render
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotator.counts.categories import Gap
from annotator.counts.listing import Listing
from annotator.counts.measures import Measure, Per
from annotator.explore import passages
from annotator.explore.compare import charts, contrast, excerpts, finding
from annotator.explore.compare.forms import CompareForm, VersesForm
from annotator.explore.compare.question import OTHERS, Question, key_of
from annotator.explore.selection import NO_GROUPS, Group
from annotator.explore.subset import Subset
from annotator.explore.views.charts import ENTRIES_A_PAGE, chart_response
from annotator.explore.views.opening import Context, explore_view, without_figures
from annotator.web.access import Request, View
from annotator.web.parameters import paginate
from corpora.verse import InputError

_MOST_VALUES_OFFERED = 200
_Page = Callable[[Request, Question, Context], HttpResponseBase]


def _question_view(form_class: type[CompareForm]) -> Callable[[_Page], View]:
    """Decorate a view that gets a question. If that names something which the corpus lacks, the page says so."""

    def decorate(view: _Page) -> View:
        @explore_view(form_class)
        @wraps(view)
        def guarded(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
            try:
                return view(request, Question(subset, context["asked"]), context)
            except InputError as error:
                context["form"].add_error(None, str(error))
                return without_figures(request, context)

        return guarded

    return decorate


def _lacking_value(question: Question) -> str:
    is_lacking = question.asked["share"] and question.value is None
    return _("Nothing that is counted here has the value “%s”.") % question.asked["share"][:80] if is_lacking else ""


@_question_view(CompareForm)
def compare(request: Request, question: Question, context: Context) -> HttpResponseBase:
    if question.asked["by"] == NO_GROUPS:
        chart = charts.ranking(question)
    else:
        table = charts.Table(question)
        chart, pair = table.chart(), question.contrasted
        context |= {"has_groups": True, "lacking_value": _lacking_value(question)}
        _offer(context["form"], question)
        if isinstance(pair, str):
            context["no_contrast"] = pair
        else:
            context["contrast"] = found = contrast.Contrast(table, chart, pair)
            context["reservations"] = list(finding.reservations(question))
            chart = replace(chart, finding=finding.in_words(found), last_record=found.record)
    return chart_response(request, question.subset, context, chart, "explore/compare/compare.html")


def _offer(form: CompareForm, question: Question) -> None:
    """Fill the menus of values and groups."""
    values = [*question.values[:_MOST_VALUES_OFFERED], *([] if question.value is None else [question.value])]
    shares = [(key_of(value), Truncator(label).chars(40)) for value, label in question.labels(values).items()]
    groups = [(key, group.label) for key, group in question.filled.items() if key]
    form.fields["share"].widget.choices = [("", _("The commonest")), *shares]
    form.fields["group1"].widget.choices = [("", "–"), *groups]
    form.fields["group2"].widget.choices = [("", _("All others")), *groups]
    first, second = question.contrasted_keys
    form.show(group1=first, group2="" if second == OTHERS else second)


@_question_view(VersesForm)
def verses(request: Request, question: Question, context: Context) -> HttpResponseBase:
    figures, group = question.subset.figures, _group(question)
    what, measure, wanted = _wanted(question)
    page = paginate(request, Listing(figures, measure, question.mask(group), wanted), ENTRIES_A_PAGE)
    if measure.per is Per.POEM:
        context["excerpts"] = excerpts.excerpts(page, lettered=question.asked["left_out"] != Gap.UNKNOWN_LANGUAGE)
    else:
        context["entries"] = passages.entries(page)
    context |= {"page": page, "question": question, "what": what, "group": group}
    charted = {"share": question.asked["charted"]} if question.asked["charted"] else {}
    context["back"] = question.url("explore_compare", {**charted, **question.pair})
    return render(request, "explore/compare/verses.html", context)


def _group(question: Question) -> Group:
    outside = question.asked["outside"]
    if (key := outside or question.asked["group"]) not in question.groups:
        raise InputError(_("These poems have no group “%s”. Choose again.") % key)
    if outside:
        return question.others(key)._replace(label=_("All but “%s”") % question.groups[key].label)
    return question.groups[key]


def _wanted(question: Question) -> tuple[str, Measure, Callable[[str], bool]]:
    """Return what to call the verses that are asked for, and the measure and values that select them."""
    asked, reasons, value = question.asked, question.subject.left_out, question.value
    if lacking := _lacking_value(question):
        raise InputError(lacking)
    if reason := asked["left_out"]:
        if reason not in reasons:
            raise InputError(_("Nothing that is counted here has the value “%s”.") % reason[:80])
        return _("Left out: %s.") % reasons[reason], question.whole, lambda each: each == reason
    if value is not None:
        return question.labels([value])[value], question.measure, lambda each: each == value
    if asked["rest"]:
        shown = question.labels(question.column_values)
        what = _("Any but these: %s") % ", ".join(shown.values())
        return what, question.measure, lambda each: question.is_counted(each) and each not in shown
    return "", question.whole, question.is_counted
