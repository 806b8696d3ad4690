"""Builds the JSON that the workbench receives. Only the student's own answers go in, never source labels."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from annotator.models import Annotation, Membership
from annotator.work import sent_units, spelling
from annotator.work.assignments import Assignment
from corpora.models import Poem, StoredLine, Unit
from corpora.verse import Scheme, notation
from scoring.models import Suggestion


def assignment_json(member: Membership, assignment: Assignment) -> dict[str, Any]:
    campaign = member.campaign
    poem = Poem.with_hidden.get(pk=assignment.poem_id)
    # The poem may have been removed since it was assigned.
    in_poem = Unit.with_hidden.filter(Q(retired=False) | Q(removed=True), poem=poem.pk, scope=campaign.scope)
    units = list(in_poem.order_by("position"))
    answers = Annotation.objects.filter(campaign=campaign.pk, annotator=member.user_id, unit__in=[u.pk for u in units])
    own = {annotation.unit_id: annotation for annotation in answers}
    # An answer that was made without a suggestion is revised without one.
    unanswered = [pk for pk in assignment.unit_ids if pk not in own or own[pk].scheme is None]
    shown = {} if assignment.blind else _suggestions(unanswered, campaign.assonance)
    for unit in units:
        unit.poem = poem
    return heading_json(poem) | {
        "kind": assignment.kind,
        "units": [_unit(member, assignment, unit, own.get(unit.pk), shown.get(unit.pk)) for unit in units],
    }


def heading_json(poem: Poem) -> dict[str, Any]:
    byline = ", ".join(str(part) for part in (poem.author, poem.date or poem.year) if part)
    return {"title": poem.title, "byline": byline, "language": poem.language}


def lines_json(stored: Sequence[StoredLine], language: str) -> list[dict[str, Any]]:
    return [line | {"modern": _modern(line, language)} for line in stored]


def scheme_json(scheme: Scheme | None) -> dict[str, Any] | None:
    if scheme is None:
        return None
    tokens, joins = notation.letters(scheme, dashes=True)
    return {"letters": tokens, "joins": joins}


def answer_json(annotation: Annotation) -> dict[str, Any]:
    return {
        "state": annotation.state,
        "number": annotation.number,
        "scheme": scheme_json(annotation.scheme),
        "doubt": annotation.doubt,
        "comment": annotation.comment,
        "broken": annotation.broken_lines,
        "note": annotation.note if annotation.state == Annotation.State.RETURNED else "",
    }


def _suggestions(unit_ids: Sequence[int], assonance: bool) -> dict[int, Suggestion]:
    return {each.unit_id: each for each in Suggestion.objects.filter(unit__in=unit_ids, assonance=assonance)}


def _unit(
    member: Membership, assignment: Assignment, unit: Unit, own: Annotation | None, suggestion: Suggestion | None
) -> dict[str, Any]:
    # Another tab may have answered it since it was assigned.
    settled = own is not None and own.state == Annotation.State.SUBMITTED and assignment.kind != "revision"
    todo = unit.pk in assignment.unit_ids and not settled
    data: dict[str, Any] = {"id": unit.pk, "lines": lines_json(unit.lines, unit.poem.language), "todo": todo}
    if not todo and not own:
        return data
    shown, model = None, ""
    if suggestion and suggestion.text_revision == unit.revision:
        shown, model = suggestion.scheme, suggestion.model_version
        data["suggestion"] = {"scheme": scheme_json(shown), "confidence": round(suggestion.confidence, 3)}
    words = sent_units.end_words_digest(unit)
    sent = sent_units.SentUnit(
        member.pk, unit.pk, assignment.seat_id, words, assignment.blind, shown, model, unit.id_shift
    )
    return data | {"words": words, "ticket": sent.sign(), "answer": answer_json(own) if own else None}


def _modern(line: StoredLine, language: str) -> dict[str, str]:
    return {
        "text": spelling.modernise(line["text"], language),
        "end_word": spelling.modernise(line["end_word"], language),
    }
