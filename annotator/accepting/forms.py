"""The form that draws a sample, and the search that it is for."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.accepting import candidates, sampling
from annotator.library import poem_search
from annotator.library.forms import SearchForm
from annotator.solo import worklists
from corpora.models import Corpus


class DrawForm(forms.Form):
    percent = forms.TypedChoiceField(
        choices=[(percent, percent) for percent in candidates.THRESHOLDS],
        coerce=int,
        initial=90,
        error_messages=dict.fromkeys(["required", "invalid_choice"], _("Choose one of the confidences.")),
    )
    size = forms.IntegerField(
        label=_("Size of the sample"),
        initial=sampling.USUAL_SIZE,
        min_value=sampling.SMALLEST,
        max_value=sampling.LARGEST,
        help_text=_(
            "If you find no mistake among 60, up to 6 in 100 of the rest may still be wrong. Among 200, up to 2 in 100."
        ),
    )


def search_in(corpus: Corpus, address: QueryDict) -> sampling.Search:
    """Return the search that a query string from the list of poems asks for."""
    query = worklists.search_asked(address)
    poems = worklists.searched(corpus, query)
    return sampling.Search(poems, query.urlencode(), "; ".join(_in_words(corpus, SearchForm(corpus, query))))


def _in_words(corpus: Corpus, form: SearchForm) -> list[str]:
    """Return each condition of a valid search in words, such as "Author: Opitz"."""
    query = form.query()
    if query is None:
        return []
    source = corpus.sources.filter(pk=query.source or 0).first()
    campaign = corpus.campaigns.filter(pk=query.campaign or 0).first()
    values = {
        form.fields["at_end" if query.at_end else "word"].label: query.word,
        **{form.fields[name].label: form.data.get(name) for name in ("author", "first_year", "last_year", "scheme")},
        form.fields["state"].label: poem_search.STATES.get(query.state),
        _("File"): source and source.name,
        _("Campaign"): campaign,
    }
    return [*(f"{label}: {value}" for label, value in values.items() if value), *form.field_form.descriptions()]
