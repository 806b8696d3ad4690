"""Lock a poem, and store its stanzas as an edit leaves them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from annotator import annotations, signals
from annotator.editing.scheme_mapping import LineChanges
from annotator.editing.working_copy import Stanza, WorkingCopy
from annotator.models import User
from corpora import jobs, texts
from corpora.models import Poem, Unit
from corpora.verse import InputError
from scoring.models import Suggestion


class PoemChanged(InputError):
    """The poem has changed since the curator looked at it."""

    def __init__(self) -> None:
        super().__init__(_("The poem was changed meanwhile, so this was not saved. Here it is as it stands now."))


@contextmanager
def locked_for_edit(poem: Poem, version: int) -> Iterator[texts.Text]:
    """Lock the poem and its units in a transaction, and yield its text. Raise PoemChanged if `version` is old."""
    with transaction.atomic():
        if not Poem.objects.filter(pk=poem.pk, version=version).update(version=version + 1):
            raise PoemChanged
        poem.refresh_from_db()
        annotations.lock(Unit.with_hidden.filter(poem=poem).values_list("pk", flat=True))
        yield texts.load([poem])[0]


def store(text: texts.Text, working: WorkingCopy) -> tuple[LineChanges, list[Unit]]:
    """Save the working copy. Return how the lines moved, and the units that changed, came or went."""
    old = {unit.pk: unit.lines for unit in text.units}
    units = {unit.pk: unit for unit in (*text.stanzas, *Unit.with_hidden.filter(poem=text.poem, retired=True))}
    kept = [units[stanza.pk] if stanza.pk else Unit(poem=text.poem, revision=0) for stanza in working.stanzas]
    touched = [unit for n, unit in enumerate(kept) if _store_stanza(unit, working.stanzas[n], n)]
    for unit in set(text.stanzas) - set(kept):
        unit.retired = True
        unit.save(update_fields=["retired"])
        touched.append(unit)
    text.stanzas = kept
    lines = texts.whole_lines(kept)
    if text.whole and text.whole.lines != lines:
        text.whole.lines, text.whole.revision = lines, text.whole.revision + 1
        text.whole.save(update_fields=["lines", "revision"])
        touched.append(text.whole)
    text.poem.next_line_id = working.next_line_id
    save_poem(text)
    return LineChanges(old, {line["id"]: line for line in lines}, working.joined_into), touched


def _store_stanza(unit: Unit, stanza: Stanza, position: int) -> bool:
    is_new_text = unit.retired or unit.lines != stanza.lines
    if is_new_text or unit.position != position or Stanza.from_unit(unit) != stanza:
        unit.lines, unit.source_scheme = stanza.lines, stanza.source_scheme
        unit.problems, unit.repairs = stanza.problems, stanza.repairs
        unit.position, unit.retired, unit.revision = position, False, unit.revision + is_new_text
        unit.save()
    return is_new_text


def save_poem(text: texts.Text) -> None:
    """Save the poem with the counts and the search index of its present stanzas."""
    text.poem.first_fingerprint = text.poem.first_fingerprint or text.poem.fingerprint
    texts.summarise(text)
    text.poem.save()
    texts.index(text)


def notify_text_changed(poem: Poem, by: User | None) -> None:
    signals.text_changed.send(Poem, poem=poem, by=by)
    suggest_again(poem)


def suggest_again(poem: Poem) -> None:
    """Queue new suggestions for the whole poem, since a stanza's suggestion also depends on the other stanzas."""
    Suggestion.objects.filter(unit__poem=poem).delete()
    for assonance in {False, poem.corpus.campaigns.filter(assonance=True).exists()}:
        jobs.enqueue("suggest", corpus=poem.corpus, first=poem.pk, last=poem.pk, assonance=assonance)
