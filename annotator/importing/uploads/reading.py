"""Read staged files for the preview. The poems go to disk, so that any page of them is quick to show."""

import hashlib
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import IO, Self

from django.db import DatabaseError, transaction

from annotator.importing.uploads import staging
from annotator.models.uploads import Upload, UploadFile
from corpora import fetch, formats, jobs, verse
from corpora.formats import jsonl

_REPEAT_NAMES = 5

logger = logging.getLogger(__name__)


@dataclass
class FileSummary:
    """What a file holds. `repeats` counts its duplicates by the file that has them first."""

    format: str = ""
    encoding: str = ""
    notation: str = ""
    licence: str = ""
    headings: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    languages: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    poems: int = 0
    stanzas: int = 0
    schemes: int = 0
    unusable_schemes: int = 0
    repairs: int = 0
    duplicates: int = 0
    repeats: dict[str, int] = field(default_factory=dict)
    loaded_before: bool = False
    # Ticks go by position, so they hold only while the file is read into the same poems and stanzas.
    layout: str = ""
    ticks_lost: bool = False

    def count(self, poem: verse.Poem) -> None:
        self.poems += 1
        self.stanzas += len(poem.stanzas)
        self.languages[poem.language or ""] = self.languages.get(poem.language or "", 0) + 1
        self.schemes += poem.scheme is not None
        self.unusable_schemes += poem.unusable_schemes
        for stanza in poem.stanzas:
            self.schemes += stanza.scheme is not None
            self.repairs += len(stanza.repairs)


@dataclass
class PoemIndex:
    """Where each poem of a file starts in the staged JSONL, and facts about the poems by their index."""

    offsets: list[int] = field(default_factory=list)
    fingerprints: list[str] = field(default_factory=list)
    noted: list[int] = field(default_factory=list)
    repeats: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, file: UploadFile) -> Self:
        return cls(**json.loads(staging.load(staging.path(file, "contents"))))

    def store(self, file: UploadFile) -> None:
        draft = staging.path(file, "draft")
        draft.write_text(json.dumps(vars(self)))
        draft.replace(staging.path(file, "contents"))

    def poems(self, file: UploadFile, indexes: Sequence[int]) -> Iterator[verse.Poem]:
        with staging.path(file, "poems").open("rb") as stream:
            for index in indexes:
                stream.seek(self.offsets[index])
                yield jsonl.poem_from_json(json.loads(stream.readline()))


def read(upload: Upload, run: jobs.Run) -> None:
    """Stage the upload's files if that is still to do, and read those that are unread."""
    if not upload.files.exists():
        staging.stage(upload, _download(upload, run) if upload.public_name else staging.unpacked(upload), run)
    files = list(upload.files.filter(is_read=False).order_by("number"))
    done, total = 0, sum(file.size for file in files) + 1

    def progress(written: int) -> None:
        # What is written is somewhat larger than the file, by how much is not known before.
        run.progress(done + min(written * 3 // 4, file.size), total)

    for file in files:
        _read_file(file, progress)
        done += file.size
        run.progress(done, total)
    with transaction.atomic():
        run.confirm()
        for file in files:
            file.save(update_fields=["error", "found", "leave_out"])
    _find_duplicates(upload)
    upload.files.update(is_read=True)


def _download(upload: Upload, run: jobs.Run) -> list[formats.SourceFile]:
    def progress(done: int, total: int | None) -> None:
        run.progress(done, total or done + formats.limits.MB)

    return fetch.download(fetch.CORPORA[upload.public_name], progress=progress).files


def _read_file(file: UploadFile, progress: Callable[[int], None]) -> None:
    old, source = FileSummary(**file.found), staging.source_file(file)
    try:
        document = formats.read(source, formats.ReadOptions(**file.options))
        with staging.path(file, "poems").open("wb") as stream:
            found, contents = _write_poems(document, stream, progress)
    except (OSError, DatabaseError, jobs.Cancelled):
        raise
    except Exception as error:
        # The headings stay, so that a wrong choice of columns can be put right.
        file.found = asdict(FileSummary(headings=old.headings, layout=old.layout))
        file.error = _error_message(file, error)
        return
    contents.store(file)
    if file.leave_out and found.layout != old.layout:
        file.leave_out, found.ticks_lost = {}, True
    file.error, file.found = "", asdict(found)


def _error_message(file: UploadFile, error: Exception) -> str:
    """Say why the file could not be read. A reader's own fault is logged, and costs only this file."""
    if isinstance(error, formats.ReadError):
        return str(error)
    logger.error("Reading %s failed", file.name, exc_info=error)
    return f"{file.name}: The reader failed on this file ({type(error).__name__}); try another format."


def _write_poems(
    document: formats.Document, stream: IO[bytes], progress: Callable[[int], None]
) -> tuple[FileSummary, PoemIndex]:
    found, contents, layout = FileSummary(), PoemIndex(), hashlib.sha256()
    for index, poem in enumerate(document.poems):
        found.count(poem)
        layout.update(b"%d," % len(poem.stanzas))
        contents.offsets.append(stream.tell())
        contents.fingerprints.append(verse.fingerprint(poem.lines))
        if poem.problems or any(stanza.problems or stanza.repairs for stanza in poem.stanzas):
            contents.noted.append(index)
        stream.write("".join(jsonl.write([poem])).encode(errors="replace"))
        progress(stream.tell())
    about = {name: getattr(document, name) for name in ("format", "licence", "headings", "columns", "warnings")}
    found.encoding, found.notation, found.layout = document.encoding or "", document.notation or "", layout.hexdigest()
    return replace(found, **about), contents


def _find_duplicates(upload: Upload) -> None:
    """Note for each poem whether the corpus, an earlier file or its own has the same text."""
    sources = upload.corpus.sources.filter(ready=True)
    loaded = set(sources.values_list("sha256", flat=True))
    first = dict(upload.corpus.poems.order_by("-pk").values_list("fingerprint", "source__name"))
    for file in upload.files.filter(error="").order_by("number"):
        contents = PoemIndex.load(file)
        contents.repeats = {}
        for index, fingerprint in enumerate(contents.fingerprints):
            if fingerprint in first:
                contents.repeats[str(index)] = first[fingerprint] or upload.corpus.name
            else:
                first[fingerprint] = file.name
        contents.store(file)
        repeats = dict(Counter(contents.repeats.values()).most_common(_REPEAT_NAMES))
        file.found |= {"duplicates": len(contents.repeats), "repeats": repeats, "loaded_before": file.sha256 in loaded}
        file.save(update_fields=["found"])
