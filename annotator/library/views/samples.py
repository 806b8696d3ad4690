"""The sample page: rules, a chart of what they draw, and saving it."""

import hashlib
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotator.library import deletion, sample_chart, samples
from annotator.library.forms import CorpusForm
from annotator.library.sample_form import SampleForm
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data
from corpora.models import Corpus
from corpora.verse import InputError

_NOT_RULES = ("csrfmiddlewaretoken", "mark", "draw")


@corpus_view
def sample(request: Request, corpus: Corpus) -> HttpResponse:
    """Draw by the rules in the address. A POST brings the rules as they stand in the form, to draw or to save."""
    form = SampleForm(corpus, request.GET)
    if request.method == "POST" and (drawing := _draw_first(request, corpus, form)):
        return drawing
    context: dict[str, Any] = {"corpus": corpus, "form": form, "field_form": form.field_form}
    context |= {"form_filter": form.form_filter, "is_naming": form.form_filter.is_waiting}
    if context["is_naming"] and request.method == "POST":
        messages.warning(request, _("Nothing was saved."))
    if not (recipe := form.recipe()) or context["is_naming"]:
        return render(request, "library/sample.html", context)
    try:
        drawn = samples.draw(corpus, recipe)
    except InputError as error:
        form.add_error(None, str(error))
        return render(request, "library/sample.html", context)
    mark = hashlib.sha256(repr(drawn.keys).encode()).hexdigest()
    name = request.GET.get("name") or deletion.unused_name(_("Sample of %s") % corpus.name)
    naming = CorpusForm(form_data(request), initial={"name": name}, use_required_attribute=False)
    naming.fields["name"].widget.attrs.pop("autofocus")
    if naming.is_valid() and drawn.keys:
        if request.POST.get("mark") == mark:
            name = naming.cleaned_data["name"]
            return redirect(samples.save(corpus, drawn.keys, name=name, rules=form.record(recipe), by=request.user))
        naming.add_error("name", _("The corpus has changed, and the sample with it. Look at it again, then save."))
    context |= {"sample": drawn, "chart": sample_chart.build(drawn, recipe), "naming": naming, "mark": mark}
    context |= {"recipe": recipe, "notes": samples.notes(corpus, recipe, drawn)}
    return render(request, "library/sample.html", context)


def _draw_first(request: Request, corpus: Corpus, shown: SampleForm) -> HttpResponse | None:
    """Redirect to the sample of the posted rules, unless the one that is shown has them and is to be saved."""
    if "seed" not in request.POST:
        return None  # It brings no rules, so those in the address hold.
    query = request.POST.copy()
    for name in _NOT_RULES:
        query.pop(name, None)
    if "draw" not in request.POST:
        if SampleForm(corpus, query).recipe() == shown.recipe():
            return None
        messages.warning(request, _("Not saved yet: you have changed the rules. Look at their sample, then save."))
    return redirect(f"{request.path}?{query.urlencode()}")
