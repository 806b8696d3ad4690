"""Writes gold poems in each export format, as a stream of text."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotator.gold import reading
from annotator.models import READ_BASES, Basis, Gold
from annotator.releases import network, pairs
from annotator.web import streams
from corpora import formats
from corpora.models import Corpus, Field, Source
from corpora.verse import Poem

SUFFIXES = {
    "pairs": "-pairs.csv",
    "jsonl": ".jsonl",
    "tei": ".xml",
    "pgold": ".pgold",
    "graphml": ".graphml",
    "poepy": "-poepy.tsv",
}
DEMO_NOTE = "This is the demo corpus of Abbacus. Its poems are model-written and its schemes are model-labelled."
UNREAD_NOTE = "Schemes with the basis “unread” are a model's suggestions, accepted as gold without being read."


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to export. No `bases` means all that the gold set holds.

    `keep_source_schemes` bears on own TEI files, the rest on pairs.
    """

    bases: Sequence[str] = ()
    assonance: bool = True
    training: pairs.Training | None = None
    semicolons: bool = False
    keep_source_schemes: bool = False


@dataclass(frozen=True)
class GoldSet:
    """The current gold or a release's. `poems` can be called again; `notes` are for the header of TEI and GraphML.

    It holds gold that was accepted unread only if that was asked for, which `unread` says.
    """

    title: str
    poems: Callable[[], Iterable[Poem]]
    notes: Sequence[str] = ()
    field_names: Sequence[str] = ()
    unread: bool = False

    def only(self, bases: Collection[str]) -> Iterator[Poem]:
        """Return the poems with their gold of these bases. No bases means all that the set holds."""
        return reading.only(self.poems(), bases or (Basis.values if self.unread else ()))

    def has_gold(self, bases: Sequence[str]) -> bool:
        return next(self.only(bases), None) is not None


def unread_gold(corpus: Corpus) -> QuerySet[Gold]:
    return Gold.objects.unread().filter(unit__poem__in=corpus.poems.all(), unit__retired=False)


def has_unread(corpus: Corpus) -> bool:
    return unread_gold(corpus).exists()


def with_unread(bases: Sequence[str]) -> list[str]:
    """Add unread gold to a choice of bases, in which none stands for all the others."""
    return [basis for basis in Basis.values if basis == Basis.UNREAD or basis in (bases or READ_BASES)]


def current(corpus: Corpus, bases: Collection[str] = ()) -> GoldSet:
    """Return the corpus's gold. It has unread gold only if that is among the `bases` that will be exported."""
    fields, unread = list(corpus.fields.all()), Basis.UNREAD in bases

    def poems() -> Iterator[Poem]:
        return (with_author_fields(poem, fields) for poem in reading.gold_poems(corpus, unread=unread))

    return GoldSet(corpus.name, poems, notes_on(corpus, unread=unread), [field.name for field in fields], unread)


def field_names(corpus: Corpus) -> list[str]:
    return list(corpus.fields.values_list("name", flat=True))


def released(card: Mapping[str, Any], poems: Callable[[], Iterable[Poem]]) -> GoldSet:
    """Return a release's gold, with the title, notes and fields that its data card gives."""
    names = [field["name"] for field in card.get("fields", ())]
    return GoldSet(card["title"], poems, card["notes"], names, Basis.UNREAD in card["bases"])


def with_author_fields(poem: Poem, fields: Iterable[Field]) -> Poem:
    """Mark the poem's fields that describe its author, which the corpus knows and a stored poem does not."""
    poem.author_fields = frozenset(field.name for field in fields if field.on_author and field.name in poem.extra)
    return poem


def is_demo(corpus: Corpus) -> bool:
    """Return whether the corpus is the demo, or a sample that was drawn from it."""
    return corpus.is_demo or Source.objects.filter(corpus__is_demo=True, poems__corpus=corpus).exists()


def notes_on(corpus: Corpus, *, unread: bool = False) -> list[str]:
    """Return the notes for an export's header: the sources' terms, what unread gold is, and if it is the demo."""
    poems = reading.poems_with_gold(corpus, unread=unread)
    found = Source.objects.filter(pk__in=poems.values("source")).exclude(licence="")
    licences = sorted(set(found.values_list("licence", flat=True)))
    notes = [f"Terms of a source: {licence}" for licence in licences]
    if unread:
        notes.append(UNREAD_NOTE)
    return [DEMO_NOTE, *notes] if is_demo(corpus) else notes


def write(gold_set: GoldSet, to: str, options: Options | None = None) -> Iterator[str]:
    """Return the gold in the format `to`, which is one of SUFFIXES."""
    options = options or Options()
    if to == "pairs":
        return streams.csv(pair_rows(gold_set, options), semicolons=options.semicolons)
    if to == "graphml":
        return network.write(gold_set.only(options.bases), title=gold_set.title, notes=gold_set.notes)
    return formats.write(gold_set.only(options.bases), to, title=gold_set.title, notes=gold_set.notes)


def pair_rows(gold_set: GoldSet, options: Options) -> Iterator[Sequence[object]]:
    """Return the headings and the rows of the pairs, or of a training table."""
    poems = gold_set.only(options.bases)
    names = gold_set.field_names
    if not options.training:
        return pairs.every_pair(poems, assonance=options.assonance, field_names=names)
    other_gold = gold_set.only(READ_BASES) if set(READ_BASES) - set(options.bases or READ_BASES) else ()
    return pairs.training_table(
        poems, options.training, other_gold=other_gold, assonance=options.assonance, field_names=names
    )
