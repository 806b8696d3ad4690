from corpora.models.jobs import Job, Worker
from corpora.models.texts import Corpus, Poem, Scope, Source, StoredLine, Unit

__all__ = ["Corpus", "Job", "Poem", "Scope", "Source", "StoredLine", "Unit", "Worker"]
