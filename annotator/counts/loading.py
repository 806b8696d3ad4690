"""Load poems with their gold or with the model's schemes."""

from typing import TYPE_CHECKING, NamedTuple

from annotator.counts.categories import FORMS, Source
from annotator.gold import reading
from corpora import texts, verse
from corpora.models import Poem
from scoring import suggestions

if TYPE_CHECKING:
    from scoring.srn import Tagger


class LoadedPoem(NamedTuple):
    """A poem with its schemes. Suggested ones are a guess if the model does not know the language."""

    text: texts.Text
    poem: verse.Poem
    is_suggested: bool = False
    is_guess: bool = False


def load(poem_ids: list[int], source: str, tagger: "Tagger") -> list[LoadedPoem]:
    """Load those of a few hundred poems that are visible."""
    if source == Source.SUGGESTIONS:
        with reading.snapshot():
            batch = reading.load(poem_ids)
        return _suggested(batch, tagger)
    with_gold = reading.gold_texts(Poem.objects.filter(pk__in=poem_ids), unread=source == Source.WITH_UNREAD)
    found = [LoadedPoem(text, poem) for text, poem in with_gold]
    if source == FORMS:
        return [*filter(_is_whole, found), *_suggested([each.text for each in found if not _is_whole(each)], tagger)]
    return found


def _is_whole(loaded: LoadedPoem) -> bool:
    return all(stanza.scheme for stanza in loaded.poem.stanzas)


def _suggested(batch: list[texts.Text], tagger: "Tagger") -> list[LoadedPoem]:
    schemes, found = suggestions.poem_schemes(batch, tagger), []
    for text in batch:
        poem, suggested = text.plain(), schemes[text.poem.pk]
        poem.scheme = suggested.scheme
        for stanza, span in zip(poem.stanzas, poem.spans(), strict=True):
            stanza.scheme = suggested.scheme.select(span)
        found.append(LoadedPoem(text, poem, is_suggested=True, is_guess=suggested.is_guess))
    return found
