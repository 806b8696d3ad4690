"""Filter poems by their form: that of their gold if every stanza has some, or else that of the model's suggestion.

These forms have a counting of their own, which seeks no pairs and so is much quicker than one for Explore.
"""

from django.db.models import QuerySet

from annotator.counts import freshness
from annotator.counts.categories import FORMS
from annotator.models.counts import CountedPoem, Counting
from corpora.models import Corpus


def named(corpus: Corpus) -> QuerySet[CountedPoem]:
    """Return the rows with each poem's `form`, empty if it has none. Ask `is_complete` before trusting them."""
    counting = Counting.objects.filter(corpus=corpus, source=FORMS).values("pk")
    return CountedPoem.objects.filter(counting__in=counting)


def is_complete(corpus: Corpus) -> bool:
    """Tell whether every poem has its present form. If not, a job is asked to name those that are due."""
    counting = freshness.complete_counting(corpus, FORMS)
    if counting and freshness.is_current(counting):
        return True
    freshness.request(corpus, FORMS)
    return False
