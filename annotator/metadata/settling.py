"""Finish the fields that an import or a sample has brought into a corpus."""

from annotator.metadata import authors, filters, kinds
from corpora.models import Corpus, Field


def settle(corpus: Corpus) -> None:
    """Give new fields a kind, drop those that a failed import left, and give poems their author's values."""
    for field in corpus.fields.filter(kind=""):
        if counts := filters.value_counts(field):
            _define(field, counts, corpus.sample_of_id)
        # Values in hidden poems belong to an import that is still running.
        elif not field.values.exists():
            field.delete()
    authors.fill_gaps(corpus)


def _define(field: Field, counts: dict[str, int], parent_id: int | None) -> None:
    if inherited := Field.objects.filter(corpus__in=[parent_id], name=field.name).exclude(kind="").first():
        field.kind, field.on_author = inherited.kind, inherited.on_author
    else:
        field.kind = kinds.guess(counts)
    field.save(update_fields=["kind", "on_author"])
