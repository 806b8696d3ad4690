"""Name the forms of a corpus's poems."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from annotator import verse_forms
from annotator.counts.loading import LoadedPoem
from corpora.models import Corpus
from corpora.verse.forms import Rhymes, VerseForm, name_form

# Raise it when the rules of naming change, and every poem's form is named again.
RULES = 4


class Catalogue(NamedTuple):
    """The forms to try. Poems that were named with another `checksum` are named again, without a new count."""

    forms: Sequence[VerseForm]
    checksum: int


def catalogue(corpus: Corpus) -> Catalogue:
    forms = verse_forms.catalogue(corpus)
    return Catalogue(forms, zlib.crc32(repr([RULES, *((form.key, form.text) for form in forms)]).encode()))


def columns(loaded: LoadedPoem, tried: Catalogue) -> dict[str, Any]:
    """Return what a `CountedPoem` says of the poem's form. A guessed scheme gets none."""
    found = None if loaded.is_guess else name_form(Rhymes.of(loaded.poem), tried.forms)
    return {
        "catalogue": tried.checksum,
        "form": found.form if found else "",
        "irregular": bool(found and found.irregular),
        "presumed": bool(found and found.presumed),
    }
