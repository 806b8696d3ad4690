"""The API's routes for campaigns, their annotations and their agreement."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict
from ninja import Field, Query, Router, Schema

from annotator import agreement
from annotator.api.common import Id, Page, Paging, SchemeOut, page
from annotator.campaigns import comparing
from annotator.models import Annotation, Campaign
from annotator.web.access import Request, curated_campaign, curated_corpus, curates, membership_in
from annotator.work import answers, assignments, payloads
from annotator.work import forms as work_forms
from annotator.work.member_status import Stop
from corpora.models import Scope

router = Router(tags=["annotations"])


class CampaignOut(Schema):
    id: int
    corpus_id: int
    name: str
    scope: Scope
    assonance: bool
    overlap: int
    quota: int | None
    deadline: datetime | None
    closed: bool


class AnnotationOut(Schema):
    id: int
    unit_id: int
    campaign_id: int | None = Field(description="Null for a source file's label")
    annotator: str = Field(alias="annotator.pseudonym")
    state: Annotation.State
    number: int = Field(description="The revision's number")
    scheme: SchemeOut | None
    text_revision: int
    blind: bool
    shown_scheme: SchemeOut | None
    shown_model: str
    doubt: bool
    comment: str
    seconds: float | None
    saved_at: datetime


class AnswerIn(Schema):
    ticket: str = Field(description="From the unit, as `next` sent it")
    token: str = Field(description="Unique to this answer, so that sending it twice stores it once")
    scheme: str = Field("", description="In letters, such as `abab`")
    base: int = Field(0, description="The number of the revision that it replaces")
    skip: bool = Field(False, description="Give no scheme. A saved answer stays, unless `withdraw` is set too")
    withdraw: bool = Field(False, description="With `skip`: take back the saved answer, and hand the unit on")
    doubt: bool = False
    comment: str = ""
    seconds: float = 0


class ReceiptOut(Schema):
    state: Annotation.State
    message: str
    annotation: AnnotationOut


@router.get("/campaigns", response=Page[CampaignOut])
def list_campaigns(request: Request, paging: Query[Paging]) -> Any:
    """A curator gets all; others get their own."""
    found = Campaign.objects.filter(corpus__deleted_at=None).order_by("pk")
    return page(found if request.user.is_curator else found.filter(memberships__user=request.user), paging)


def _live() -> QuerySet[Annotation]:
    found = Annotation.objects.filter(unit__retired=False, unit__poem__visible=True)
    return found.select_related("annotator").order_by("pk")


@router.get("/corpora/{int:corpus_id}/annotations", response=Page[AnnotationOut])
def list_corpus_annotations(request: Request, corpus_id: Id, paging: Query[Paging]) -> Any:
    return page(_live().filter(unit__poem__corpus=curated_corpus(request.user, corpus_id)), paging)


@router.get("/campaigns/{int:campaign_id}/annotations", response=Page[AnnotationOut])
def list_campaign_annotations(request: Request, campaign_id: Id, paging: Query[Paging]) -> Any:
    """A student gets only their own."""
    if curates(request.user, campaign_id):
        return page(_live().filter(campaign=curated_campaign(request.user, campaign_id)), paging)
    member = membership_in(request.user, campaign_id)
    return page(_live().filter(campaign=member.campaign, annotator=request.user), paging)


@router.post("/campaigns/{int:campaign_id}/next", response=dict[str, Any])
def next_work(request: Request, campaign_id: Id) -> Any:
    """Claim a poem: `sheet` has its units, each with a `ticket`. If there is none, `stop` says why."""
    member = membership_in(request.user, campaign_id)
    work = assignments.next_assignment(member)
    return {"stop": asdict(work)} if isinstance(work, Stop) else {"sheet": payloads.assignment_json(member, work)}


@router.post("/campaigns/{int:campaign_id}/annotations", response=ReceiptOut)
def submit_answer(request: Request, campaign_id: Id, given: AnswerIn) -> Any:
    member, data = membership_in(request.user, campaign_id), QueryDict(mutable=True)
    data.update({name: str(value) for name, value in given.dict().items()})
    return answers.submit(member, work_forms.submission(data))


@router.get("/campaigns/{int:campaign_id}/agreement", response=dict[str, Any], tags=["agreement"])
def get_agreement(
    request: Request,
    campaign_id: Id,
    answers: comparing.Selection = comparing.Selection.BLIND,
    min_shared: Id = comparing.DEFAULT_MINIMUM,
) -> Any:
    """The figures of the agreement page, in the form of `abbacus agreement --json`."""
    found = comparing.compare(curated_campaign(request.user, campaign_id), answers, min_shared=min_shared)
    names: dict[Any, str] = {pk: user.pseudonym for pk, user in found.people.items()}
    return {"answers": answers.value, **agreement.to_json(found.report, name=names.__getitem__)}
