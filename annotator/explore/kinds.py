"""What the charts of cadences, kinds and correspondences call their values, and what they say of their basis."""

from collections.abc import Iterator, Sequence

import numpy as np
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _

from annotator.explore import totals
from annotator.explore.subset import Subset
from annotator.sounds import corrections, measures
from scoring.kinds import LANGUAGES


def labels(subset: Subset, values: Sequence[str]) -> dict[str, str]:
    return {value: str(measures.NAMES.get(value) or measures.sound_name(value)) for value in values}


def notes(subset: Subset) -> Iterator[str]:
    yield from totals.searched_notes(subset)
    if far := subset.figures.tally(measures.FAR_PAIRS).totals(subset.chosen).get(""):
        yield _("Pairs left out because their lines are more than 40 apart: %s.") % intcomma(far)
    if corrected := corrections.in_force(subset.corpus).count():
        yield _("Words of the corpus whose sounds a curator has corrected: %s.") % intcomma(corrected)
    languages = subset.figures.poems.languages
    present = {languages.values[code].partition("-")[0] for code in np.unique(languages.codes[subset.chosen])}
    if len(known := sorted(present.intersection(LANGUAGES))) > 1:
        yield _("Several languages are counted together (%s), each by its own conventions.") % ", ".join(known)
