"""The form that draws a sample, and the search that it is for."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.accepting import candidates, sampling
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
    return sampling.Search(poems, query.urlencode(), worklists.search_in_words(corpus, query))
