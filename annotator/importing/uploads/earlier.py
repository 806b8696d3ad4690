"""Read a staged file in the light of its earlier uploads: with their corrections, and compared with their poems."""

from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from annotator.importing.again.comparing import Comparison
from annotator.importing.again.origins import Origins
from annotator.importing.duplicates import DuplicateFinder
from annotator.importing.uploads import differences, staging
from annotator.models.uploads import UploadFile
from corpora import verse
from corpora.models import Corpus, Source

# Another edition may have been saved in another encoding or format, or with other columns.
_FOR_ANY_EDITION = ("language", "notation", "repair", "corrections")
_NAMES = 3


class EarlierUploads:
    """`keep_alive` is called now and then, so that the job can be cancelled."""

    def __init__(self, corpus: Corpus, keep_alive: Callable[[], None]) -> None:
        self._corpus, self._keep_alive = corpus, keep_alive

    def read(self, file: UploadFile, read_file: Callable[[UploadFile], None]) -> None:
        """Have the file read, and add to its findings how it differs from the corpus. The row is not saved."""
        is_first, inherited = not file.found and not file.options, file.found.get("inherited", False)
        twins = self._corpus.sources.filter(ready=True, sha256=file.sha256).order_by("pk")
        if is_first and (twin := twins.last()):
            inherited = _inherit(file, twin, twin.options.get("read", {}))
        read_file(file)
        comparison = self._compare(file)
        editions = comparison.editions if comparison else []
        if is_first and editions and not twins and _inherit(file, editions[-1], _FOR_ANY_EDITION):
            inherited = True
            read_file(file)
            comparison = self._compare(file)
        file.found["inherited"] = inherited
        if comparison and comparison.groups:
            file.found["editions"] = sorted({source.name for source in comparison.sources.values()})[:_NAMES]
            file.found["differences"] = differences.store(file, comparison, self._poems(file))

    @cached_property
    def _origins(self) -> Origins:
        return Origins(self._corpus, DuplicateFinder(self._corpus))

    def _compare(self, file: UploadFile) -> Comparison | None:
        if file.error or not self._origins:
            return None
        return Comparison(self._origins, file.name, file.sha256, staging.item(file).options, lambda: self._poems(file))

    def _poems(self, file: UploadFile) -> Iterator[verse.Poem]:
        for poem in staging.item(file).read().poems:
            self._keep_alive()
            yield poem


def _inherit(file: UploadFile, source: Source, names: Collection[str]) -> bool:
    """Give the file those of the named options that the curator had set for the stored one. Tell if there are any."""
    options = source.options.get("read", {})
    unset: tuple[object, ...] = (None, True, [], {})
    file.options = {name: options[name] for name in names if options.get(name) not in unset}
    return bool(file.options)
