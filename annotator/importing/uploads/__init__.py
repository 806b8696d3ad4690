"""An upload's way: its files are staged, read for the preview, corrected by the curator, and imported."""

from annotator.importing.uploads.steps import correct, fetch, note, read, receive, save, tick_poems

__all__ = ["correct", "fetch", "note", "read", "receive", "save", "tick_poems"]
