"""Filter poems by their form, as the `sample` command's `--form` and `--regular` ask."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from corpora.verse import Poem, Scheme
from corpora.verse.forms import Rhymes, name_form


@dataclass
class FormFilter:
    """Takes poems of these forms, or of any if there are no `keys`. It counts those without schemes of their own."""

    keys: Sequence[str]
    regular: bool
    by_suggestion: int = 0
    unknown: int = 0

    def fits(self, poem: Poem) -> bool:
        """Judge by the poem's own schemes, or else by the suggestion that `tag` has written beside them."""
        if not self.keys and not self.regular:
            return True
        rhymes = Rhymes.of(poem)
        if rhymes is None:
            rhymes = _suggested(poem)
            self.by_suggestion += rhymes is not None
            self.unknown += rhymes is None
        found = name_form(rhymes)
        if found is None or (self.regular and found.irregular):
            return False
        return not self.keys or found.form in self.keys

    def remarks(self) -> Iterator[str]:
        if self.by_suggestion:
            yield f"Poems whose form was judged by the model's suggestion: {self.by_suggestion:,}."
        if self.unknown:
            yield f"Poems left out because they lack a scheme: {self.unknown:,}. “abbacus tag” suggests one."


def _suggested(poem: Poem) -> Rhymes | None:
    match poem.extra.get("suggestion"):
        case {"warning": str(warning)} if warning:
            return None
        case {"poem_groups": list(groups)} if len(groups) == len(poem.lines):
            return Rhymes.of(poem, Scheme(map(str, groups)))
    return None
