"""Bring stored poems' details up to date with a file that was uploaded again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from annotator.metadata import changes, details, kinds, settling
from annotator.metadata.drafts import Action, Definition, Draft
from annotator.models import User
from annotator.models.metadata import DetailsChange
from corpora import verse
from corpora.models import Corpus
from corpora.verse import fields


def update_details(
    corpus: Corpus, poems: Mapping[int, verse.Poem], *, subject: str, by: User | None = None
) -> DetailsChange | None:
    """Give stored poems, by their ids, the details and fields that were read for them, as one change.

    What a file leaves empty stays as it is. Return None if nothing differs.
    """
    if not poems:
        return None
    settling.settle(corpus)
    draft = Draft(corpus, Action.UPLOAD, subject)
    present = {pk: poem for pk, poem in poems.items() if pk in draft.poems}
    _define_new_fields(draft, present.values())
    for pk, poem in present.items():
        for key, value in differences(draft.poems[pk], poem).items():
            draft.set(pk, key, value)
    change = draft.store(by=by)
    if change.is_empty:
        change.delete()
        return None
    changes.save(change, by=by)
    return change


def differences(stored: details.Details, read: verse.Poem) -> details.Details:
    """Return the new values that the file has for a stored poem, by the keys of `details`."""
    given: details.Details = {
        details.TITLE: read.title,
        details.AUTHOR: read.author,
        details.LANGUAGE: read.language,
        **{details.field_key(name): value for name, value in read.fields.items()},
    }
    given = {key: value for key, value in given.items() if fields.as_text(value)}
    if read.year is not None:
        is_other_year = not stored[details.YEAR] or stored[details.YEAR][0] != read.year
        # A bare 1650 does not replace "c. 1650".
        if is_other_year or read.date:
            given[details.YEAR] = [read.year, read.date or ""]
        if is_other_year or read.year_of:
            given[details.YEAR_OF] = read.year_of and read.year_of.value
    return {key: new for key, new in given.items() if details.text(key, new) != details.text(key, stored.get(key))}


def _define_new_fields(draft: Draft, poems: Iterable[verse.Poem]) -> None:
    known = set(draft.corpus.fields.values_list("name", flat=True))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    on_author: set[str] = set()
    for poem in poems:
        on_author |= poem.author_fields
        for name in poem.fields:
            if name not in known:
                counts[name].update(fields.items(poem.fields[name]))
    for name, texts in counts.items():
        if texts:
            draft.define(None, Definition(id=None, name=name, kind=kinds.guess(texts), on_author=name in on_author))
