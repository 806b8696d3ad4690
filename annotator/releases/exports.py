"""Gold poems in each format, as a stream of text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from annotator.gold import reading
from annotator.releases import pairs
from annotator.web import streams
from corpora import formats
from corpora.models import Corpus, Source
from corpora.verse import Poem

SUFFIXES = {"pairs": "-pairs.csv", "jsonl": ".jsonl", "tei": ".xml", "pgold": ".pgold"}
DEMO_NOTE = "This is the demo corpus of Abbacus. Its poems are model-written and its schemes are model-labelled."


@dataclass(frozen=True, kw_only=True)
class Options:
    """No `bases` means all. The others bear on pairs only."""

    bases: Sequence[str] = ()
    assonance: bool = True
    training: pairs.Training | None = None
    semicolons: bool = False


@dataclass(frozen=True)
class Edition:
    """The current gold or a release's. `poems` can be called again; `notes` are for a TEI header."""

    title: str
    poems: Callable[[], Iterable[Poem]]
    notes: Sequence[str] = field(default_factory=list)


def current(corpus: Corpus) -> Edition:
    return Edition(corpus.name, partial(reading.gold_poems, corpus), notes_on(corpus))


def is_demo(corpus: Corpus) -> bool:
    """Also true of a sample that was drawn from the demo."""
    return corpus.is_demo or Source.objects.filter(corpus__is_demo=True, poems__corpus=corpus).exists()


def notes_on(corpus: Corpus) -> list[str]:
    found = Source.objects.filter(pk__in=reading.poems_with_gold(corpus).values("source")).exclude(licence="")
    licences = sorted(set(found.values_list("licence", flat=True)))
    return [DEMO_NOTE] * is_demo(corpus) + [f"Terms of a source: {licence}" for licence in licences]


def write(edition: Edition, to: str, options: Options | None = None) -> Iterator[str]:
    """`to` is one of SUFFIXES."""
    options = options or Options()
    if to == "pairs":
        return streams.csv(_pair_rows(edition, options), semicolons=options.semicolons)
    return formats.write(reading.only(edition.poems(), options.bases), to, title=edition.title, notes=edition.notes)


def _pair_rows(edition: Edition, options: Options) -> Iterator[Sequence[object]]:
    if not options.training:
        yield from pairs.every_pair(reading.only(edition.poems(), options.bases), assonance=options.assonance)
        return
    chosen, other = reading.only(edition.poems(), options.bases), edition.poems() if options.bases else ()
    yield from pairs.training_table(chosen, options.training, other_gold=other, assonance=options.assonance)
