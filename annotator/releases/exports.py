"""Writes gold poems in each export format, as a stream of text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotator.gold import reading
from annotator.releases import pairs
from annotator.web import streams
from corpora import formats
from corpora.models import Corpus, Field, Source
from corpora.verse import Poem

SUFFIXES = {"pairs": "-pairs.csv", "jsonl": ".jsonl", "tei": ".xml", "pgold": ".pgold"}
DEMO_NOTE = "This is the demo corpus of Abbacus. Its poems are model-written and its schemes are model-labelled."


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to export. No `bases` means all. `keep_source_schemes` bears on own TEI files, the rest on pairs."""

    bases: Sequence[str] = ()
    assonance: bool = True
    training: pairs.Training | None = None
    semicolons: bool = False
    keep_source_schemes: bool = False


@dataclass(frozen=True)
class GoldSet:
    """The current gold or a release's. `poems` can be called again; `notes` are for a TEI header."""

    title: str
    poems: Callable[[], Iterable[Poem]]
    notes: Sequence[str] = ()
    field_names: Sequence[str] = ()

    def has_gold(self, bases: Sequence[str]) -> bool:
        return next(reading.only(self.poems(), bases), None) is not None


def current(corpus: Corpus) -> GoldSet:
    fields = list(corpus.fields.all())

    def poems() -> Iterator[Poem]:
        return (with_author_fields(poem, fields) for poem in reading.gold_poems(corpus))

    return GoldSet(corpus.name, poems, notes_on(corpus), [field.name for field in fields])


def field_names(corpus: Corpus) -> list[str]:
    return list(corpus.fields.values_list("name", flat=True))


def released(card: Mapping[str, Any], poems: Callable[[], Iterable[Poem]]) -> GoldSet:
    """Return a release's gold, with the title, notes and fields that its data card gives."""
    return GoldSet(card["title"], poems, card["notes"], [field["name"] for field in card.get("fields", ())])


def with_author_fields(poem: Poem, fields: Iterable[Field]) -> Poem:
    """Mark the poem's fields that describe its author, which the corpus knows and a stored poem does not."""
    poem.author_fields = frozenset(field.name for field in fields if field.on_author and field.name in poem.extra)
    return poem


def is_demo(corpus: Corpus) -> bool:
    """Return whether the corpus is the demo, or a sample that was drawn from it."""
    return corpus.is_demo or Source.objects.filter(corpus__is_demo=True, poems__corpus=corpus).exists()


def notes_on(corpus: Corpus) -> list[str]:
    """Return the notes for an export's header: the sources' terms, and whether it is the demo."""
    found = Source.objects.filter(pk__in=reading.poems_with_gold(corpus).values("source")).exclude(licence="")
    licences = sorted(set(found.values_list("licence", flat=True)))
    notes = [f"Terms of a source: {licence}" for licence in licences]
    return [DEMO_NOTE, *notes] if is_demo(corpus) else notes


def write(gold_set: GoldSet, to: str, options: Options | None = None) -> Iterator[str]:
    """Return the gold in the format `to`, which is one of SUFFIXES."""
    options = options or Options()
    if to == "pairs":
        return streams.csv(pair_rows(gold_set, options), semicolons=options.semicolons)
    return formats.write(reading.only(gold_set.poems(), options.bases), to, title=gold_set.title, notes=gold_set.notes)


def pair_rows(gold_set: GoldSet, options: Options) -> Iterator[Sequence[object]]:
    """Return the headings and the rows of the pairs, or of a training table."""
    poems = reading.only(gold_set.poems(), options.bases)
    names = gold_set.field_names
    if not options.training:
        return pairs.every_pair(poems, assonance=options.assonance, field_names=names)
    other_gold = gold_set.poems() if options.bases else ()
    return pairs.training_table(
        poems, options.training, other_gold=other_gold, assonance=options.assonance, field_names=names
    )
