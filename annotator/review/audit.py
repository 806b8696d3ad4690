"""Runs the audit: for poems that the active model was trained on, trains other models to check them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from more_itertools import chunked

from annotator.models import User
from annotator.models.review import Fold, HeldOut, Item
from annotator.review import checking, queue, records
from corpora import atomic, jobs, store, verse
from corpora.models import Corpus, Job, Poem, Unit
from scoring import versions
from scoring.srn import crossfit

# Of one language. A network trained on less would raise more false flags than it finds mistakes.
FEWEST_LINES = 10_000
FEWEST_POEMS = 30


@dataclass(frozen=True)
class Status:
    """How many units were checked by a model that was trained on their poem, and how many by an audit's model."""

    seen: int
    audited: int
    possible: bool
    job: Job | None


@dataclass(frozen=True)
class _AuditPoem:
    poem_id: int
    labelled: verse.Poem
    # None for a poem that needs no audit, which serves every fold as an example.
    fold: int | None


def status(corpus: Corpus) -> Status:
    items = queue.current(corpus)
    seen = items.filter(judge=Item.Judge.SEEN)
    languages = set(seen.values_list("unit__poem__language", flat=True).distinct())
    job = corpus.jobs.filter(kind="audit", state__in=Job.OPEN).first()
    possible = bool(languages and languages & _large_languages(corpus))
    return Status(seen.count(), items.filter(judge=Item.Judge.AUDIT).count(), possible, job)


def start(corpus: Corpus, by: User) -> Job:
    """Queue an audit of the corpus, or return the one that is under way."""
    found = status(corpus)
    if found.job:
        return found.job
    if not found.seen:
        raise verse.InputError(_("No audit is needed: no poem here was judged by a model that was trained on it."))
    if not found.possible:
        raise _too_few_poems()
    return jobs.enqueue("audit", corpus=corpus, by=by)


def run(corpus: Corpus, *, progress: Callable[[int, int], None]) -> int:
    """Train a model for each fold, and return how many poems got one. A second run resumes after the last fold."""
    languages = _large_languages(corpus)
    if not languages:
        raise _too_few_poems()
    entries, audited = list(_audit_poems(corpus, languages)), 0
    needed = sorted({entry.fold for entry in entries if entry.fold is not None})
    for done, fold in enumerate(needed):

        def report(step: int, steps: int, done: int = done) -> None:
            progress(done * 1000 + 999 * step // steps, len(needed) * 1000)

        audited += _train_fold(corpus, entries, fold, report)
    return audited


def _too_few_poems() -> verse.InputError:
    message = _(
        "There are too few poems for an audit. It needs %(poems)s annotated poems with %(lines)s lines in one language."
    )
    return verse.InputError(message % {"poems": FEWEST_POEMS, "lines": FEWEST_LINES})


def _large_languages(corpus: Corpus) -> set[str]:
    """Return the languages that have enough annotated poems and lines to train on."""
    lines: Counter[str] = Counter()
    poems: Counter[str] = Counter()
    labelled = Item.objects.filter(corpus=corpus, scheme__isnull=False, unit__retired=False).values("unit__poem")
    annotated = Poem.objects.filter(pk__in=labelled).exclude(language="")
    for language, size in annotated.values_list("language", "line_count"):
        lines[language] += size
        poems[language] += 1
    return {language for language in lines if lines[language] >= FEWEST_LINES and poems[language] >= FEWEST_POEMS}


def _audit_poems(corpus: Corpus, languages: set[str]) -> Iterator[_AuditPoem]:
    """Yield each poem with its schemes and its fold. Unannotated poems get a fold too, for when they have answers."""
    info = versions.active_info()
    ids = list(corpus.poems.filter(language__in=languages).order_by("pk").values_list("pk", flat=True))
    done = set(HeldOut.objects.filter(poem__corpus=corpus).values_list("poem", flat=True))
    for batch in chunked(ids, 300):
        for poem in records.load(Poem.objects.filter(pk__in=batch).order_by("pk")):
            stored, plain = poem.text.poem, poem.text.plain()
            for stanza, record in zip(plain.stanzas, poem.stanzas, strict=True):
                stanza.scheme = record.current_scheme
            plain.scheme = poem.whole.current_scheme if poem.whole else None
            needs_audit = stored.pk not in done and info.has_seen(plain)
            yield _AuditPoem(stored.pk, plain, crossfit.fold_of(stored.fingerprint) if needs_audit else None)


def _train_fold(corpus: Corpus, entries: Sequence[_AuditPoem], fold: int, progress: Callable[[int, int], None]) -> int:
    """Train a model without the fold's poems, queue their check, and return how many they are."""
    examples = list(crossfit.examples([(entry.labelled, entry.fold) for entry in entries], fold))
    # A poem counts as annotated once one stanza is, so only now is the amount known.
    if sum(len(poem.lines) for poem in examples) < FEWEST_LINES // 2:
        raise _too_few_poems()
    with atomic.scratch_folder(settings.ABBACUS_HOME) as folder:
        path = folder / "fold.safetensors"
        info = crossfit.train(examples, fold, path, progress=progress)
        sha256 = store.put(path.read_bytes())
    # Another version of a poem may have stood in another fold.
    ids = [entry.poem_id for entry in entries if entry.fold == fold and not info.has_seen(entry.labelled)]
    with transaction.atomic():
        model = Fold.objects.create(corpus=corpus, version=info.version, sha256=sha256)
        HeldOut.objects.bulk_create([HeldOut(poem_id=pk, fold=model) for pk in ids], ignore_conflicts=True)
        checking.mark(Unit.objects.filter(poem__held_out__fold=model).values_list("pk", flat=True))
        jobs.enqueue("check", corpus=corpus)
    return len(ids)
