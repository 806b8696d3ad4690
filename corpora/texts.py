"""Between stored poems and the plain `corpora.verse` poems that readers, writers and the model use."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from corpora import field_index, search, verse
from corpora.models import EndWordIndex, FieldIndex, Poem, Scope, StoredLine, Unit, WordIndex
from corpora.verse.poem import BROKEN_LINE, UNUSABLE_SCHEME
from corpora.verse.words import words

_BATCH = 300


@dataclass(slots=True)
class Text:
    """A poem with its stanzas in order, and its whole-poem unit if it has one."""

    poem: Poem
    stanzas: list[Unit]
    whole: Unit | None = None
    # Left by `summarise` for `index`: finding them is a large part of an import's work.
    _words: list[str] | None = field(default=None, repr=False, compare=False)
    # Fields that the poem's file gives as its author's, for when they are new to the corpus.
    author_fields: frozenset[str] = frozenset()

    @property
    def units(self) -> list[Unit]:
        return [*self.stanzas, self.whole] if self.whole else self.stanzas

    def spans(self) -> Iterator[tuple[Unit, range]]:
        """Yield each stanza with the range of its lines in the whole poem."""
        start = 0
        for stanza in self.stanzas:
            yield stanza, range(start, start := start + len(stanza.lines))

    def plain(self) -> verse.Poem:
        """The poem without any scheme."""
        poem = self.poem
        return verse.Poem(
            [plain_stanza(unit) for unit in self.stanzas],
            id=poem.key,
            title=poem.title or None,
            author=poem.author or None,
            year=poem.year,
            language=poem.language or None,
            problems=[verse.Problem(**problem) for problem in poem.problems],
            year_of=verse.YearOf(poem.year_of) if poem.year_of else None,
            date=poem.date or None,
            extra=dict(poem.fields),
        )


def plain_stanza(unit: Unit) -> verse.Stanza:
    problems = [verse.Problem(**problem) for problem in unit.problems]
    for index, line in enumerate(unit.lines):
        if line.get("broken"):
            problems.append(verse.Problem(BROKEN_LINE, "The line is cut off in mid-word.", index))
    return verse.Stanza(
        [line["text"] for line in unit.lines],
        [line["end_word"] for line in unit.lines],
        source_scheme=unit.source_scheme or None,
        problems=problems,
        repairs=[verse.Repair(r["code"], r["line"], tuple(r["before"]), tuple(r["after"])) for r in unit.repairs],
    )


def load(poems: Iterable[Poem]) -> list[Text]:
    """The texts of a few hundred poems at most, in one query."""
    poems = list(poems)
    stanzas: dict[int, list[Unit]] = defaultdict(list)
    whole: dict[int, Unit] = {}
    for unit in Unit.with_hidden.filter(poem__in=[poem.pk for poem in poems], retired=False).order_by("position"):
        if unit.scope == Scope.POEM:
            whole[unit.poem_id] = unit
        else:
            stanzas[unit.poem_id].append(unit)
    return [Text(poem, stanzas[poem.pk], whole.get(poem.pk)) for poem in poems]


def batches(poems: QuerySet[Poem], *, size: int = _BATCH) -> Iterator[list[Text]]:
    """Any number of poems in order of import. No cursor stays open, so the caller may write meanwhile."""
    ids = list(poems.order_by("pk").values_list("pk", flat=True).distinct())
    for start in range(0, len(ids), size):
        yield load(Poem.with_hidden.filter(pk__in=ids[start : start + size]).order_by("pk"))


def build(plain: verse.Poem, **fields: object) -> Text:
    """Unsaved, hidden rows for a poem. It gets a whole-poem unit if it has a whole-poem scheme."""
    poem = Poem(
        key=plain.id,
        title=plain.title or "",
        author=plain.author or "",
        year=plain.year,
        year_of=plain.year_of or "",
        date=plain.date or "",
        language=plain.language or "",
        fields=plain.fields,
        problems=[asdict(problem) for problem in plain.problems],
        **fields,
    )
    ids = count()
    text = Text(poem, [_build_stanza(stanza, position, ids) for position, stanza in enumerate(plain.stanzas)])
    poem.next_line_id, text.author_fields = next(ids), plain.author_fields
    if plain.scheme:
        text.whole = Unit(scope=Scope.POEM, lines=whole_lines(text.stanzas))
    summarise(text)
    return text


def _build_stanza(stanza: verse.Stanza, position: int, ids: Iterator[int]) -> Unit:
    lines = [
        StoredLine(id=next(ids), text=text, end_word=word)
        for text, word in zip(stanza.lines, stanza.end_words, strict=True)
    ]
    for index in stanza.broken_lines:
        lines[index]["broken"] = True
    return Unit(
        position=position,
        lines=lines,
        source_scheme=stanza.source_scheme or "",
        problems=[asdict(problem) for problem in stanza.problems if problem.code != BROKEN_LINE],
        repairs=[asdict(repair) for repair in stanza.repairs],
    )


def save(texts: Sequence[Text]) -> None:
    """Insert built texts."""
    Poem.with_hidden.bulk_create([text.poem for text in texts])
    for text in texts:
        for unit in text.units:
            unit.poem = text.poem
    Unit.with_hidden.bulk_create([unit for text in texts for unit in text.units])
    _index(texts)


def index(text: Text) -> None:
    """Make a changed text searchable, in place of what it said before."""
    for model in (WordIndex, EndWordIndex, FieldIndex):
        model.objects.filter(poem=text.poem).delete()
    _index([text])


def _index(texts: Sequence[Text]) -> None:
    for model, words_of in ((WordIndex, _all_words), (EndWordIndex, _end_words)):
        rows: list[Any] = [
            model(poem_id=text.poem.pk, corpus_id=text.poem.corpus_id, text=search.index(words_of(text)))
            for text in texts
        ]
        model.objects.bulk_create(rows)
    field_index.add([text.poem for text in texts], on_author={name for text in texts for name in text.author_fields})


def _all_words(text: Text) -> list[str]:
    verses = text._words or words(" ".join(line["text"] for unit in text.stanzas for line in unit.lines))
    return [*verses, *words(text.poem.title), *_end_words(text)]


def _end_words(text: Text) -> list[str]:
    return [line["end_word"] for unit in text.stanzas for line in unit.lines]


def summarise(text: Text) -> None:
    """Set the poem's counts and fingerprint from its stanzas."""
    poem, lines = text.poem, [line for unit in text.stanzas for line in unit.lines]
    verses = [line["text"] for line in lines]
    poem.fingerprint = verse.fingerprint(verses)
    poem.first_line = verses[0] if verses else ""
    poem.stanza_count, poem.line_count = len(text.stanzas), len(lines)
    text._words = words(" ".join(verses))
    poem.word_count = len(text._words)
    poem.longest_stanza = max((len(unit.lines) for unit in text.stanzas), default=0)
    poem.has_broken_line = any(line.get("broken") for line in lines)
    poem.has_repair = any(unit.repairs for unit in text.stanzas)
    codes = {problem["code"] for problem in poem.problems}
    codes.update(problem["code"] for unit in text.stanzas for problem in unit.problems)
    poem.has_unusable_scheme, poem.has_other_problem = UNUSABLE_SCHEME in codes, bool(codes - {UNUSABLE_SCHEME})


def whole_lines(stanzas: Sequence[Unit]) -> list[StoredLine]:
    return [
        line | {"opens_stanza": True} if number and not index else line
        for number, unit in enumerate(stanzas)
        for index, line in enumerate(unit.lines)
    ]


def add_whole_units(poems: QuerySet[Poem]) -> None:
    """Give each of the poems a whole-poem unit, unless it has one."""
    ids = list(poems.exclude(units__scope=Scope.POEM).order_by("pk").values_list("pk", flat=True).distinct())
    for start in range(0, len(ids), _BATCH):
        with transaction.atomic():
            # Locked, so that no edit falls between reading the stanzas and repeating them.
            locked = Poem.with_hidden.select_for_update(no_key=True).filter(pk__in=ids[start : start + _BATCH])
            texts = load(locked.order_by("pk"))
            units = [Unit(poem=text.poem, scope=Scope.POEM, lines=whole_lines(text.stanzas)) for text in texts]
            Unit.with_hidden.bulk_create(units, ignore_conflicts=True)
