"""Join a corpus's own fields to its index at each request, so that a changed value needs no new count."""

from collections import defaultdict
from collections.abc import Sequence

from annotator.explore.index import Bucket, Index
from annotator.metadata import filters
from corpora.models import Corpus, Field

# SQLite looks for a name among the temporary tables first, so every query on the index reads these in its place.
_FINER_TABLES = """
CREATE TEMP VIEW stanza AS SELECT id, unit, revision, placed.shelf, kind, scheme, with_assonance, poem
    FROM main.stanza CROSS JOIN placed USING (poem);
CREATE TEMP VIEW pair AS SELECT id, placed.shelf, band, score, stanza1, line1, word1, stanza2, line2, word2, poem
    FROM main.pair CROSS JOIN placed USING (poem);
CREATE TEMP TABLE stanza_tally AS SELECT shelf, kind, scheme, sum(stanzas) stanzas
    FROM poem_stanzas CROSS JOIN placed USING (poem) GROUP BY 1, 2, 3;
CREATE TEMP TABLE pair_tally AS SELECT shelf, band, sum(pairs) pairs, total(score_sum) score_sum
    FROM poem_pairs CROSS JOIN placed USING (poem) GROUP BY 1, 2;
"""


def join(index: Index, corpus: Corpus, conditions: Sequence[filters.Condition], field: Field | None) -> None:
    """Divide the open index's buckets by whether poems meet the conditions, and by their values of the field."""
    if not conditions and not field:
        return
    fitting = (
        set(corpus.poems.filter(filters.matching(conditions)).values_list("pk", flat=True)) if conditions else None
    )
    groups = filters.groups(field) if field else []
    values: dict[int, tuple[str, ...]] = {}
    for group in groups:
        for poem in group.poem_ids:
            values[poem] = (*values.get(poem, ()), group.label)
    parts = defaultdict(list)
    for row in index.rows("SELECT id, shelf, is_counted, is_rough FROM poem"):
        poem, shelf = row[:2]
        parts[shelf, fitting is None or poem in fitting, values.get(poem, ())].append(row)
    whole = {bucket.id: bucket for bucket in index.buckets}
    buckets, placed = [], []
    for number, ((shelf, fits, labels), rows) in enumerate(parts.items()):
        poems, _shelves, counted, rough = zip(*rows, strict=True)
        old = whole[shelf]
        buckets.append(
            Bucket(number, old.author, old.year, old.language, len(poems), sum(counted), sum(rough), fits, labels)
        )
        placed += [(poem, number) for poem in poems]
    index.connection.execute("PRAGMA temp_store=MEMORY")
    index.connection.execute("CREATE TEMP TABLE placed (poem INTEGER PRIMARY KEY, shelf INT)")
    index.connection.executemany("INSERT INTO placed VALUES (?, ?)", sorted(placed))
    index.connection.executescript(_FINER_TABLES)
    index.buckets, index.values = buckets, [group.label for group in groups]
