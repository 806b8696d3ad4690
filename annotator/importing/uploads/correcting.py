"""Add, undo and redo corrections to a staged file. Only a change to much of a long file waits for the worker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from annotator.importing.uploads import contents, counting, steps, ticks
from annotator.importing.uploads.contents import Contents
from annotator.models import User
from annotator.models.uploads import UploadFile
from corpora.formats.base import Correction
from corpora.formats.outline import alike
from corpora.formats.outline.alike import Spot
from corpora.formats.outline.pieces import Action
from corpora.verse import InputError

# About a second's work, during which nobody else can write to the site's database.
_QUICK_LINES = 40_000
_LONGEST_TEXT = 80


@dataclass
class _Change:
    """A file's contents before a change, and the corrections that the change added or took away."""

    book: Contents
    concerned: list[Correction] = field(default_factory=list)

    def add(self, *corrections: Correction) -> None:
        self.concerned += corrections
        self.book.file.corrections += corrections
        self.book.file.undone = []


def spot_at(book: Contents, position: int, passage_id: str, start: int, end: int) -> Spot:
    """Return these lines of the passage, which a page showed at this position."""
    for section in book.sections_from(position):
        for index, passage in enumerate(section.passages):
            if passage.id == passage_id and 0 <= start < end <= len(passage.lines):
                return Spot(section.passages, index, start, end)
        break
    raise _changed_meanwhile()


def spots_like(book: Contents, model: Spot, action: Action) -> list[Spot]:
    """Return the spots in the file that the action would suit as it does the model, which is among them."""
    return list(alike.like(model, action, book.all_passages()))


def mark(file: UploadFile, action: Action, spots: Sequence[Spot], *, by: User | None = None) -> None:
    """Say what the lines at these spots are, or what begins with them. It is one step to undo."""
    if not spots:
        raise InputError(_("Tick at least one place."))
    with _changing(file, by) as change:
        change.book.note_positions({spot.passage.id: spot.passage.position for spot in spots})
        places = [spot.place for spot in spots]
        change.add(Correction(action=action, places=places, text=spots[0].lines[0][:_LONGEST_TEXT]))


def change_poems(
    file: UploadFile,
    action: Action,
    numbers: Sequence[int] | None,
    *,
    layout: str,
    details: dict[str, Any] | None = None,
    by: User | None = None,
) -> None:
    """Leave out, keep or give details to the poems with these numbers, or to all. `layout` is that of their page."""
    with _changing(file, by) as change:
        check_layout(file, layout)
        found = change.book.poem_places(numbers or ())
        if numbers is not None and not found:
            raise InputError(_("Choose at least one poem."))
        change.book.note_positions({place[0]: position - place[1] for position, place in found})
        text = spot_at(change.book, found[0][0], *found[0][1]).lines[0][:_LONGEST_TEXT] if found else ""
        correction = Correction(action=action, places=[place for _position, place in found], text=text)
        if details:
            correction["details"] = details
        change.add(correction)


def tick_poems(file: UploadFile, unticked: ticks.Unticked, *, layout: str, by: User | None = None) -> None:
    """Leave out poems and stanzas by their indexes, as the first release's form does."""
    with _changing(file, by) as change:
        check_layout(file, layout)
        change.add(*ticks.corrections_for(change.book, unticked))


def undo(file: UploadFile, *, seen: str, redo: bool = False, by: User | None = None) -> int | None:
    """Undo the last correction, or redo the last that was undone, and return its position if it has one.

    `seen` is the stamp of the corrections that the curator's page showed.
    """
    with _changing(file, by) as change:
        done, undone = file.corrections, file.undone
        source, target = (undone, done) if redo else (done, undone)
        if seen != contents.stamp(file) or not source:
            raise _changed_meanwhile()
        target.append(correction := source.pop())
        file.corrections = done
        change.concerned.append(correction)
        return next((change.book.position_of(place[0]) for place in correction["places"]), None)


def read_again(file: UploadFile, *, by: User | None = None) -> None:
    """Have the file read again, if its contents do not follow its corrections."""
    with _changing(file, by):
        pass


def check_layout(file: UploadFile, layout: str) -> None:
    if layout != file.found.get("layout"):
        raise _changed_meanwhile()


def _changed_meanwhile() -> InputError:
    return InputError(_("The file was changed meanwhile, so nothing was done. Please look at it again."))


@contextmanager
def _changing(file: UploadFile, by: User | None) -> Iterator[_Change]:
    """Lock the upload for a change to the file's corrections, and then bring its contents and figures up to date."""
    upload = file.upload
    with steps.quick_jobs(upload.files.filter(pk=file.pk)), steps.locked(upload), contents.opened(upload) as database:
        file.refresh_from_db(fields=["options", "undone", "found", "error", "is_read"])
        change = _Change(Contents(database, file))
        is_current = file.is_read and not file.error and change.book.is_current()
        # Only the reading compares a file with its earlier upload.
        is_quick = is_current and not file.found.get("differences")
        yield change
        file.is_read = is_quick and _refresh(Contents(database, file, most_lines=_QUICK_LINES), change.concerned)
        file.save(update_fields=["options", "undone", "found", "is_read"])
        if file.is_read:
            counting.count_duplicates(upload, database)
        else:
            steps.start_job("read_upload", upload, by)


def _refresh(book: Contents, concerned: Sequence[Correction]) -> bool:
    """Update the entries that the corrections concern. Return False if the file has to be read again for that."""
    found = {book.position_of(place[0]) for correction in concerned for place in correction["places"]}
    if None in found:
        return False
    with suppress(contents.TooMuch):
        is_everywhere = any(not correction["places"] for correction in concerned)
        book.refresh(None if is_everywhere else [position for position in found if position is not None])
        book.file.found |= counting.count(book)
        return True
    return False
