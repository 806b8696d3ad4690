"""Count a corpus into its index. For workers only, since it runs the model."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from django.utils import timezone

from annotator.explore import counting, files, freshness, index, loading
from annotator.explore.categories import COUNTED, PurityBand, Source, band_of
from annotator.explore.loading import LoadedPoem
from annotator.gold.reading import BASIS
from corpora.models import Corpus
from corpora.statistics import author_name
from corpora.verse import Scheme, dates, fold, notation
from scoring import versions

if TYPE_CHECKING:
    from scoring.srn import Tagger

_FINISH = """
INSERT INTO poem_stanzas SELECT poem, kind, scheme, count(*) FROM stanza GROUP BY 1, 2, 3;
INSERT INTO poem_pairs SELECT poem, band, count(*), total(score) FROM pair GROUP BY 1, 2;
INSERT INTO stanza_tally SELECT shelf, kind, scheme, count(*) FROM stanza GROUP BY 1, 2, 3;
INSERT INTO pair_tally SELECT shelf, band, sum(pairs), total(score_sum)
    FROM poem_pairs JOIN poem ON poem = id GROUP BY 1, 2;
CREATE INDEX by_band ON pair (band, shelf);
CREATE INDEX by_word1 ON pair (word1, word2, shelf);
CREATE INDEX by_word2 ON pair (word2, word1, shelf);
CREATE INDEX by_folded ON word (folded);
CREATE INDEX by_pairs ON word (pairs DESC, folded);
"""


def build(corpus: Corpus, source: Source, *, progress: Callable[[int, int], None]) -> None:
    # Taken first, so that a change made while counting leaves the index out of date.
    stamp, started = freshness.stamp(corpus, source), timezone.now()
    tagger = versions.active_tagger()
    done, total = 0, corpus.poems.count()
    with files.replacing(files.index_path(corpus.pk, source)) as draft, closing(sqlite3.connect(draft)) as connection:
        writer = _Writer(connection, tagger)
        for batch in loading.batches(corpus, source, tagger):
            writer.add(batch)
            done += len(batch)
            progress(done, max(done, total))
        version = tagger.info.version
        writer.finish(index.IndexInfo(index.identity(corpus), stamp, started.isoformat(), version, dict(writer.bases)))


class _Pair(NamedTuple):
    """A rhyme pair on its way to the index. `band` is None where the model has yet to score the `question`."""

    bucket: int
    band: PurityBand | None
    question: tuple[str, str, str | None]
    places: tuple[int | None, ...]


@lru_cache(maxsize=4096)
def _letters(scheme: Scheme) -> tuple[str, str]:
    return notation.write(scheme.without_assonance()), notation.write(scheme)


class _Writer:
    """Writes stanzas and pairs to the file batch by batch. Only what they refer to by number stays in memory."""

    def __init__(self, connection: sqlite3.Connection, tagger: "Tagger") -> None:
        self._connection, self._tagger = connection, tagger
        self._buckets: dict[tuple[str | None, int | None, str], int] = defaultdict(count(1).__next__)
        self._schemes: dict[str, int] = defaultdict(count(1).__next__)
        self._words: dict[str, int] = defaultdict(count(1).__next__)
        self._stanza_ids = count(1)
        self._poems, self._counted_poems, self._rough_poems = Counter[int](), Counter[int](), Counter[int]()
        self._spellings, self._word_pairs = Counter[str](), Counter[int | None]()
        self.bases = Counter[str]()
        connection.executescript(f"PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; {index.TABLES}")

    def add(self, batch: Sequence[LoadedPoem]) -> None:
        pairs: list[_Pair] = []
        for each in batch:
            bucket = self._buckets[author_name(each.poem.author), each.poem.year, each.poem.language or ""]
            ids = self._add_stanzas(each, bucket)
            if each.left_out is None:
                pairs += self._pairs(each, bucket, ids)
        self._add_pairs(pairs)

    def _add_stanzas(self, each: LoadedPoem, bucket: int) -> list[int]:
        kinds = [each.left_out or kind for kind in counting.stanza_kinds(each.poem)]
        poem, rows = each.text.poem.pk, []
        for unit, stanza, kind in zip(each.text.stanzas, each.poem.stanzas, kinds, strict=True):
            schemes = [self._schemes[letters] for letters in _letters(stanza.scheme)] if stanza.scheme else [None] * 2
            rows.append((next(self._stanza_ids), unit.pk, unit.revision, bucket, kind.value, *schemes, poem))
            if kind in COUNTED and BASIS in stanza.extra:
                self.bases[stanza.extra[BASIS]] += 1
        self._insert("stanza", rows)
        is_counted, is_rough = any(kind in COUNTED for kind in kinds), dates.is_rough(each.text.poem.date)
        self._insert("poem", [(poem, bucket, is_counted, is_rough)])
        self._poems[bucket] += 1
        self._counted_poems[bucket] += is_counted
        self._rough_poems[bucket] += is_rough
        return [row[0] for row in rows]

    def _pairs(self, each: LoadedPoem, bucket: int, stanza_ids: list[int]) -> Iterator[_Pair]:
        poem, (near, far) = each.poem, counting.rhyme_pairs(each.poem)
        if far:
            self._insert("poem_pairs", [(each.text.poem.pk, PurityBand.FAR_APART.value, far, 0)])
        if not near:
            return
        endings, end_words = list(counting.endings(poem)), poem.end_words
        places = [
            (pk, n) for pk, stanza in zip(stanza_ids, poem.stanzas, strict=True) for n in range(len(stanza.lines))
        ]
        unscored = PurityBand.UNKNOWN_LANGUAGE if self._tagger.warning(poem.language, end_words) else None
        for i, j in near:
            is_whole = bool(endings[i] and endings[j])
            first, second = self._enter(end_words[i], end_words[j]) if is_whole else (None, None)
            band = PurityBand.BROKEN_LINE if not is_whole else PurityBand.SAME_WORD if first == second else unscored
            where = (*places[i], first, *places[j], second, each.text.poem.pk)
            yield _Pair(bucket, band, (endings[i], endings[j], poem.language), where)

    def _enter(self, *spellings: str) -> list[int]:
        """Put a pair's words in the dictionary."""
        ids = [self._words[fold(spelling)] for spelling in spellings]
        self._spellings.update(spellings)
        self._word_pairs.update(set(ids))
        return ids

    def _add_pairs(self, pairs: Sequence[_Pair]) -> None:
        scores = iter(self._tagger.score_pairs(pair.question for pair in pairs if pair.band is None))
        rows = []
        for bucket, band, _, places in pairs:
            score = None
            if band is None:
                score = next(scores).p_rhyme
                band = band_of(score)
            rows.append((None, bucket, band.value, score, *places))
        self._insert("pair", rows)

    def finish(self, about: index.IndexInfo) -> None:
        commonest = {fold(spelling): spelling for spelling, _ in reversed(self._spellings.most_common())}
        counts = self._poems, self._counted_poems, self._rough_poems
        buckets = [(pk, *key, *(each[pk] for each in counts)) for key, pk in self._buckets.items()]
        self._insert("shelf", buckets)
        self._insert("scheme", [(pk, letters) for letters, pk in self._schemes.items()])
        self._insert("word", [(pk, word, commonest[word], self._word_pairs[pk]) for word, pk in self._words.items()])
        self._insert("about", [(json.dumps(asdict(about)),)])
        self._connection.executescript(_FINISH)

    def _insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self._connection.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
