"""Builds a poem as the workbench receives it, with its gold and the grey letters to accept."""

from typing import Any

from django.utils.translation import gettext as _

from annotator.gold import standing
from annotator.review import decisions, records
from annotator.review.records import PoemRecord, UnitRecord
from annotator.solo import offers
from annotator.solo.tickets import Ticket
from annotator.solo.worklists import Worklist
from annotator.web import reader_messages
from annotator.work import payloads, sent_units
from corpora.models import Job, Poem, Scope
from corpora.verse import notation
from scoring import suggestions
from scoring.models import Suggestion


def poem_json(worklist: Worklist, poem: Poem) -> dict[str, Any]:
    (found,) = records.load([poem])
    shown = [found.whole] if found.whole and worklist.scope_in(poem) == Scope.POEM else found.stanzas
    waiting = set(worklist.waiting_in(poem).values_list("pk", flat=True))
    suggested = suggestions.current(record.unit.pk for record in shown)
    unread = {pk: gold.scheme for pk, gold in standing.of_texts([found.text], unread=True).items() if gold.is_unread}
    units = []
    for record in shown:
        unit, is_todo = record.unit, record.unit.pk in waiting
        data = {"id": unit.pk, "lines": payloads.lines_json(unit.lines, poem.language), "todo": is_todo}
        if worklist.may_change(unit):
            suggestion = suggested.get(unit.pk)
            offer = offers.offer(found, record, suggestion, unread.get(unit.pk)) if is_todo else None
            data["words"] = sent_units.end_words_digest(unit)
            data |= _offer_json(record, offer, suggestion) if offer else _no_offer_json(found, record, is_todo)
            data |= gold_json(record)
        units.append(data)
    warning = next((each.warning for each in suggested.values() if each.warning), "")
    is_suggesting = Job.objects.filter(corpus=poem.corpus_id, kind__in=("suggest", "whole_poems"), state__in=Job.OPEN)
    return payloads.heading_json(poem) | {
        "kind": "reading",
        "poem": poem.pk,
        "url": poem.get_absolute_url(),
        "warning": reader_messages.translated(warning) if warning else "",
        "pending": bool(waiting - set(suggested)) and is_suggesting.exists(),
        "units": units,
    }


def gold_json(record: UnitRecord) -> dict[str, Any]:
    """Return the part of a unit that a save changes. To the workbench, read gold is the saved answer."""
    data: dict[str, Any] = {"id": record.unit.pk, "stamp": decisions.version_stamp(record), "answer": None}
    if record.standing:
        blank = {"number": 0, "doubt": False, "comment": "", "broken": [], "note": ""}
        data["answer"] = {"state": "submitted", "scheme": payloads.scheme_json(record.standing.scheme), **blank}
        data |= {"caption": f"{_('Gold')}: {record.standing.get_basis_display()}", "note": ""}
    return data


def _offer_json(record: UnitRecord, offer: offers.Offer, suggestion: Suggestion | None) -> dict[str, Any]:
    captions = {
        "model": _("Suggestion"),
        "file": _("The file’s scheme"),
        "unread": _("Accepted unread"),
        "stanzas": _("Suggestion, with the stanzas’ schemes"),
    }
    same = offer.suggestion
    model = same.model_version if same and offer.origin != "file" else ""
    confidence = same.confidence if same and not same.warning else None
    data = {
        "ticket": Ticket(record.unit.pk, offer.scheme, model).sign(),
        "suggestion": {"scheme": payloads.scheme_json(offer.scheme), "confidence": confidence},
        "caption": captions[offer.origin],
    }
    if offer.origin == "file" and suggestion and not same:
        data["note"] = _("The model suggests %(scheme)s instead.") % {"scheme": notation.write(suggestion.scheme)}
    return data


def _no_offer_json(poem: PoemRecord, record: UnitRecord, is_todo: bool) -> dict[str, Any]:
    notes = []
    if schemes := dict.fromkeys(notation.write(vote.scheme) for vote in offers.votes_on(poem, record)):
        notes.append(_("Given so far: %(schemes)s.") % {"schemes": ", ".join(schemes)})
    if not is_todo:
        notes.append(_("A campaign’s answers are settled in the review. A scheme that you type here overrules them."))
    return {"ticket": Ticket(record.unit.pk).sign(), "note": " ".join(notes)}
