"""Chooses the grey letters that a curator can accept for a unit. They never go against what a person has said."""

from dataclasses import dataclass, replace

from annotator.gold.merging import with_stanza
from annotator.review import consensus
from annotator.review.records import PoemRecord, UnitRecord, Vote
from corpora.verse import Scheme
from scoring.models import Suggestion


@dataclass(frozen=True)
class Offer:
    """`origin` is model, file, unread or stanzas. `suggestion` is there if the model has suggested these rhymes."""

    scheme: Scheme
    origin: str
    suggestion: Suggestion | None = None


def offer(poem: PoemRecord, record: UnitRecord, suggestion: Suggestion | None, unread: Scheme | None) -> Offer | None:
    """Return the gold that was accepted unread, or else the file's scheme, or else the model's suggestion.

    There is no offer if a person's scheme says otherwise: the curator must then type one.
    """
    votes = votes_on(poem, record)
    labels = [vote.scheme for vote in votes if vote.campaign is None]
    if unread:
        found = Offer(unread, "unread")
    elif labels:
        found = Offer(labels[0], "file")
    elif suggestion:
        found = Offer(suggestion.scheme, "model")
    else:
        return None
    if record is poem.whole and (merged := _with_stanzas(poem, found.scheme)) != found.scheme:
        found = Offer(merged, "stanzas")
    if any(consensus.differing_pairs(Vote.anonymous(found.scheme), vote) for vote in votes):
        return None
    is_suggested = suggestion is not None and suggestion.scheme.groups == found.scheme.groups
    return replace(found, suggestion=suggestion) if is_suggested else found


def votes_on(poem: PoemRecord, record: UnitRecord) -> list[Vote]:
    """Return the unit's answers and source labels, and for a stanza also its part of the whole poem's."""
    if not poem.whole or not poem.whole.answers or record is poem.whole:
        return record.answers
    span = next(span for stanza, span in poem.spans() if stanza is record)
    return [*record.answers, *(replace(vote, scheme=vote.scheme.select(span)) for vote in poem.whole.answers)]


def _with_stanzas(poem: PoemRecord, whole: Scheme) -> Scheme:
    """Return the whole poem's scheme, corrected by what people have said about its stanzas."""
    end_words = [line["end_word"] for unit in poem.text.stanzas for line in unit.lines]
    for stanza, span in poem.spans():
        said = stanza.gold_scheme or next((vote.scheme for vote in stanza.answers), None)
        if said and said.groups != whole.select(span).groups:
            whole = with_stanza(whole, span, said, end_words)
    return whole
