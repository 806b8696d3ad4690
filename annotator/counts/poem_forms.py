"""Filter poems by their form: that of their gold if every stanza has some, or else that of the model's suggestion.

These forms have a counting of their own, which seeks no pairs and so is much quicker than one for Explore.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.counts import freshness
from annotator.counts.categories import FORMS
from annotator.gold import standing
from annotator.models.counts import CountedPoem, Counting
from corpora import texts
from corpora.models import Corpus
from corpora.verse.forms import Rhymes
from scoring import suggestions


class KnownRhymes(NamedTuple):
    """The rhymes that a poem's form is named by."""

    text: texts.Text
    rhymes: Rhymes
    is_suggested: bool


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


def known_rhymes(batch: Sequence[texts.Text]) -> Iterator[KnownRhymes]:
    """Yield the rhymes of a few hundred poems as the counting takes them, for pages that name a form at once.

    It does not run the model, so it passes over the poems that have neither gold nor a stored suggestion yet.
    """
    gold, suggested = standing.of_texts(batch), suggestions.stored_poem_schemes(batch)
    for text in batch:
        poem = text.plain()
        poem.scheme = gold[text.whole.pk].scheme if text.whole and text.whole.pk in gold else None
        for stanza, unit in zip(poem.stanzas, text.stanzas, strict=True):
            stanza.scheme = gold[unit.pk].scheme if unit.pk in gold else None
        by_model = suggested.get(text.poem.pk)
        if rhymes := Rhymes.of(poem):
            yield KnownRhymes(text, rhymes, False)
        elif by_model and not by_model.is_guess and (rhymes := Rhymes.of(poem, by_model.scheme)):
            yield KnownRhymes(text, rhymes, True)
