"""The tab Kinds: Compare's charts of kinds, cadences and correspondences, with fewer controls."""

from typing import Any

from django import forms
from django.http import HttpResponseBase

from annotator.explore import shares
from annotator.explore.compare import charts
from annotator.explore.compare.question import Question
from annotator.explore.compare.subjects import SUBJECTS
from annotator.explore.forms import ChartForm
from annotator.explore.subset import Subset
from annotator.explore.views.charts import chart_response
from annotator.explore.views.opening import Context, explore_view
from annotator.sounds import measures
from annotator.web.access import Request

_SUBJECTS = ("kinds", "cadences", "vowels", "consonants", "eye_rhymes")
_COMMONEST = 10


class KindsForm(ChartForm):
    what = forms.ChoiceField(choices={key: key for key in _SUBJECTS}, widget=forms.HiddenInput, required=False)


def _question(subset: Subset, key: str) -> Question:
    return Question(subset, {"count": key} | dict.fromkeys(["share", "group1", "group2", "poem_lines"], ""))


@explore_view(KindsForm)
def kinds(request: Request, subset: Subset, context: Context) -> HttpResponseBase:
    question = _question(subset, context["asked"]["what"] or _SUBJECTS[0])
    context["compare_url"] = question.url("explore_compare")
    context["charts"] = [(key, SUBJECTS[key].name, key == question.asked["count"]) for key in _SUBJECTS]
    if "to" not in request.GET and question.asked["count"] == "kinds":
        context["correspondences"] = [_commonest(_question(subset, key)) for key in ("vowels", "consonants")]
    return chart_response(request, subset, context, charts.Table(question).chart(), "explore/kinds.html")


def _commonest(question: Question) -> dict[str, Any]:
    """Return the commonest correspondences, each with its number of pairs and the address of their verses."""
    found = shares.commonest(question.tally, question.subset.chosen)[:_COMMONEST]
    rows = [
        (measures.sound_name(value), number, question.url("explore_compare_verses", {"share": value}))
        for value, number in found
    ]
    return {"title": question.title, "rows": rows, "url": question.url("explore_compare", {"by": "none"})}
