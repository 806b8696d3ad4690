"""Say in words that can be quoted how two groups differ, and no more than their intervals bear out."""

from collections.abc import Iterator

import numpy as np
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotator.counts.categories import Source
from annotator.explore.compare.contrast import Contrast
from annotator.explore.compare.question import Question
from annotator.explore.subset import corpus_label

_FEW_CLUSTERS = 10


def in_words(contrast: Contrast) -> str:
    """Speak of the chart's first column, then of all its columns together, then of what limits both."""
    return " ".join([_shares(contrast), *_difference(contrast), *_all_columns(contrast), *_cautions(contrast)])


def _shares(contrast: Contrast) -> str:
    question, difference = contrast.table.question, contrast.differences[0]
    subset, filters = question.subset, "; ".join(question.subset.selection.words)
    first, second = (
        _("%(share)s for “%(group)s” (%(part)s of %(whole)s)")
        % {
            "share": cell.per_cent,
            "group": row.label,
            "part": intcomma(cell.number),
            "whole": intcomma(row.total),
        }
        for row, cell in zip(contrast.rows, (difference.first, difference.second), strict=True)
    )
    return _("In the corpus %(corpus)s, the share of “%(value)s” %(among)s is %(first)s and %(second)s.") % {
        "corpus": corpus_label(subset.corpus) + (f" ({filters})" if filters else ""),
        "value": Truncator(difference.first.column.label).chars(200),
        "among": question.fill_in(question.subject.among),
        "first": first,
        "second": second,
    }


def _difference(contrast: Contrast) -> Iterator[str]:
    difference = contrast.differences[0]
    if not difference.interval:
        sentence = _("The difference of %s percentage points has no interval, since a group has only one poem.")
        yield sentence % difference.points
        return
    first, second = (estimate.resampled.label for estimate in contrast.estimates)
    yield _(
        "The difference is %(points)s percentage points "
        "(95%% interval %(ends)s, from resampling %(first)s and %(second)s)."
    ) % {"points": difference.points, "ends": difference.ends, "first": first, "second": second}
    yield _verdict(contrast)


def _verdict(contrast: Contrast) -> str:
    difference = contrast.differences[0]
    higher = contrast.rows[0 if difference.value > 0 else 1].label
    if not difference.excludes_zero:
        return _("The interval includes zero: these poems show neither that the groups differ nor that they agree.")
    if contrast.of_one_author:
        return _("The interval excludes zero, but a single author cannot show that the groups differ.")
    if difference.stands:
        sentence = _(
            "The interval excludes zero: the share is higher for “%s” by more than chance would readily explain."
        )
        return sentence % higher
    return _(
        "The interval excludes zero, with the higher share for “%(group)s”. "
        "That is evidence only if this share was chosen beforehand: among %(number)d shares, chance could explain it."
    ) % {"group": higher, "number": contrast.table.comparisons}


def _all_columns(contrast: Contrast) -> Iterator[str]:
    differences = contrast.differences
    if (
        len(differences) == 1
        or contrast.table.comparisons == 1
        or contrast.of_one_author
        or not differences[0].interval
    ):
        return
    standing = [Truncator(each.first.column.label).chars(40) for each in differences if each.stands]
    said = {"number": contrast.table.comparisons, "values": "; ".join(standing)}
    if standing:
        yield _("Allowing for all %(number)d shares that are compared, the groups differ in: %(values)s.") % said
    else:
        yield _("Allowing for all %(number)d shares that are compared, none shows a clear difference.") % said


def _cautions(contrast: Contrast) -> Iterator[str]:
    question = contrast.table.question
    for row, (sample, resampled) in zip(contrast.rows, contrast.estimates, strict=True):
        if resampled.is_one_author:
            yield _("All of “%(group)s” is by %(author)s.") % {"group": row.label, "author": resampled.largest_name}
        elif resampled.is_lopsided:
            names = {"group": row.label, "largest": resampled.largest}
            yield _("Over half of “%(group)s” comes from one author or poem (%(largest)s).") % names
        elif resampled.number > 1 and sample.effective_clusters < _FEW_CLUSTERS:
            yield _("“%s” rests mostly on a few authors or poems.") % row.label
    in_both = np.intersect1d(contrast.groups[0].poems, contrast.groups[1].poems)
    if number := np.count_nonzero(question.sizes[in_both]):
        yield _("Poems that are in both groups: %s.") % intcomma(int(number))


def reservations(question: Question) -> Iterator[str]:
    """Yield what must be quoted with a finding, and what a printed chart's caption says already."""
    if question.subset.source != Source.GOLD:
        yield question.subset.origin
    if question.subject.caution:
        yield str(question.subject.caution)
