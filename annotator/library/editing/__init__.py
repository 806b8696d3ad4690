"""Changing a poem. Each change names the version of the poem that the curator saw, and fails on any other."""

from annotator.library.editing.changes import ACTIONS, Change
from annotator.library.editing.edits import Stale, edit, last_edit, undo
from annotator.library.editing.metadata import keep_duplicate, set_metadata
from annotator.library.editing.source_schemes import Offer, offers, take

__all__ = [
    "ACTIONS",
    "Change",
    "Offer",
    "Stale",
    "edit",
    "keep_duplicate",
    "last_edit",
    "offers",
    "set_metadata",
    "take",
    "undo",
]
