"""Correct where a file's poems and stanzas begin, and which of its lines are titles, names or verse.

Corrections act on what a reader returns, so they work alike in every format. `sections` lays the file out as passages,
`pieces` marks the corrections on them, `drafts` divides the pieces into poems, and `poems` and `stanzas` build those.
`alike` finds further places for a correction, and `doubts` the places that may need one.
"""

from collections.abc import Iterator, Sequence

from corpora.formats.base import Correction, Document
from corpora.formats.outline.drafts import drafts_of
from corpora.formats.outline.pieces import Corrections
from corpora.formats.outline.poems import build
from corpora.formats.outline.sections import Section, sections_of
from corpora.verse import Poem


def correct(document: Document, corrections: Sequence[Correction]) -> None:
    """Replace the document's poems by the corrected ones. A place that is not found adds a warning."""
    document.poems = _corrected(document, sections_of(document), Corrections(corrections))


def _corrected(document: Document, sections: Iterator[Section], corrections: Corrections) -> Iterator[Poem]:
    for draft in drafts_of(sections, corrections):
        if draft.is_kept:
            yield build(draft, document.name, document.notation).poem
    document.warnings += corrections.warnings()
