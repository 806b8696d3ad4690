"""The rhyme dictionary: its words, and the pairs that they stand in."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F, Lookup, QuerySet, Sum

from annotator.counts.records import Record
from annotator.models.counts import Counting, PoemPairs, RhymeWord
from corpora.search import WILDCARD
from corpora.verse import end_word, fold

# PostgreSQL cannot index long texts.
_LONGEST = 200
_ADD = """INSERT INTO annotator_rhymeword (counting_id, folded, spelling, pairs) VALUES (%s, %s, %s, %s)
    ON CONFLICT (counting_id, folded, spelling) DO UPDATE SET pairs = annotator_rhymeword.pairs + excluded.pairs"""
_DROP = "DELETE FROM annotator_rhymeword WHERE counting_id = %s AND folded = %s AND spelling = %s AND pairs = 0"


class Word(NamedTuple):
    """An entry. `spelling` is the commonest of those that fold alike, and `pairs` counts in the whole corpus."""

    folded: str
    spelling: str
    pairs: int


def spelling(word: str) -> str:
    return word[:_LONGEST]


@lru_cache(maxsize=1 << 17)
def key(word: str) -> str:
    """Return the folded word that a spelling is entered under. It has no tab or line break."""
    return " ".join(fold(word).split())[:_LONGEST]


def _line(first: str, second: str) -> str:
    return f"\t{first}\t{second}\t"


def pairs_text(record: Record) -> str:
    """Write the poem's pairs, a line each, with a tab on either side of each folded word."""
    return "\n".join(_line(key(pair.first_word), key(pair.second_word)) for pair in record.pairs if pair.first_word)


def partners(counting: Counting, folded: str) -> Iterator[tuple[int, str, int]]:
    """Yield a row of a tally for each of the word's pairs: the poem's id, the partner, and 1."""
    needle = f"\t{folded}\t"
    for poem, text in PoemPairs.objects.filter(counting=counting, text__contains=needle).values_list("poem", "text"):
        for line in text.split("\n"):
            if needle in line:
                yield poem, line.replace(needle, "", 1).strip("\t"), 1


def pairs_among(counting: Counting, folded: Collection[str], poem_ids: Collection[int]) -> Counter[tuple[str, str]]:
    """Count the pairs among some dozens of words in these poems. A pair's words are in alphabetical order."""
    wanted = {_line(first, second): (min(first, second), max(first, second)) for first in folded for second in folded}
    rows, poems = PoemPairs.objects.filter(counting=counting).values_list("poem", "text"), set(poem_ids)
    lines = chain.from_iterable(text.split("\n") for poem, text in rows if poem in poems)
    return Counter(filter(None, map(wanted.get, lines)))


def replace(counting: Counting, old: Iterable[Record], new: Iterable[Record]) -> None:
    """Take the words of the old records out of the dictionary, and put those of the new ones in."""
    change = _spellings(new)
    change.subtract(_spellings(old))
    rows = sorted((counting.pk, key(word), word, number) for word, number in change.items() if number)
    with connection.cursor() as cursor:
        cursor.executemany(_ADD, rows)
        cursor.executemany(_DROP, [row[:3] for row in rows if row[3] < 0])


def _spellings(records: Iterable[Record]) -> Counter[str]:
    """Count each spelling's pairs. A word that rhymes with itself has one pair, not two."""
    pairs = [pair for record in records for pair in record.pairs if pair.first_word]
    seconds = [pair.second_word for pair in pairs if key(pair.second_word) != key(pair.first_word)]
    return Counter([*(pair.first_word for pair in pairs), *seconds])


def entries(counting: Counting, folded: Iterable[str]) -> dict[str, Word]:
    """Return the entries of those of the folded words that the dictionary has."""
    rows = RhymeWord.objects.filter(counting=counting, folded__in=list(folded))
    found: dict[str, Word] = {}
    # The commonest spelling comes last. In a tie it is the one in lower case.
    for pairs, spelt, word in sorted(rows.values_list("pairs", "spelling", "folded")):
        found[word] = Word(word, spelt, pairs + (found[word].pairs if word in found else 0))
    return found


def look_up(counting: Counting, typed: str) -> Word | None:
    """Find a word as typed, or else folded, or else without what was pasted along with it."""
    candidates = [typed] if WILDCARD in typed else [typed, key(typed), key(end_word(typed))]
    found = entries(counting, filter(None, candidates))
    return next((found[word] for word in candidates if word in found), None)


class _Like(Lookup):
    """SQL's LIKE with a pattern of our own. Django has it only for one open end or two."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        (column, first), (pattern, second) = (
            each(compiler, connection) for each in (self.process_lhs, self.process_rhs)
        )
        return f"{column} LIKE {pattern} ESCAPE '\\'", [*first, *second]


@dataclass(frozen=True)
class WordsLike:
    """The entries that match, the commonest first, for a paginator. Without a star, these are those that begin so."""

    counting: Counting
    typed: str

    def _rows(self) -> QuerySet[RhymeWord]:
        rows = RhymeWord.objects.filter(counting=self.counting)
        pattern = connection.ops.prep_for_like_query(key(self.typed)).replace(WILDCARD, "%")
        return rows.filter(_Like(F("folded"), pattern if WILDCARD in self.typed else f"{pattern}%"))

    def __len__(self) -> int:
        return self._rows().values("folded").distinct().count()

    def __getitem__(self, part: slice) -> list[Word]:
        rows = self._rows().values_list("folded").annotate(total=Sum("pairs")).order_by("-total", "folded")
        folded = [word for word, _total in rows[part]]
        found = entries(self.counting, folded)
        return [found[word] for word in folded]
