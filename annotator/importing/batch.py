"""Import files: write hidden rows in short transactions, and switch them on together at the end."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from annotator import signals, suggesting
from annotator.importing import labels
from annotator.importing.again import schemes
from annotator.importing.again.comparing import Comparison, Match
from annotator.importing.again.origins import Origins
from annotator.importing.again.updating import Update, save_details
from annotator.importing.duplicates import DuplicateFinder
from annotator.importing.items import Again, Item
from annotator.importing.report import FileReport
from annotator.models import User
from corpora import formats, open_files, store, texts, verse
from corpora.jobs import busy_class
from corpora.models import Corpus, Poem, Source, Unit

_BATCH_LINES = 1500
_PROGRESS_POEMS = 200


def import_files(
    corpus: Corpus,
    items: Iterable[Item | formats.ReadError],
    *,
    suggest: bool = True,
    progress: Callable[[int], None] | None = None,
    confirm: Callable[[], None] | None = None,
    record: Callable[[list[FileReport]], None] | None = None,
    by: User | None = None,
) -> list[FileReport]:
    """Load the files. One that cannot be read is reported; any other exception leaves nothing added.

    Only texts that were updated until then stay so, each as an edit of its poem.
    `progress` gets the number of poems read so far. `confirm` opens the last transaction, and `record` ends it.
    """
    batch = _Batch(corpus, progress)
    try:
        reports = [batch.load(item) for item in items]
        batch.update_texts(by)
        with transaction.atomic():
            if confirm:
                confirm()
            batch.finish(suggest, by)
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
    update: Update
    # The same file, if the corpus has it loaded in the same way.
    twin: Source | None
    newly_stored: bool = False
    annotator: User | None = None
    # Labels for poems that were there before wait for the end, since they cannot be hidden.
    late_labels: list[labels.SourceLabel] = field(default_factory=list)

    def labels_for(self, placed: Iterable[tuple[Unit, verse.Scheme]]) -> list[labels.SourceLabel]:
        found = list(placed)
        self.report.labels += len(found)
        if not found:
            return []
        self.annotator = self.annotator or labels.annotator_named(self.annotator_name)
        return [labels.SourceLabel(unit, scheme, self.annotator, self.as_gold) for unit, scheme in found]

    def discard(self) -> None:
        discard(self.source)
        if self.newly_stored and not Source.with_removed.filter(sha256=self.source.sha256).exists():
            open_files.remove(store.path(self.source.sha256))


class _Batch:
    def __init__(self, corpus: Corpus, progress: Callable[[int], None] | None) -> None:
        self.corpus, self.progress, self.read = corpus, progress, 0
        self.duplicates = DuplicateFinder(corpus)
        self.origins = Origins(corpus, self.duplicates)
        self.files: list[_ImportedFile] = []
        self.mark = uuid4()
        self._names: dict[int | None, str] = {}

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
        source = Source(corpus=self.corpus, name=item.file.name, sha256=item.checksum(), options=item.stored_options())
        twin = self._twin(item, source)
        if twin and item.again == Again.KEEP and not item.author and item.year is None:
            return FileReport(item.file.name, already_loaded=True)
        report = FileReport(item.file.name)
        update = Update(self._compare(item, source), item.again, report)
        document = item.read()
        source.format, source.label_origin, source.import_mark = document.format, item.label_origin, self.mark
        source.save()
        self.files.append(file := _ImportedFile(source, report, item.annotator, item.as_gold, update, twin))
        file.newly_stored = not store.path(source.sha256).exists()
        store.put(item.file.data)
        for poems in _in_batches(self._new_poems(file, self._counted(document.poems))):
            self._save(file, poems)
            self._show_progress()
        report.missing = len(update.comparison.missing())
        source.encoding, source.licence = document.encoding or "", item.licence or document.licence
        source.warnings = report.warnings = document.warnings
        source.notation = document.notation or ""
        source.save(update_fields=["encoding", "notation", "licence", "warnings"])
        return report

    def _twin(self, item: Item, source: Source) -> Source | None:
        for twin in Source.objects.filter(corpus=self.corpus, sha256=source.sha256):
            if not twin.ready and all(file.source.pk != twin.pk for file in self.files):
                discard(twin)
            elif item.has_options(twin.options):
                return twin
        return None

    def _compare(self, item: Item, source: Source) -> Comparison:
        def read() -> Iterator[verse.Poem]:
            for number, poem in enumerate(() if item.again == Again.SEPARATE else item.read().poems, 1):
                if number % _PROGRESS_POEMS == 0:
                    self._show_progress()
                yield poem

        return Comparison(self.origins, source.name, source.sha256, item.options, read)

    def _counted(self, poems: Iterable[verse.Poem]) -> Iterator[verse.Poem]:
        for poem in poems:
            self.read += 1
            if self.read % _PROGRESS_POEMS == 0:
                self._show_progress()
            yield poem

    def _show_progress(self) -> None:
        if self.progress:
            self.progress(self.read)

    def _new_poems(self, file: _ImportedFile, poems: Iterable[verse.Poem]) -> Iterator[verse.Poem]:
        """Yield the poems that the corpus does not have from this file, and deal with the others on the way."""
        comparison = file.update.comparison
        for found in comparison.sort(poems):
            if isinstance(found, Match):
                if not file.update.take(found):
                    self._take_labels(file, found)
            elif comparison.was_removed(found):
                file.report.removed_before += 1
            else:
                yield comparison.with_unused_id(found)

    def _save(self, file: _ImportedFile, poems: list[verse.Poem]) -> None:
        new = []
        for plain in poems:
            text = texts.build(plain, corpus=self.corpus, source=file.source)
            if stored := self.duplicates.same_as(text):
                file.report.matched += 1
                self._take_labels(file, Match([plain], [stored]))
            else:
                new.append((plain, text))
        with transaction.atomic():
            texts.save([text for _, text in new])
            labels.store(file.labels_for(each for plain, text in new for each in labels.schemes_of(plain, text)))
            for plain, text in new:
                self._count_new_poem(file, plain, text.poem)

    def _take_labels(self, file: _ImportedFile, match: Match) -> None:
        if any(poem.scheme for poem in match.read) and not all(text.whole for text in match.stored):
            poems = [text.poem for text in match.stored]
            texts.add_whole_units(Poem.with_hidden.filter(pk__in=[poem.pk for poem in poems]))
            match = Match(match.read, texts.load(poems))
        fit = schemes.fit(match)
        file.late_labels += file.labels_for(fit.schemes)
        file.report.unfit_labels += fit.left_over
        file.report.unusable_schemes += sum(poem.unusable_schemes for poem in match.read)
        for text in match.stored:
            self._count_repeat(file.report, text.poem.source_id)

    def _count_new_poem(self, file: _ImportedFile, plain: verse.Poem, poem: Poem) -> None:
        report = file.report
        report.poems += 1
        report.stanzas += len(plain.stanzas)
        report.repairs += sum(len(stanza.repairs) for stanza in plain.stanzas)
        report.unusable_schemes += plain.unusable_schemes
        if first := self.duplicates.first_like(poem):
            Poem.with_hidden.filter(pk=poem.pk).update(duplicate_of=first.pk)
            report.duplicates += 1
            self._count_repeat(report, first.source_id)
        self.duplicates.add(poem)

    def _count_repeat(self, report: FileReport, source_id: int | None) -> None:
        if source_id not in self._names:
            named = Source.objects.filter(pk=source_id or 0).values_list("name", flat=True)
            self._names[source_id] = named.first() or "this corpus"
        name = self._names[source_id]
        report.repeats[name] = report.repeats.get(name, 0) + 1

    def update_texts(self, by: User | None) -> None:
        for file in self.files:
            for match in file.update.save_texts(by, self._show_progress):
                self._take_labels(file, match)

    def finish(self, suggest: bool, by: User | None) -> None:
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
            file.update.move_poems(file.twin or file.source)
            if file.twin and not Poem.with_hidden.filter(source=file.source).exists():
                Source.objects.filter(pk=file.source.pk).delete()
        save_details(self.corpus, [file.update for file in self.files], by)
        signals.poems_added.send(Corpus, corpus=self.corpus)
        if suggest:
            suggesting.request_suggestions(self.corpus)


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
