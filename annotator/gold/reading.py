"""Reads a corpus's gold as plain poems. Every export starts here, so no two can contradict each other."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotator.models import Gold
from corpora import texts, verse
from corpora.models import Corpus, Poem
from corpora.verse import Scheme
from corpora.verse.poem import UNUSABLE_SCHEME

BASIS = "basis"
_BATCH_POEMS = 300
_Golds = dict[int, tuple[Scheme, str]]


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
    ids = list(poems.order_by("pk").values_list("pk", flat=True))
    return (ids[start : start + _BATCH_POEMS] for start in range(0, len(ids), _BATCH_POEMS))


def load(poem_ids: list[int]) -> list[texts.Text]:
    return texts.load(Poem.objects.filter(pk__in=poem_ids).order_by("pk"))


def poems_with_gold(corpus: Corpus) -> QuerySet[Poem]:
    return corpus.poems.filter(Exists(Gold.objects.filter(unit__poem=OuterRef("pk"), unit__retired=False)))


def gold_poems(corpus: Corpus) -> Iterator[verse.Poem]:
    """Return the poems that have gold, in order of import. Each scheme has its basis in `extra`."""
    return (poem for _, poem in gold_texts(poems_with_gold(corpus)))


def gold_texts(poems: QuerySet[Poem]) -> Iterator[tuple[texts.Text, verse.Poem]]:
    """Yield each stored poem, and beside it the plain one with its gold."""
    for ids in id_batches(poems):
        with snapshot():
            batch = load(ids)
            rows = Gold.objects.filter(unit__poem__in=ids).values_list("unit", "scheme", "basis")
            golds = {unit: (scheme, basis) for unit, scheme, basis in rows}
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


def _with_gold(text: texts.Text, golds: _Golds) -> verse.Poem:
    poem = unlabelled(text)
    if whole := text.whole and golds.get(text.whole.pk):
        _label(poem, whole)
    for stanza, unit, span in zip(poem.stanzas, text.stanzas, poem.spans(), strict=True):
        own = golds.get(unit.pk)
        if found := _within(whole, span, own) if whole else own:
            _label(stanza, found)
    return poem


def _label(unit: verse.Poem | verse.Stanza, gold: tuple[Scheme, str]) -> None:
    unit.scheme, unit.extra[BASIS] = gold
    if unit.problems:
        unit.problems = [problem for problem in unit.problems if problem.code != UNUSABLE_SCHEME]


def _within(whole: tuple[Scheme, str], span: range, own: tuple[Scheme, str] | None) -> tuple[Scheme, str]:
    """Return a stanza's part of the whole poem's gold, which outranks its own."""
    scheme, basis = whole
    part = scheme.select(span)
    # A whole-poem scheme that marks no assonance at all does not deny a stanza's.
    agrees = own and (own[0] == part if scheme.assonance_groups else own[0].groups == part.groups)
    return own if own and agrees else (part, basis)


def only(poems: Iterable[verse.Poem], bases: Collection[str]) -> Iterator[verse.Poem]:
    """Return the poems that have gold of these bases, without their other gold. No bases means all."""
    for poem in poems:
        kept = _narrowed(poem, bases) if bases else poem
        if any(stanza.scheme for stanza in kept.stanzas):
            yield kept


def _narrowed(poem: verse.Poem, bases: Collection[str]) -> verse.Poem:
    whole, extra = (poem.scheme, poem.extra) if poem.extra.get(BASIS) in bases else (None, {})
    stanzas = [
        stanza
        if stanza.extra.get(BASIS) in bases
        else replace(stanza, scheme=whole and whole.select(span), extra=dict(extra))
        for stanza, span in zip(poem.stanzas, poem.spans(), strict=True)
    ]
    return replace(poem, stanzas=stanzas, scheme=whole, extra=extra)
