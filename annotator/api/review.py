"""The API's routes for flags and decisions."""

from typing import Annotated, Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema

from annotator.api.common import Id, LineOut, Page, Paging, SchemeOut, page
from annotator.gold import standing
from annotator.review import decisions, queue, redoing
from annotator.review.desk import open_unit
from annotator.web.access import Request, curated_corpus
from corpora.models import Unit
from corpora.verse import notation

router = Router(tags=["flags"])

_Code = Annotated[str, Field(pattern="^[a-z_]*$")]


class FlagOut(Schema):
    code: str
    lines: list[int] = Field(description="Indexes in the unit's lines")
    p_rhyme: float | None = None
    p_assonance: float | None = None


class ItemOut(Schema):
    unit_id: int
    lines: list[LineOut] = Field(alias="unit.lines")
    doubt: float
    flags: list[FlagOut]
    scheme: SchemeOut | None
    proposal: SchemeOut | None
    model_version: str


class DeskOut(Schema):
    lines: list[LineOut]
    gold: SchemeOut | None
    stamp: str = Field(description="Changes with the unit's text, answers and gold")


class GoldIn(Schema):
    scheme: str = Field(description="In letters, such as `abab`")
    stamp: str = Field(description="As it was when you looked at the unit")


class DecisionOut(Schema):
    id: int


@router.get("/corpora/{int:corpus_id}/flags", response=Page[ItemOut])
def list_flags(request: Request, corpus_id: Id, paging: Query[Paging], code: _Code = "") -> Any:
    """The review queue, most doubtful first."""
    found = queue.open_items(curated_corpus(request.user, corpus_id), filters=queue.Filters(reason=code))
    return page(found.select_related("unit"), paging)


def _unit(request: Request, corpus_id: int, unit_id: int) -> Unit:
    return get_object_or_404(Unit.objects, poem__corpus=curated_corpus(request.user, corpus_id), pk=unit_id)


@router.get("/corpora/{int:corpus_id}/units/{int:unit_id}", response=DeskOut)
def get_unit(request: Request, corpus_id: Id, unit_id: Id) -> Any:
    if not (desk := open_unit(_unit(request, corpus_id, unit_id))):
        raise Http404
    record = desk.record
    gold = standing.of_unit(record.unit)
    return {
        "lines": record.unit.lines,
        "gold": gold and gold.scheme,
        "stamp": decisions.version_stamp(record),
    }


@router.post("/corpora/{int:corpus_id}/units/{int:unit_id}/gold", response=DecisionOut)
def confirm_gold(request: Request, corpus_id: Id, unit_id: Id, given: GoldIn) -> Any:
    """Make the scheme the unit's gold, which closes its flags. 409 if the unit has changed since `stamp`."""
    unit = _unit(request, corpus_id, unit_id)
    return decisions.confirm(unit, notation.parse(given.scheme), request.user, seen=given.stamp)


@router.post("/corpora/{int:corpus_id}/decisions/{int:decision_id}/undo", response=DecisionOut)
def undo_decision(request: Request, corpus_id: Id, decision_id: Id) -> Any:
    decision = get_object_or_404(curated_corpus(request.user, corpus_id).decisions, pk=decision_id)
    decisions.undo(decision, request.user)
    return decision


@router.post("/corpora/{int:corpus_id}/decisions/{int:decision_id}/redo", response=DecisionOut)
def redo_decision(request: Request, corpus_id: Id, decision_id: Id) -> Any:
    """Set an undone decision's gold again, except where there is later work. 409 if that leaves nothing."""
    decision = get_object_or_404(curated_corpus(request.user, corpus_id).decisions, pk=decision_id)
    redoing.redo(decision, request.user)
    return decision
