"""A tag for a corpus's overview that says where the model is out of its depth, and what would help."""

from typing import Any

from django import template

from annotator.learning import choosing, measuring, new_languages
from corpora.models import Corpus
from corpora.verse import InputError
from scoring.srn.outcomes import FEWEST_LINES

register = template.Library()


@register.inclusion_tag("learning/_language_notices.html")
def language_notices(corpus: Corpus) -> dict[str, Any]:
    try:
        found = {"languages": new_languages.of_corpus(corpus), "is_old": choosing.has_old_suggestions(corpus)}
    except InputError:  # the Models page says what is wrong with the model's file
        return {}
    return {**found, "corpus": corpus, "fewest_lines": FEWEST_LINES, "to_measure": measuring.STANZAS}
