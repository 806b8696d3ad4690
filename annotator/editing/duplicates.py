"""Change a stored poem's duplicate mark."""

from annotator import signals
from annotator.editing.storing import locked_for_edit
from corpora.models import Poem


def keep_duplicate(poem: Poem, *, version: int) -> None:
    """Remove the poem's duplicate mark, so that campaigns hand it out."""
    with locked_for_edit(poem, version):
        poem.duplicate_of = None
        poem.save(update_fields=["duplicate_of"])
        signals.poems_added.send(Poem, corpus=poem.corpus)
