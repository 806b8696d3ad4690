"""Makes a release: reads the corpus at one moment, and stores it as a ZIP."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import IO, Any

from django.db import IntegrityError, transaction
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from annotator.gold import reading
from annotator.models import Basis, User
from annotator.models.releases import Release
from annotator.releases import (
    answers,
    archive,
    changes,
    citation_files,
    data_card,
    differences,
    exports,
    guideline_history,
    methods,
    own_reading,
    process,
    readme,
    tei_sources,
)
from annotator.releases.authors import Author
from annotator.releases.released_gold import ReleasedGold
from annotator.releases.spool import Spool, spool_file
from annotator.review import noise, queue
from annotator.web import streams
from corpora import jobs, store
from corpora.formats import spreadsheets
from corpora.models import Corpus, Job, Source
from corpora.verse import InputError

JOB = "release"
_STEPS = 18


@dataclass(frozen=True, kw_only=True)
class Details:
    """What the curator says about a release. No `bases` means all but unread, and no `noise_sample` the largest."""

    bases: Sequence[str] = ()
    authors: Sequence[Author] = ()
    creators: str = ""
    licence: str = ""
    doi: str = ""
    description: str = ""
    without_sources: bool = False
    without_answers: bool = False
    keep_source_schemes: bool = False
    noise_sample: int | None = None

    @property
    def unread(self) -> bool:
        return Basis.UNREAD in self.bases

    def arguments(self) -> dict[str, Any]:
        """Return the details as a job stores them."""
        return asdict(self) | {"bases": list(self.bases), "authors": list(self.authors)}


def start(corpus: Corpus, details: Details, *, by: User | None = None) -> Job:
    """Queue the job that makes a release. While one is being made, a second click starts no other."""
    if not reading.poems_with_gold(corpus, unread=True).exists():
        raise InputError(_("There is no gold to release yet."))
    arguments = details.arguments()
    with transaction.atomic():
        Corpus.with_deleted.select_for_update(no_key=True).get(pk=corpus.pk)
        if busy := corpus.jobs.filter(kind=JOB, state__in=Job.OPEN).first():
            if busy.arguments != arguments:
                raise InputError(_("Another release of this corpus is being made. Wait until it is ready."))
            return busy
        return jobs.enqueue(JOB, corpus=corpus, by=by, **arguments)


@dataclass(frozen=True)
class _Snapshot:
    gold: ReleasedGold
    answered: Sequence[answers.AnsweredPoem]
    disputed: Sequence[differences.Case]
    guidelines: list[guideline_history.Wording]
    tei_files: list[Source]
    facts: data_card.Facts


def make(run: jobs.Run, corpus: Corpus, details: Details) -> Release:
    if done := Release.objects.filter(job=run.job).first():
        return done
    run.progress(0, _STEPS)
    with spool_file() as file:
        return _store(run, corpus, _take_snapshot(corpus, details, file))


def _store(run: jobs.Run, corpus: Corpus, snapshot: _Snapshot) -> Release:
    while True:
        release = _write_zip(run, corpus, snapshot)
        try:
            with transaction.atomic():
                run.confirm()
                release.save()
        except IntegrityError:
            # The number is in the files, so they are written again if another job took it meanwhile.
            if not corpus.releases.filter(number=release.number).exists():
                raise
        else:
            return release


def _take_snapshot(corpus: Corpus, details: Details, file: IO[bytes]) -> _Snapshot:
    """Read the corpus at one moment. Its poems and answers wait in the file until the ZIP is written."""
    with reading.snapshot(), translation.override("en"):
        fields = list(corpus.fields.all())
        gold = ReleasedGold(file)
        with_gold = reading.poems_with_gold(corpus, unread=details.unread)
        for text, poem in reading.gold_texts(with_gold, unread=details.unread):
            for kept in reading.only([poem], details.bases):
                gold.add(text, exports.with_author_fields(kept, fields))
        if not gold.poems:
            raise InputError(_("No gold was settled in the ways that were chosen for this release."))
        answered = Spool(file, answers.read(corpus))
        tei_files = [] if details.without_sources else list(tei_sources.with_gold(corpus, unread=details.unread))
        all_cases = differences.cases(corpus, unread=details.unread)
        cases = Spool(file, (case for case in all_cases if case.is_disputed or case.has_sheet))
        disputed = Spool(file, (case for case in cases if case.is_disputed))
        second_readings = process.second_readings(corpus, cases)
        campaigns = corpus.campaigns.order_by("pk")
        wordings = [(campaign, each) for campaign in campaigns for each in guideline_history.seen_in(campaign)]
        facts: data_card.Facts = {
            "format": archive.FORMAT,
            "corpus": corpus.name,
            **asdict(details),
            "demo": exports.is_demo(corpus),
            "sample_rules": corpus.sample_rules,
            "notes": exports.notes_on(corpus, unread=details.unread),
            "corpus_poems": corpus.poems.count(),
            "repeated_poems": len(gold.poems) - len(gold.originals),
            "sources": data_card.sources(corpus, Counter({pk: len(each) for pk, each in gold.by_source.items()})),
            "campaigns": [
                data_card.campaign_facts(campaign) | {"work": process.campaign_work(campaign)}
                for campaign in campaigns.without_tenths()
            ],
            "second_readings": second_readings,
            "guidelines": [
                {"campaign": campaign.pk, "campaign_name": campaign.name} | each.facts() for campaign, each in wordings
            ],
            "noise": noise.published_figures(corpus, details.noise_sample),
            "noise_samples": len(noise.read_samples(corpus)),
            "open_flags": queue.open_count(corpus),
            "assistance": data_card.assistance(answered),
            "selection": process.selection(corpus),
            "own_reading": own_reading.facts(corpus, gold.curated, gold.poem_ids),
            "sheets": process.sheets(corpus, cases),
            "review": process.review(corpus, disputed),
            "unread": process.unread(corpus, gold.unread_whole_poems, included=details.unread),
        }
        facts["software"] = process.software(facts)
    if fields:
        facts["fields"] = [{"name": field.name, "kind": field.kind, "on_author": field.on_author} for field in fields]
    facts |= data_card.contents(gold.poems)
    return _Snapshot(gold, answered, disputed, [each for _campaign, each in wordings], tei_files, facts)


def _write_zip(run: jobs.Run, corpus: Corpus, snapshot: _Snapshot) -> Release:
    last, today = corpus.releases.order_by("number").last(), timezone.localdate()
    number = last.number + 1 if last else 1
    facts: data_card.Facts = dict(snapshot.facts)
    facts |= {"number": number, "title": f"{corpus.name}, release {number}", "date": today.isoformat()}
    if facts["licence"]:
        facts["notes"] = [*facts["notes"], f"Terms of the schemes: {facts['licence']}"]
    listed: list[dict[str, Any]] = []
    steps = _STEPS + len(snapshot.tei_files)

    def files() -> Iterator[streams.File]:
        for name, blocks in _files(snapshot, facts, last, listed):
            run.progress(min(len(listed) + 1, steps - 1), steps)
            yield name, _with_checksum(name, blocks, listed)

    sha256 = store.put(streams.zipped(files(), day=(today.year, today.month, today.day)))
    stored = {"sha256": sha256, "size": store.path(sha256).stat().st_size, "files": listed, "card": facts}
    return Release(corpus=corpus, number=number, format=archive.FORMAT, job=run.job, **stored)


def _with_checksum(name: str, blocks: Iterable[bytes], listed: list[dict[str, Any]]) -> Iterator[bytes]:
    digest, size = hashlib.sha256(), 0
    for block in blocks:
        digest.update(block)
        size += len(block)
        yield block
    listed.append({"name": name, "size": size, "sha256": digest.hexdigest()})


def _files(
    snapshot: _Snapshot, facts: data_card.Facts, last: Release | None, listed: list[dict[str, Any]]
) -> Iterator[streams.File]:
    """Yield the data files and then the data card, completing `facts`. `listed` has the checksums so far."""
    gold = snapshot.gold
    gold_set = exports.released(facts, lambda: gold.poems)
    for to, name in archive.NAMES.items():
        yield name, streams.encoded(exports.write(gold_set, to), for_excel=to == "pairs")
    yield archive.UNITS, streams.encoded(json.dumps(entry) + "\n" for entry in gold.entries())
    found = _changes(last, gold.entries()) if last else None
    facts["difference"] = data_card.difference(last.number, found) if last else None
    if found is not None:
        yield "changes.csv", streams.encoded(spreadsheets.csv_lines([changes.Change._fields, *found]), for_excel=True)
    if not facts["without_answers"]:
        yield from answers.files(snapshot.answered, gold_set.field_names)
        table = spreadsheets.csv_lines(differences.rows(snapshot.disputed, facts["bases"]))
        yield "disagreements.csv", streams.encoded(table, for_excel=True)
    yield from ((each.file, [each.text.encode()]) for each in snapshot.guidelines if each.file)
    sources = ((source, poems) for source in snapshot.tei_files if (poems := gold.of_source(source)))
    yield from tei_sources.files(sources, keep_source=facts["keep_source_schemes"])
    yield from _documents(facts, listed)


def _documents(facts: data_card.Facts, listed: list[dict[str, Any]]) -> Iterator[streams.File]:
    """Yield the files that describe the data files."""
    checksum = next(file["sha256"] for file in listed if file["name"] == archive.NAMES["jsonl"])
    facts["citation"] = data_card.citation(facts, checksum)
    facts["methods"] = methods.paragraph(facts)
    with translation.override("en"):
        documents = {
            "methods.md": methods.file(facts),
            "CITATION.cff": citation_files.cff(facts),
            ".zenodo.json": citation_files.zenodo(facts),
            "datacard.html": render_to_string("releases/card_file.html", {"card": facts}),
            "datacard.json": json.dumps(facts, ensure_ascii=False, indent=1),
        }
        names = [*(file["name"] for file in listed), *documents, "README.md", "SHA256SUMS"]
        documents["README.md"] = readme.file(facts, names)
    yield from ((name, [text.encode()]) for name, text in documents.items())
    yield "SHA256SUMS", ["".join(f"{file['sha256']}  {file['name']}\n" for file in listed).encode()]


def _changes(last: Release, entries: Iterable[changes.Entry]) -> list[changes.Change] | None:
    """Return the changes since the last release, or None if its file is lost, which must not stop the next."""
    try:
        return changes.between(archive.records(archive.checked_path(last), archive.UNITS), entries)
    except InputError:
        return None
