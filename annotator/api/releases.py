"""The API's routes for gold exports and releases."""

from datetime import datetime
from typing import Any, Literal

from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from ninja import Field, Query, Router, Schema, Status

from annotator.api.common import Id, Page, Paging, cleaned, page
from annotator.api.jobs import JobOut
from annotator.models import READ_BASES, Basis
from annotator.models.releases import Release
from annotator.releases import archive, exports, making
from annotator.releases.forms import ReleaseForm
from annotator.web import streams
from annotator.web.access import Request, curated_corpus
from annotator.web.downloads import attachment

router = Router(tags=["releases"])


class ReleaseIn(Schema):
    bases: list[Basis] = Field(list(READ_BASES))
    with_unread: bool = Field(False, description="Add the suggestions that were accepted unread")
    authors: list[str] = Field([], description="Each as “Family name, Given names (Affiliation) ORCID iD”")
    creators: str = Field("", description="Names for the citation, in place of the authors'")
    licence: str = ""
    doi: str = ""
    description: str = ""
    without_sources: bool = False
    without_answers: bool = False
    keep_source_schemes: bool = False
    noise_sample: int | None = Field(None, description="The id of the data card's sample; by default the largest")


class ReleaseOut(Schema):
    number: int
    format: int
    sha256: str
    size: int
    files: list[dict[str, Any]]
    card: dict[str, Any]
    created_at: datetime


@router.get("/corpora/{int:corpus_id}/gold")
def download_gold(
    request: Request,
    corpus_id: Id,
    to: Literal["pairs", "jsonl", "tei", "pgold", "graphml", "poepy"] = "jsonl",
    with_unread: bool = False,
) -> StreamingHttpResponse:
    """The present gold, as `abbacus export_gold` writes it. `with_unread` adds what was accepted unread.

    `graphml` is the network of rhyming words, for Gephi and networkx. `poepy` is the table that PoePy reads.
    """
    gold_set = exports.current(curated_corpus(request.user, corpus_id), exports.with_unread(()) if with_unread else ())
    return attachment(f"gold{exports.SUFFIXES[to]}", streams.encoded(exports.write(gold_set, to)))


@router.get("/corpora/{int:corpus_id}/releases", response=Page[ReleaseOut])
def list_releases(request: Request, corpus_id: Id, paging: Query[Paging]) -> Any:
    return page(curated_corpus(request.user, corpus_id).releases.order_by("number"), paging)


@router.post("/corpora/{int:corpus_id}/releases", response={202: JobOut})
def make_release(request: Request, corpus_id: Id, given: ReleaseIn) -> Any:
    corpus = curated_corpus(request.user, corpus_id)
    bases = [*given.bases, Basis.UNREAD] if given.with_unread else given.bases
    form = ReleaseForm(given.dict() | {"authors": "\n".join(given.authors), "bases": bases}, corpus=corpus)
    details = making.Details(**cleaned(form))
    return Status(202, making.start(corpus, details, by=request.user))


@router.get("/corpora/{int:corpus_id}/releases/{int:number}", response=ReleaseOut)
def get_release(request: Request, corpus_id: Id, number: Id) -> Release:
    return get_object_or_404(curated_corpus(request.user, corpus_id).releases, number=number)


@router.get("/corpora/{int:corpus_id}/releases/{int:number}/zip")
def download_release(request: Request, corpus_id: Id, number: Id) -> StreamingHttpResponse:
    release = get_release(request, corpus_id, number)
    return attachment(f"release-{number}.zip", archive.blocks(archive.checked_path(release)), size=release.size)
