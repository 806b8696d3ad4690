"""Report what an import did with a file."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from corpora.formats import answer_tables


@dataclass
class FileReport:
    """One file's counts. `matched` poems were in the corpus already. The file changes those `updated` or `not_updated`.

    `duplicates` were added and marked. `repeats` counts both kinds by the file that had them first.
    `missing` poems came from an earlier edition of the file, and this one lacks them.
    """

    name: str
    error: str = ""
    already_loaded: bool = False
    poems: int = 0
    stanzas: int = 0
    labels: int = 0
    replaced_labels: int = 0
    unusable_schemes: int = 0
    repairs: int = 0
    matched: int = 0
    duplicates: int = 0
    repeats: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    updated: int = 0
    not_updated: int = 0
    edited_meanwhile: int = 0
    missing: int = 0
    removed_before: int = 0
    unfit_labels: int = 0
    details_change: int | None = None

    @property
    def holds_answers(self) -> bool:
        return answer_tables.is_refusal(self.error)

    def summary(self) -> str:
        if self.already_loaded:
            return _("Loaded before, so nothing was added.")
        return _("Poems added: %(poems)d, stanzas: %(stanzas)d, schemes: %(labels)d.") % vars(self)

    def notes(self) -> list[str]:
        """Return what the curator should know beyond the summary."""
        unchanged = self.matched - self.updated
        counts = [
            (_("Lines repaired: %d."), self.repairs),
            (_("Poems that the corpus has already, of which only the schemes were taken: %d."), unchanged),
            (_("Poems updated: %d."), self.updated),
            (_("Poems that differ in this file, and were left as they are: %d."), self.not_updated),
            (_("Poems not updated, since someone edited them during the import: %d."), self.edited_meanwhile),
            (_("Poems of the earlier file that this one lacks, which stay in the corpus: %d."), self.missing),
            (_("Poems that were removed from the corpus, and stay removed: %d."), self.removed_before),
            (_("Schemes not taken, since the corpus has other lines or end words there: %d."), self.unfit_labels),
            (
                _("Schemes that replace others by the same annotator, which stay in the history: %d."),
                self.replaced_labels,
            ),
            (_("Poems added but marked as duplicates: %d."), self.duplicates),
        ]
        repeats = _("Duplicates of poems in %(name)s: %(count)d.")
        return [text % count for text, count in counts if count] + [
            repeats % {"name": name, "count": count} for name, count in self.repeats.items()
        ]
