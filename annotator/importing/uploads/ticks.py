"""Turn the first release's ticks, which name poems and stanzas by their indexes, into corrections."""

from collections.abc import Collection, Mapping

from annotator.importing.uploads import counting
from annotator.importing.uploads.contents import Contents
from corpora.formats.base import Correction
from corpora.formats.outline.pieces import Action, Piece

# For a poem's index, those of its unticked stanzas, or None if the whole poem is unticked.
Unticked = Mapping[int, Collection[int] | None]


def corrections_for(book: Contents, unticked: Unticked) -> list[Correction]:
    """Return the corrections that have the effect of these ticks, and note where their passages stand."""
    rows = book.query("SELECT position FROM entries WHERE file = :file AND verse_at NOT NULL ORDER BY position")
    wanted = {position: unticked[index] for index, (position,) in enumerate(rows) if index in unticked}
    pieces: dict[Action, list[Piece]] = {Action.KEEP: [], Action.LEAVE_OUT: [], Action.NOT_VERSE: []}
    for draft, stanzas in zip(book.drafts_at(wanted), wanted.values(), strict=True):
        if draft.is_kept == (stanzas is None):
            pieces[Action.LEAVE_OUT if draft.is_kept else Action.KEEP].append(draft.verse[0])
        for index, stanza in enumerate(book.build(draft).stanzas):
            pieces[Action.NOT_VERSE] += stanza if index in (stanzas or ()) else []
    book.note_positions({piece.passage.id: piece.passage.position for each in pieces.values() for piece in each})
    return [
        Correction(action=action, places=[piece.place for piece in each], text=each[0].lines[0])
        for action, each in pieces.items()
        if each
    ]


def take_over(book: Contents) -> bool:
    """Replace the file's `leave_out` by corrections. Return False if it no longer divides into the same poems."""
    file = book.file
    unticked, file.leave_out = {int(index): stanzas for index, stanzas in file.leave_out.items()}, {}
    if counting.layout(book) != file.found.get("layout"):
        return False
    file.corrections += corrections_for(book, unticked)
    Contents(book.database, file).refresh(None)
    return True
