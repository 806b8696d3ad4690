"""Load a corpus's poems with their gold or with the model's schemes."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Exists, OuterRef

from annotator.explore.categories import Source, StanzaKind
from annotator.gold.reading import gold_texts
from annotator.models import Gold
from corpora import texts, verse
from corpora.models import Corpus, Unit

if TYPE_CHECKING:
    from scoring.srn import Tagger

_BATCH = 300


class LoadedPoem(NamedTuple):
    """A poem with its schemes. `left_out` is a reason that holds for all its stanzas."""

    text: texts.Text
    poem: verse.Poem
    left_out: StanzaKind | None


def gold_sources(corpus: Corpus) -> list[Source]:
    """Return the sources of gold that have something of their own to count."""
    # Not a join, which would go through all stanzas of a large corpus that has none.
    gold = Gold.objects.filter(Exists(Unit.objects.filter(pk=OuterRef("unit"), poem__corpus=corpus)))
    found = {Source.GOLD: gold.read(), Source.WITH_UNREAD: gold.unread()}
    return [source for source, rows in found.items() if rows.exists()]


def batches(corpus: Corpus, source: Source, tagger: "Tagger") -> Iterator[list[LoadedPoem]]:
    found: Iterator[LoadedPoem]
    if source != Source.SUGGESTIONS:
        with_gold = gold_texts(corpus.poems.all(), unread=source == Source.WITH_UNREAD)
        found = (LoadedPoem(text, poem, None) for text, poem in with_gold)
    else:
        found = _suggested(corpus, tagger)
    while batch := list(islice(found, _BATCH)):
        yield [one._replace(left_out=StanzaKind.DUPLICATE) if one.text.poem.duplicate_of_id else one for one in batch]


def _suggested(corpus: Corpus, tagger: "Tagger") -> Iterator[LoadedPoem]:
    """Tag the poems afresh. Stored suggestions lack rhymes across stanzas, and may be from two models or missing."""
    for batch in texts.batches(corpus.poems.all()):
        for text, result in zip(batch, tagger.tag_many([text.plain() for text in batch]), strict=True):
            poem = result.poem
            poem.scheme = result.scheme
            for stanza, suggestion in zip(poem.stanzas, result.stanzas, strict=True):
                stanza.scheme = suggestion.scheme
            yield LoadedPoem(text, poem, StanzaKind.UNKNOWN_LANGUAGE if result.warning else None)
