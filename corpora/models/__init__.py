from corpora.models.jobs import Job, Worker
from corpora.models.texts import Corpus, EndWordIndex, Poem, Scope, Source, StoredLine, Unit, WordIndex, YearOf

__all__ = [
    "Corpus",
    "EndWordIndex",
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
