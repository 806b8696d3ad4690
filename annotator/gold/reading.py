"""Reads a corpus's gold as plain poems. Every export starts here, so no two can contradict each other.

Suggestions that were accepted unread are left out, unless `unread` asks for them.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.gold import standing
from annotator.gold.standing import StandingGold
from annotator.models import READ_BASES, Basis, Gold
from corpora import texts, verse
from corpora.models import POEM_ORDER, Corpus, Poem, Scope
from corpora.verse.poem import UNUSABLE_SCHEME

BASIS = "basis"
CORRECTED = "corrected_stanzas"
_BATCH_POEMS = 300


@contextmanager
def snapshot() -> Iterator[None]:
    """Let all queries inside see the database at one moment, while others go on writing. Write nothing inside."""
    if not transaction.get_autocommit():  # in a transaction already
        yield
    elif connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield
    else:
        # On SQLite, `atomic` would take the write lock. A savepoint opens a transaction that only reads.
        with connection.cursor() as cursor:
            cursor.execute("SAVEPOINT reading")
            try:
                yield
            finally:
                cursor.execute("RELEASE reading")


def id_batches(poems: QuerySet[Poem]) -> Iterator[list[int]]:
    ids = list(poems.order_by(POEM_ORDER).values_list("pk", flat=True))
    return (ids[start : start + _BATCH_POEMS] for start in range(0, len(ids), _BATCH_POEMS))


def load(poem_ids: list[int]) -> list[texts.Text]:
    return texts.load(Poem.objects.filter(pk__in=poem_ids).order_by(POEM_ORDER))


def poems_with_gold(corpus: Corpus, *, unread: bool = False) -> QuerySet[Poem]:
    own = standing.stored_gold(unread=unread).filter(unit__poem=OuterRef("pk"), unit__retired=False)
    return corpus.poems.filter(Exists(own))


def has_whole_gold(*, unread: bool = False) -> Q:
    """Select the poems that have gold as a whole. Only in these can the gold that stands differ from a unit's own."""
    return Q(pk__in=_whole_gold(unread=unread).values("unit__poem"))


def _whole_gold(*, unread: bool) -> QuerySet[Gold]:
    return standing.stored_gold(unread=unread).filter(unit__scope=Scope.POEM, unit__retired=False)


def standing_gold(poems: QuerySet[Poem], *, unread: bool = False) -> dict[int, StandingGold]:
    """Return the gold that stands for each unit of any number of poems, by the unit's id."""
    # Asked poem by poem, since `has_whole_gold` would list the site's whole poems again for each batch.
    covered = Exists(_whole_gold(unread=unread).filter(unit__poem=OuterRef("pk")))
    own = standing.stored_gold(unread=unread).filter(unit__poem__in=poems.exclude(covered), unit__retired=False)
    found = {unit: StandingGold(scheme, basis) for unit, scheme, basis in own.values_list("unit", "scheme", "basis")}
    for ids in id_batches(poems.filter(covered)):
        found |= standing.of_texts(load(ids), unread=unread)
    return found


def gold_poems(corpus: Corpus, *, unread: bool = False) -> Iterator[verse.Poem]:
    """Return the poems that have gold, in the corpus's order. Each scheme has its basis in `extra`."""
    return (poem for _, poem in gold_texts(poems_with_gold(corpus, unread=unread), unread=unread))


def gold_texts(poems: QuerySet[Poem], *, unread: bool = False) -> Iterator[tuple[texts.Text, verse.Poem]]:
    """Yield each stored poem, and beside it the plain one with its gold."""
    for ids in id_batches(poems):
        with snapshot():
            batch = load(ids)
            golds = standing.of_texts(batch, unread=unread)
        yield from ((text, _with_gold(text, golds)) for text in batch)


def unlabelled(text: texts.Text) -> verse.Poem:
    """Return the poem without the letters of its source and their faults, which someone might take for ours."""
    poem = text.plain()
    for stanza in poem.stanzas:
        stanza.source_scheme = None
    parts: list[verse.Poem | verse.Stanza] = [poem, *poem.stanzas]
    for part in parts:
        part.problems = [problem for problem in part.problems if problem.code != UNUSABLE_SCHEME]
    return poem


def _with_gold(text: texts.Text, golds: Mapping[int, StandingGold]) -> verse.Poem:
    poem = unlabelled(text)
    if whole := text.whole and golds.get(text.whole.pk):
        _label(poem, whole)
    for stanza, unit in zip(poem.stanzas, text.stanzas, strict=True):
        if gold := golds.get(unit.pk):
            _label(stanza, gold)
    return poem


def _label(unit: verse.Poem | verse.Stanza, gold: StandingGold) -> None:
    unit.scheme, unit.extra[BASIS] = gold.scheme, gold.basis
    if gold.corrected_stanzas:
        unit.extra[CORRECTED] = list(gold.corrected_stanzas)
    if unit.problems:
        unit.problems = [problem for problem in unit.problems if problem.code != UNUSABLE_SCHEME]


def only(poems: Iterable[verse.Poem], bases: Collection[str]) -> Iterator[verse.Poem]:
    """Return the poems that have gold of these bases, without their other gold. No bases means all but unread."""
    for poem in poems:
        kept = _narrowed(poem, bases or READ_BASES) if bases or _has_unread(poem) else poem
        if any(stanza.scheme for stanza in kept.stanzas):
            yield kept


def _has_unread(poem: verse.Poem) -> bool:
    return any(extra.get(BASIS) == Basis.UNREAD for extra in [poem.extra, *(each.extra for each in poem.stanzas)])


def _narrowed(poem: verse.Poem, bases: Collection[str]) -> verse.Poem:
    whole = poem.scheme if poem.extra.get(BASIS) in bases else None
    # Without the gold that corrected it, a stanza has no scheme, and so its poem has none as a whole.
    left_out = [n for n in poem.extra.get(CORRECTED, ()) if poem.stanzas[n - 1].extra.get(BASIS) not in bases]
    stanzas = []
    for number, (stanza, span) in enumerate(zip(poem.stanzas, poem.spans(), strict=True), 1):
        if stanza.extra.get(BASIS) in bases:
            stanzas.append(stanza)
        elif whole and number not in left_out:
            stanzas.append(replace(stanza, scheme=whole.select(span), extra={BASIS: poem.extra[BASIS]}))
        else:
            stanzas.append(replace(stanza, scheme=None, extra={}))
    if whole and not left_out:
        return replace(poem, stanzas=stanzas)
    return replace(poem, stanzas=stanzas, scheme=None, extra=poem.fields)
