"""Names a poem's form from its scheme and its stanzas. The forms are data: see `built_in.toml` and docs/forms.md."""

from corpora.verse.forms.catalogue import BUILT_IN, VerseForm
from corpora.verse.forms.naming import Naming, name_form
from corpora.verse.forms.patterns import PatternError
from corpora.verse.forms.rhymes import Rhymes

__all__ = ["BUILT_IN", "Naming", "PatternError", "Rhymes", "VerseForm", "name_form"]
