"""Import files: write hidden rows in short transactions, and switch them on together at the end."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotator import signals, suggesting
from annotator.importing import labels
from annotator.importing.duplicates import DuplicateFinder
from annotator.importing.report import FileReport
from annotator.models import User
from corpora import formats, store, texts, verse
from corpora.jobs import busy_class
from corpora.models import Corpus, Poem, Source

_BATCH_LINES = 1500


@dataclass(frozen=True)
class Item:
    """A file, and what the curator said about it.

    `leave_out` maps a poem's index in the file to the indexes of its unticked stanzas, or to None for all.
    `author` and `year` are for the poems that have none.
    """

    file: formats.SourceFile
    options: formats.ReadOptions = field(default_factory=formats.ReadOptions)
    leave_out: Mapping[int, Sequence[int] | None] = field(default_factory=dict)
    annotator: str = labels.SOURCE_NAME
    as_gold: bool = False
    licence: str = ""
    label_origin: str = ""
    author: str = ""
    year: int | None = None


def import_files(
    corpus: Corpus,
    items: Iterable[Item | formats.ReadError],
    *,
    suggest: bool = True,
    progress: Callable[[int], None] | None = None,
    confirm: Callable[[], None] | None = None,
    record: Callable[[list[FileReport]], None] | None = None,
) -> list[FileReport]:
    """Load the files. One that cannot be read is reported; any other exception leaves nothing saved.

    `progress` gets the number of poems read so far. `confirm` opens the last transaction, and `record` ends it.
    """
    batch = _Batch(corpus, progress)
    try:
        reports = [batch.load(item) for item in items]
        with transaction.atomic():
            if confirm:
                confirm()
            batch.finish(suggest)
            if record:
                record(reports)
    except BaseException:
        for file in batch.files:
            file.discard()
        raise
    return reports


def discard(source: Source) -> None:
    """Delete what an unfinished import wrote."""
    if not Source.objects.filter(pk=source.pk, ready=False).exists():
        return
    while ids := list(Poem.with_hidden.filter(source=source).order_by("-pk").values_list("pk", flat=True)[:300]):
        Poem.with_hidden.filter(pk__in=ids).delete()
    Source.objects.filter(pk=source.pk).delete()


def discard_abandoned() -> None:
    """Clear up after imports whose process was killed."""
    for source in Source.objects.filter(ready=False, created_at__lt=timezone.now() - timedelta(days=1)):
        discard(source)


@dataclass
class _ImportedFile:
    """A file's state during the import. It keeps no bytes, so that a batch needs memory for one file at a time."""

    source: Source
    report: FileReport
    annotator_name: str
    as_gold: bool
    newly_stored: bool = False
    annotator: User | None = None
    # Labels for poems that were there before wait for the end, since they cannot be hidden.
    late_labels: list[labels.SourceLabel] = field(default_factory=list)

    def labels_for(self, plain: verse.Poem, text: texts.Text) -> list[labels.SourceLabel]:
        found = list(labels.schemes_of(plain, text))
        self.report.labels += len(found)
        if not found:
            return []
        self.annotator = self.annotator or labels.annotator_named(self.annotator_name)
        return [labels.SourceLabel(unit, scheme, self.annotator, self.as_gold) for unit, scheme in found]

    def discard(self) -> None:
        discard(self.source)
        if self.newly_stored and not Source.with_removed.filter(sha256=self.source.sha256).exists():
            store.path(self.source.sha256).unlink(missing_ok=True)


