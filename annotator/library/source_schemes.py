"""Offer the curator a source file's scheme that does not count yet, but fits the lines as they are now."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from annotator import annotations, signals
from annotator.editing.storing import locked_for_edit
from annotator.editing.working_copy import has_unusable_scheme
from annotator.importing import labels
from annotator.models import Annotation, Revision, User
from corpora import texts
from corpora.models import Poem, Unit
from corpora.verse import InputError, Scheme, SchemeError, source_notation
from corpora.verse.poem import UNUSABLE_SCHEME


@dataclass(frozen=True)
class Offer:
    """A scheme that the curator may accept. `annotator` is the username under which it would count."""

    unit: Unit
    scheme: Scheme
    annotator: str


def offers(text: texts.Text) -> list[Offer]:
    """Return the labels that an edit sent back, and the file's letters where they now have the stanza's length."""
    stored = defaultdict(list)
    for label in Annotation.objects.filter(unit__poem=text.poem, campaign=None).select_related("annotator"):
        stored[label.unit_id].append(label)
    found = []
    for unit in text.units:
        returned = [a for a in stored[unit.pk] if a.state == Annotation.State.RETURNED and a.scheme]
        found += [Offer(unit, label.scheme, label.annotator.username) for label in returned]
        if unit.source_scheme and (offer := _from_file(text.poem, unit)):
            own = [a for a in stored[unit.pk] if a.annotator.username == offer.annotator and a.scheme]
            found += [] if own else [offer]
    return found


def _from_file(poem: Poem, unit: Unit) -> Offer | None:
    if not poem.source or (unit.revision == 1 and not has_unusable_scheme(unit)):
        return None
    try:
        scheme = source_notation.parse(unit.source_scheme, poem.source.notation or "tei")
    except SchemeError:
        return None
    name = poem.source.options.get("annotator", labels.SOURCE_NAME).strip()
    return Offer(unit, scheme, name) if len(scheme) == len(unit.lines) else None


def accept_offer(poem: Poem, unit_id: int, annotator: str, *, version: int, by: User | None = None) -> None:
    """Make an offered scheme the source's annotation, and gold if its file was imported as gold."""
    with locked_for_edit(poem, version) as text:
        if not (offer := next((o for o in offers(text) if (o.unit.pk, o.annotator) == (unit_id, annotator)), None)):
            raise InputError(_("The source’s scheme does not fit this stanza, or counts already."))
        unit, user = offer.unit, labels.annotator_named(annotator)
        label = unit.annotations.filter(campaign=None, annotator=user).first() or Annotation(annotator=user)
        label.unit, label.scheme, label.state, label.note = unit, offer.scheme, Annotation.State.SUBMITTED, ""
        annotations.save([label], Revision.Reason.IMPORT, by=by)
        said = poem.source.options if poem.source else {}
        as_gold = said.get("annotator") == annotator and said["as_gold"]
        labels.store([labels.SourceLabel(unit, offer.scheme, user, as_gold)])
        unit.problems = [problem for problem in unit.problems if problem["code"] != UNUSABLE_SCHEME]
        unit.save(update_fields=["problems"])
        texts.summarise(text)
        poem.save()
        signals.poems_added.send(Poem, corpus=poem.corpus)
