from corpora.models.fields import Field, FieldIndex
from corpora.models.jobs import Job, Worker
from corpora.models.texts import Corpus, EndWordIndex, Poem, Scope, Source, StoredLine, Unit, WordIndex, YearOf

__all__ = [
    "Corpus",
    "EndWordIndex",
    "Field",
    "FieldIndex",
    "Job",
    "Poem",
    "Scope",
    "Source",
    "StoredLine",
    "Unit",
    "WordIndex",
    "Worker",
    "YearOf",
]
