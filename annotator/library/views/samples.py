"""The sample page: rules, a chart of what they draw, and saving it."""

import hashlib
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotator.library import deletion, sample_chart, samples
from annotator.library.forms import CorpusForm, SampleForm
from annotator.web.access import Request, corpus_view
from annotator.web.parameters import form_data
from corpora.models import Corpus


@corpus_view
def sample(request: Request, corpus: Corpus) -> HttpResponse:
    form = SampleForm(request.GET.dict())
    context: dict[str, Any] = {"corpus": corpus, "form": form}
    if not form.is_valid():
        return render(request, "library/sample.html", context)
    drawn = samples.draw(corpus, form.rules, seed := form.cleaned_data["seed"])
    mark = hashlib.sha256(repr(drawn.keys).encode()).hexdigest()
    name = deletion.unused_name(_("Sample of %s") % corpus.name)
    naming = CorpusForm(form_data(request), initial={"name": name})
    naming.fields["name"].widget.attrs.pop("autofocus")
    if naming.is_valid() and drawn.keys:
        if request.POST.get("mark") == mark:
            name = naming.cleaned_data["name"]
            return redirect(samples.save(corpus, drawn.keys, name=name, rules=form.rules, seed=seed, by=request.user))
        naming.add_error("name", _("The corpus has changed, and the sample with it. Look at it again, then save."))
    context |= {"sample": drawn, "chart": sample_chart.build(drawn, form.rules), "naming": naming, "mark": mark}
    return render(request, "library/sample.html", context)
