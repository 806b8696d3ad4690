"""An upload's way: its files are staged, read for the preview, corrected by the curator, and imported."""

from annotator.uploads.steps import correct, fetch, read, receive, save, tick_files, tick_poems

__all__ = ["correct", "fetch", "read", "receive", "save", "tick_files", "tick_poems"]
