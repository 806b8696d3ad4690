"""Gather what an upload's preview and report show."""

from collections import Counter

from annotator.importing import FileReport
from annotator.models.uploads import Upload
from corpora.formats import answer_tables

_FOUND = ("poems", "stanzas", "schemes", "unusable_schemes", "repairs", "duplicates", "doubts", "left_out")
_REPORTED = ("poems", "stanzas", "labels", "unusable_schemes", "repairs", "duplicates", "matched", "updated")


def totals(upload: Upload) -> dict[str, int]:
    """Add up what would be saved, and count the files that are readable, unreadable and unticked."""
    sums = Counter(dict.fromkeys((*_FOUND, "files", "unreadable", "unticked"), 0))
    for found, error, ticked in upload.files.values_list("found", "error", "ticked"):
        if ticked:
            sums.update({name: found.get(name, 0) for name in _FOUND})
            # A file that was loaded before has figures of its own for that.
            sums["duplicates"] -= found.get("duplicates", 0) if found.get("differences") else 0
        sums.update(files=not error, unticked=not error and not ticked)
        sums.update(unreadable=bool(error) and not answer_tables.is_refusal(error))
    return dict(sums)


def reports(upload: Upload) -> tuple[list[FileReport], dict[str, int]]:
    """Return each file's report, and their sums."""
    found = [FileReport(**report) for report in upload.reports or ()]
    return found, {name: sum(getattr(report, name) for report in found) for name in _REPORTED}
