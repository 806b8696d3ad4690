"""The verse forms that a corpus knows, and their names on screen."""

from django.utils.translation import gettext_lazy as _

from corpora.models import Corpus
from corpora.verse.forms import BUILT_IN, VerseForm

# In the order in which pages list them.
BUILT_IN_NAMES = {
    "petrarchan_sonnet": _("Petrarchan sonnet"),
    "shakespearean_sonnet": _("Shakespearean sonnet"),
    "spenserian_sonnet": _("Spenserian sonnet"),
    "sonnet": _("Other sonnet"),
    "tailed_sonnet": _("Tailed sonnet"),
    "ottava_rima": _("Ottava rima"),
    "terza_rima": _("Terza rima"),
    "rhyme_royal": _("Rhyme royal"),
    "spenserian_stanza": _("Spenserian stanza"),
    "onegin_stanza": _("Onegin stanza"),
    "decima": _("Décima"),
    "villanelle": _("Villanelle"),
    "triolet": _("Triolet"),
    "ballade": _("French ballade"),
    "sestina": _("Sestina"),
    "ghazal": _("Ghazal"),
    "monorhyme": _("Monorhyme"),
    "couplets": _("Couplets"),
}
_SONNETS = ("petrarchan_sonnet", "shakespearean_sonnet", "spenserian_sonnet", "sonnet")


def is_sonnet(key: str, line_count: int) -> bool:
    """Tell whether a poem of this form is a sonnet. One of 14 lines in a curator's own form is taken for one."""
    return key in _SONNETS or (line_count == 14 and bool(key) and key not in BUILT_IN_NAMES)


def catalogue(corpus: Corpus, *, trying: VerseForm | None = None) -> tuple[VerseForm, ...]:
    """Return the forms to try. The curator's own stand first, and so win where a built-in one fits no better.

    `trying` takes the place that it would have once it was saved.
    """
    own = {form.key: VerseForm.read(form.key, form.pattern) for form in corpus.own_forms.filter(removed=False)}
    if trying:
        own[trying.key] = trying
    return (*own.values(), *BUILT_IN)


def names(corpus: Corpus) -> dict[str, str]:
    """Return each form's name by its key, the curator's own first."""
    own = {form.key: form.name for form in corpus.own_forms.filter(removed=False)}
    return own | {key: str(name) for key, name in BUILT_IN_NAMES.items()}
