"""Find what a staged file has that is new, changed or the same, where the corpus has an earlier upload of it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from enum import StrEnum

from django.utils.translation import gettext_lazy as _

from annotator.editing import descriptions, edits
from annotator.importing.again.comparing import Change, Comparison, Match
from annotator.importing.uploads import staging
from annotator.metadata import details
from annotator.metadata.details import Details
from annotator.models.uploads import Upload, UploadFile
from corpora import open_files, texts, verse
from corpora.models import Poem


class Kind(StrEnum):
    """`CORRECTED` poems differ only through a curator's work. `MISSING` ones are in the corpus and not in the file."""

    CHANGED = "changed"
    NEW = "new"
    CORRECTED = "corrected"
    MISSING = "missing"
    REMOVED = "removed"
    SAME = "same"


@dataclass
class Entry:
    """One poem. `stanzas` are the lines and end words that it would get, and `details` the new values by their keys."""

    kind: str
    poem_id: int | None = None
    title: str = ""
    stanzas: list[tuple[list[str], list[str]]] = field(default_factory=list)
    details: Details = field(default_factory=dict)


@dataclass(frozen=True)
class Shown:
    """An entry on the page. `lines` are marked "del", "ins" or "", and `details` have a label and both values."""

    title: str
    poem: Poem | None = None
    lines: Sequence[tuple[str, str]] = ()
    details: Sequence[tuple[str, str, str]] = ()
    outcome: str = ""


LABELS = {
    Kind.CHANGED: _("Changed in the file"),
    Kind.NEW: _("New"),
    Kind.CORRECTED: _("Corrected here"),
    Kind.MISSING: _("No longer in the file"),
    Kind.REMOVED: _("Removed here"),
    Kind.SAME: _("The same"),
}


def labelled(counts: Mapping[str, int]) -> list[tuple[str, str, int]]:
    """Return each kind that occurs, with its label and its count."""
    return [(kind.value, str(label), counts[kind]) for kind, label in LABELS.items() if counts.get(kind)]


def store(file: UploadFile, comparison: Comparison, poems: Iterable[verse.Poem]) -> dict[str, int]:
    """Keep an entry for each poem beside the staged file, and return how many there are of each kind."""
    entries = list(_entries(comparison, poems))
    draft = staging.path(file, "differences-draft")
    draft.write_text(json.dumps([vars(entry) for entry in entries]))
    open_files.move(draft, staging.path(file, "differences"))
    return dict(Counter(entry.kind for entry in entries))


def load(file: UploadFile, kind: str) -> list[Entry]:
    entries = json.loads(staging.load(staging.path(file, "differences")))
    return [Entry(**entry) for entry in entries if entry["kind"] == kind]


def totals(upload: Upload) -> dict[str, int]:
    """Count the poems of each kind in the files that were loaded before."""
    found = upload.files.filter(error="").values_list("found__differences", flat=True)
    return dict(sum((Counter(counts) for counts in found), Counter()))


def _entries(comparison: Comparison, poems: Iterable[verse.Poem]) -> Iterator[Entry]:
    for found in comparison.sort(poems):
        if isinstance(found, Match):
            yield from _matched(comparison, found)
        else:
            kind = Kind.REMOVED if comparison.was_removed(found) else Kind.NEW
            yield Entry(kind, title=found.title or found.lines[0])
    yield from (Entry(Kind.MISSING, pk) for pk in comparison.missing())


def _matched(comparison: Comparison, match: Match) -> Iterator[Entry]:
    changed = {change.stored.poem.pk: change for change in comparison.changes(match)}
    corrected = {change.stored.poem.pk: change for change in comparison.changes(match, overwrite=True)}
    for text in match.stored:
        if (pk := text.poem.pk) in changed:
            yield _entry(Kind.CHANGED, changed[pk])
        if pk in corrected and (pk not in changed or corrected[pk] != changed[pk]):
            yield _entry(Kind.CORRECTED, corrected[pk])
        if pk not in changed and pk not in corrected:
            yield Entry(Kind.SAME, pk)


def _entry(kind: Kind, change: Change) -> Entry:
    stanzas = [(stanza.lines, stanza.end_words) for stanza in change.stanzas or ()]
    return Entry(kind, change.stored.poem.pk, stanzas=stanzas, details=change.details)


def shown(entries: Sequence[Entry]) -> Iterator[Shown]:
    """Set a page of entries against the poems as they are now."""
    stored = texts.load(Poem.objects.filter(pk__in=[entry.poem_id for entry in entries if entry.poem_id]))
    by_id = {text.poem.pk: text for text in stored}
    for entry in entries:
        if entry.poem_id is None:
            yield Shown(entry.title)
        elif text := by_id.get(entry.poem_id):
            yield _shown(entry, text)


def _shown(entry: Entry, text: texts.Text) -> Shown:
    poem, present = text.poem, details.of(text.poem)
    values = [
        (details.label(key), details.text(key, present.get(key)), details.text(key, value))
        for key, value in entry.details.items()
    ]
    if not entry.stanzas:
        return Shown(str(poem), poem, details=values)
    new = verse.Poem([verse.Stanza(lines, end_words) for lines, end_words in entry.stanzas])
    outcome = descriptions.outcome(edits.preview_text(poem, new) or {})
    return Shown(str(poem), poem, list(_marked_lines(text.plain(), new)), values, outcome)


def _marked_lines(old_poem: verse.Poem, new_poem: verse.Poem) -> Iterator[tuple[str, str]]:
    """Yield the lines that differ with one line around them. An empty line parts stanzas, and "gap" skips lines."""
    old, new = ([line for stanza in poem.stanzas for line in ("", *stanza.lines)][1:] for poem in (old_poem, new_poem))
    for number, steps in enumerate(SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(1)):
        if number:
            yield "gap", ""
        for kind, i1, i2, j1, j2 in steps:
            yield from (("" if kind == "equal" else "del", line) for line in old[i1:i2])
            if kind != "equal":
                yield from (("ins", line) for line in new[j1:j2])
