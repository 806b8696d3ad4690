"""Clearing up in the background."""

from annotator.importing.batch import discard_abandoned
from corpora import jobs

jobs.on_sweep(discard_abandoned)
