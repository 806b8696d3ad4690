"""The API's routes for corpora, their poems and uploads."""

from datetime import datetime
from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import File, Query, Router, Schema, Status
from ninja.files import UploadedFile

from annotator.api.common import Id, LineOut, Page, Paging, SchemeOut, cleaned, page
from annotator.api.jobs import JobOut
from annotator.gold import standing
from annotator.importing.forms import SaveForm
from annotator.importing.uploads import steps
from annotator.importing.uploads.receiving import Part
from annotator.library.forms import CorpusForm
from annotator.models.uploads import Upload
from annotator.web.access import Request, curated_corpus, require_curator
from corpora import texts
from corpora.models import Corpus, Poem, Scope
from scoring import suggestions

router = Router(tags=["corpora"])


class CorpusIn(Schema):
    name: str
    description: str = ""


class CorpusOut(CorpusIn):
    id: int
    is_demo: bool
    created_at: datetime


class GoldOut(Schema):
    scheme: SchemeOut
    basis: str
    corrected_stanzas: list[int] = []


class SuggestionOut(Schema):
    scheme: SchemeOut
    confidence: float
    model_version: str
    warning: str


class UnitOut(Schema):
    id: int
    scope: Scope
    revision: int
    lines: list[LineOut]
    problems: list[dict[str, Any]]
    gold: GoldOut | None
    suggestion: SuggestionOut | None


class PoemOut(Schema):
    id: int
    key: str
    title: str
    author: str
    year: int | None
    year_of: str
    date_words: str
    language: str
    fields: dict[str, Any]
    units: list[UnitOut]


class FieldOut(Schema):
    name: str
    kind: str
    on_author: bool


class FileOut(Schema):
    name: str
    error: str
    found: dict[str, Any]


class UploadOut(Schema):
    id: int
    state: Literal["busy", "ready", "unread", "saved"]
    job: JobOut | None
    files: list[FileOut]
    reports: list[dict[str, Any]] | None

    @staticmethod
    def resolve_state(upload: Upload) -> str:
        if upload.reports is not None:
            return "saved"
        if upload.is_busy:
            return "busy"
        return "ready" if set(upload.files.values_list("is_read", flat=True)) == {True} else "unread"


class SaveIn(Schema):
    annotator: str = ""
    as_gold: bool = False
    licence: str = ""
    label_origin: str = ""


@router.get("/corpora", response=Page[CorpusOut])
def list_corpora(request: Request, paging: Query[Paging]) -> Any:
    require_curator(request.user)
    return page(Corpus.objects.order_by("pk"), paging)


@router.post("/corpora", response={201: CorpusOut})
def create_corpus(request: Request, given: CorpusIn) -> Any:
    require_curator(request.user)
    return Status(201, Corpus.objects.create(**cleaned(CorpusForm(given.dict()))))


@router.get("/corpora/{int:corpus_id}/poems", response=Page[PoemOut])
def list_poems(request: Request, corpus_id: Id, paging: Query[Paging]) -> Any:
    """With each unit's lines, gold and suggestion."""
    return page(curated_corpus(request.user, corpus_id).poems.order_by("pk"), paging, _with_units)


def _with_units(poems: list[Poem]) -> list[dict[str, Any]]:
    loaded = texts.load(poems)
    gold = standing.of_texts(loaded)
    suggested = suggestions.current(unit.pk for text in loaded for unit in text.units)
    return [
        vars(text.poem)
        | {"date_words": text.poem.date}
        | {"units": [vars(u) | {"gold": gold.get(u.pk), "suggestion": suggested.get(u.pk)} for u in text.units]}
        for text in loaded
    ]


@router.get("/corpora/{int:corpus_id}/fields", response=Page[FieldOut])
def list_fields(request: Request, corpus_id: Id, paging: Query[Paging]) -> Any:
    """The corpus's own fields. Their values come with the poems."""
    return page(curated_corpus(request.user, corpus_id).fields.all(), paging)


@router.post("/corpora/{int:corpus_id}/uploads", response={202: UploadOut})
def upload_files(request: Request, corpus_id: Id, files: File[list[UploadedFile]]) -> Any:
    """The first step of an import. Ask for the upload until it is `ready`, then save it."""
    corpus = curated_corpus(request.user, corpus_id)
    parts = [Part(file.name or "", file, 0, file.size or 0) for file in files]
    return Status(202, get_upload(request, corpus_id, steps.receive(corpus, parts, by=request.user).pk))


@router.get("/corpora/{int:corpus_id}/uploads/{int:upload_id}", response=UploadOut)
def get_upload(request: Request, corpus_id: Id, upload_id: Id) -> Upload:
    """`files` is the preview; once the upload is `saved`, `reports` says what each file added."""
    return get_object_or_404(curated_corpus(request.user, corpus_id).uploads.select_related("job"), pk=upload_id)


@router.post("/corpora/{int:corpus_id}/uploads/{int:upload_id}/save", response={202: UploadOut})
def save_upload(request: Request, corpus_id: Id, upload_id: Id, given: SaveIn) -> Any:
    upload = get_upload(request, corpus_id, upload_id)
    steps.save_choices(upload, {}, **cleaned(SaveForm(given.dict())))
    steps.save(upload, by=request.user)
    return Status(202, get_upload(request, corpus_id, upload_id))
