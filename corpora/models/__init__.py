from corpora.models.fields import Field, FieldIndex
from corpora.models.jobs import Job, Worker
from corpora.models.texts import (
    POEM_ORDER,
    Corpus,
    EndWordIndex,
    Poem,
    Removal,
    Scope,
    Source,
    StoredLine,
    Unit,
    WordIndex,
    YearOf,
)

__all__ = [
    "POEM_ORDER",
    "Corpus",
    "EndWordIndex",
    "Field",
    "FieldIndex",
    "Job",
    "Poem",
    "Removal",
    "Scope",
    "Source",
    "StoredLine",
    "Unit",
    "WordIndex",
    "Worker",
    "YearOf",
]
