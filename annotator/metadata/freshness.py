"""Tell whether a corpus's fields or its poems' details have changed."""

from django.db.models import Max

from corpora.models import Corpus


def stamp(corpus: Corpus) -> list[object]:
    """Return what differs after any change made here. Such changes leave `Poem.version` alone."""
    definitions = list(corpus.fields.exclude(kind="").values_list("pk", "name", "kind"))
    return [definitions, corpus.details_changes.aggregate(Max("changed_at"))]
