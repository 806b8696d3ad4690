"""Report what an import did with a file."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _


@dataclass
class FileReport:
    """One file's counts. `matched` poems were in the corpus already, and only their labels were taken.

    `duplicates` were added and marked. `repeats` counts both kinds by the file that had them first.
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

    def summary(self) -> str:
        if self.already_loaded:
            return _("Loaded before, so nothing was added.")
        return _("Poems added: %(poems)d, stanzas: %(stanzas)d, schemes: %(labels)d.") % vars(self)

    def notes(self) -> list[str]:
        """Return what the curator should know beyond the summary."""
        counts = [
            (_("Lines repaired: %d."), self.repairs),
            (_("Poems that the corpus has already, of which only the schemes were taken: %d."), self.matched),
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
