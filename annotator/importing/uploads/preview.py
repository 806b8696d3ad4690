"""Gather what an upload's preview and report show."""

from collections import Counter
from dataclasses import dataclass

from django.core.paginator import Page, Paginator

from annotator.importing import FileReport
from annotator.importing.uploads.reading import PoemIndex
from annotator.models.uploads import Upload, UploadFile
from corpora import texts, verse
from corpora.models import Unit

_POEMS_A_PAGE = 20
_FOUND = ("poems", "stanzas", "schemes", "unusable_schemes", "repairs", "duplicates")
_REPORTED = ("poems", "stanzas", "labels", "unusable_schemes", "repairs", "duplicates", "matched")


@dataclass(frozen=True)
class ShownStanza:
    unit: Unit
    scheme: verse.Scheme | None
    ticked: bool


@dataclass(frozen=True)
class ShownPoem:
    index: int
    poem: verse.Poem
    stanzas: list[ShownStanza]
    ticked: bool
    duplicate_in: str


def totals(upload: Upload) -> dict[str, int]:
    """Add up all readable files, ticked or not, and count those that are unreadable or have something unticked."""
    sums = Counter(dict.fromkeys((*_FOUND, "files", "unreadable", "trimmed"), 0))
    for found, error, ticked, leave_out in upload.files.values_list("found", "error", "ticked", "leave_out"):
        sums.update({name: found.get(name, 0) for name in _FOUND})
        sums.update(files=not error, unreadable=bool(error), trimmed=not error and (bool(leave_out) or not ticked))
    return dict(sums)


def page_of(file: UploadFile, number: str | None, *, only_noted: bool = False) -> tuple[Page[int], list[ShownPoem]]:
    """Return a page of the file's poems. `only_noted` keeps to those with a problem, a repair or a duplicate."""
    contents = PoemIndex.load(file)
    noted = {*contents.noted, *map(int, contents.repeats)}
    page = Paginator(sorted(noted) if only_noted else range(len(contents.offsets)), _POEMS_A_PAGE).get_page(number)
    poems = zip(page, contents.poems(file, list(page)), strict=True)
    return page, [_shown(file, index, poem, contents.repeats.get(str(index), "")) for index, poem in poems]


def _shown(file: UploadFile, index: int, poem: verse.Poem, duplicate_in: str) -> ShownPoem:
    unticked = file.leave_out.get(str(index), [])
    poem.author, poem.year = poem.author or file.author, file.year if poem.year is None else poem.year
    stanzas = [
        ShownStanza(unit, stanza.scheme, unit.position not in (unticked or ()))
        for unit, stanza in zip(texts.build(poem).stanzas, poem.stanzas, strict=True)
    ]
    return ShownPoem(index, poem, stanzas, unticked is not None, duplicate_in)


def reports(upload: Upload) -> tuple[list[FileReport], dict[str, int]]:
    """Return each file's report, and their sums."""
    found = [FileReport(**report) for report in upload.reports or ()]
    return found, {name: sum(getattr(report, name) for report in found) for name in _REPORTED}