class _Batch:
    def __init__(self, corpus: Corpus, progress: Callable[[int], None] | None) -> None:
        self.corpus, self.progress, self.read = corpus, progress, 0
        self.duplicates = DuplicateFinder(corpus)
        self.files: list[_ImportedFile] = []

    def load(self, item: Item | formats.ReadError) -> FileReport:
        if isinstance(item, formats.ReadError):
            return FileReport(item.name, error=str(item))
        loaded = len(self.files)
        try:
            return self._load(item)
        except formats.ReadError as error:
            if len(self.files) > loaded:
                file = self.files.pop()
                self.duplicates.forget_source(file.source.pk)
                file.discard()
            return FileReport(item.file.name, error=str(error))

    def _load(self, item: Item) -> FileReport:
        document = formats.read(item.file, item.options)
        source = Source(corpus=self.corpus, name=item.file.name, sha256=hashlib.sha256(item.file.data).hexdigest())
        source.format, source.options, source.label_origin = document.format, _import_options(item), item.label_origin
        if self._is_loaded(source):
            return FileReport(item.file.name, already_loaded=True)
        source.save()
        self.files.append(file := _ImportedFile(source, FileReport(item.file.name), item.annotator, item.as_gold))
        file.newly_stored = not store.path(source.sha256).exists()
        store.put(item.file.data)
        ticked = _ticked_poems(document.poems, item.leave_out)
        for poems in _in_batches(_with_default_metadata(poem, item) for poem in ticked):
            self._save(file, poems)
            self.read += len(poems)
            if self.progress:
                self.progress(self.read)
        source.encoding, source.licence = document.encoding or "", item.licence or document.licence
        source.warnings = file.report.warnings = document.warnings
        source.notation = document.notation or ""
        source.save(update_fields=["encoding", "notation", "licence", "warnings"])
        return file.report

    def _is_loaded(self, source: Source) -> bool:
        for twin in Source.objects.filter(corpus=self.corpus, sha256=source.sha256):
            if not twin.ready and all(file.source.pk != twin.pk for file in self.files):
                discard(twin)
            elif twin.options == source.options:
                return True
        return False

    def _save(self, file: _ImportedFile, poems: list[verse.Poem]) -> None:
        new = []
        for plain in poems:
            text = texts.build(plain, corpus=self.corpus, source=file.source)
            if stored := self.duplicates.same_as(text):
                self._take_labels_only(file, plain, stored)
            else:
                new.append((plain, text))
        with transaction.atomic():
            texts.save([text for _, text in new])
            labels.store([label for plain, text in new for label in file.labels_for(plain, text)])
            for plain, text in new:
                self._count_new_poem(file, plain, text.poem)

    def _take_labels_only(self, file: _ImportedFile, plain: verse.Poem, stored: texts.Text) -> None:
        if plain.scheme and not stored.whole:
            texts.add_whole_units(Poem.with_hidden.filter(pk=stored.poem.pk))
            stored = texts.load([stored.poem])[0]
        file.late_labels += file.labels_for(plain, stored)
        file.report.matched += 1
        file.report.unusable_schemes += plain.unusable_schemes
        _count_repeat(file.report, stored.poem.source_id)

    def _count_new_poem(self, file: _ImportedFile, plain: verse.Poem, poem: Poem) -> None:
        report = file.report
        report.poems += 1
        report.stanzas += len(plain.stanzas)
        report.repairs += sum(len(stanza.repairs) for stanza in plain.stanzas)
        report.unusable_schemes += plain.unusable_schemes
        if first := self.duplicates.first_like(poem):
            Poem.with_hidden.filter(pk=poem.pk).update(duplicate_of=first.pk)
            report.duplicates += 1
            _count_repeat(report, first.source_id)
        self.duplicates.add(poem)

    def finish(self, suggest: bool) -> None:
        if not self.files:
            return
        # One import at a time ends, so the same file cannot come in twice side by side.
        if Corpus.with_deleted.select_for_update(no_key=True).get(pk=self.corpus.pk).deleted_at:
            raise verse.InputError("The corpus was deleted during the import.")
        for file in self.files:
            if not Source.objects.filter(pk=file.source.pk).update(ready=True):
                raise verse.InputError(f"{file.source.name} is being loaded by another import.")
            Poem.with_hidden.filter(source=file.source).update(visible=True)
            if not labels.still_fit(file.late_labels):
                raise verse.InputError(f"A poem of {file.source.name} was edited during the import; load it again.")
            file.report.replaced_labels = labels.store(file.late_labels)
        signals.poems_added.send(Corpus, corpus=self.corpus)
        if suggest:
            suggesting.request_suggestions(self.corpus)


def _import_options(item: Item) -> Any:
    """Return all that decides what loading the file adds, as it comes back from a JSON column."""
    chosen = {"leave_out": dict(item.leave_out), "annotator": item.annotator, "as_gold": item.as_gold}
    return json.loads(json.dumps({"read": asdict(item.options), **chosen}))


def _ticked_poems(poems: Iterable[verse.Poem], leave_out: Mapping[int, Sequence[int] | None]) -> Iterator[verse.Poem]:
    for index, poem in enumerate(poems):
        unticked = leave_out.get(index, ())
        if unticked is None:
            continue
        if unticked:
            kept = [(n, span) for n, span in enumerate(poem.spans()) if n not in unticked]
            scheme = poem.scheme and poem.scheme.select(line for _, span in kept for line in span)
            poem = replace(poem, stanzas=[poem.stanzas[n] for n, _ in kept], scheme=scheme)
        if poem.stanzas:
            yield poem


def _with_default_metadata(poem: verse.Poem, item: Item) -> verse.Poem:
    poem.author = poem.author or item.author or None
    poem.year = item.year if poem.year is None else poem.year
    return poem


def _in_batches(poems: Iterable[verse.Poem]) -> Iterator[list[verse.Poem]]:
    batch, lines, limit = [], 0, busy_class.batch_size(_BATCH_LINES)
    for poem in poems:
        batch.append(poem)
        lines += sum(len(stanza.lines) for stanza in poem.stanzas)
        if lines >= limit:
            yield batch
            batch, lines, limit = [], 0, busy_class.batch_size(_BATCH_LINES)
    if batch:
        yield batch


def _count_repeat(report: FileReport, source_id: int | None) -> None:
    name = Source.objects.filter(pk__in=[source_id]).values_list("name", flat=True).first() or "this corpus"
    report.repeats[name] = report.repeats.get(name, 0) + 1
