"""Applies a decision's verdicts to the other places where the same two words stand."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from annotator import annotations
from annotator.models import User
from annotator.models.review import Decision, Item, Verdict
from annotator.review import decisions, records, word_pairs
from annotator.review.records import UnitRecord
from annotator.review.scheme_fitting import closest_scheme, consistent_verdicts
from corpora.models import Unit
from corpora.verse import InputError, Label, Scheme
from corpora.verse.comparing import Pair

# One preview's worth. Once these are mended, the next ones show.
MOST = 100


@dataclass(frozen=True)
class Occurrence:
    """A unit and its fix. `safe` is false if that would overrule a curator, or close an item with other doubts."""

    record: UnitRecord
    verdicts: dict[Pair, Label]
    old: Scheme
    new: Scheme
    safe: bool

    @property
    def lines(self) -> set[int]:
        return {line for pair in self.verdicts for line in pair}

    @property
    def stamp(self) -> str:
        """Return a hash of the unit and its fix, so that what is applied is what was previewed."""
        return f"{decisions.version_stamp(self.record)}-{hash((self.new.groups, self.new.wide_groups)):x}"


def find(decision: Decision) -> list[Occurrence]:
    """Return the units that label one of the decision's word pairs otherwise, distant couplets aside."""
    labels, own = {}, set(decision.steps.values_list("unit", flat=True))
    verdicts = Verdict.objects.filter(step__decision=decision, step__undone=False).order_by("pk")
    rows = verdicts.values_list("step__unit__poem__language", "first_word", "second_word", "label")
    for language, first, second, label in rows:
        labels[word_pairs.key(language, first, second)] = Label(label)
    units = {
        use.unit
        for key, uses in word_pairs.look_up(decision.corpus_id, labels).items()
        for use in uses
        if use.rhymes != (labels[key] is Label.RHYME) or labels[key] is Label.ASSONANCE
    }
    # The index lags behind the curator until the next check, so the decision's own poems are read in any case.
    neighbours = set(Unit.objects.filter(poem__in=verdicts.values("step__unit__poem")).values_list("pk", flat=True))
    ids = sorted(neighbours - own) + sorted(units - neighbours - own)[: 5 * MOST]
    found, items = records.of_units(ids), Item.objects.filter(open=True).in_bulk(ids)
    occurrences = (_occurrence(found[pk], labels, items.get(pk)) for pk in ids if pk in found)
    return [occurrence for occurrence in occurrences if occurrence][:MOST]


@transaction.atomic
def apply(decision: Decision, chosen: Mapping[int, str], by: User) -> Decision:
    """Fix all the chosen units, or none. `chosen` maps their ids to the stamps of their previews."""
    if not chosen:
        raise InputError(_("Tick at least one occurrence."))
    annotations.lock(list(chosen)[:MOST])
    found = [each for each in find(decision) if chosen.get(each.record.unit.pk) == each.stamp]
    if len(found) != len(chosen):
        raise decisions.Stale(_("Nothing was saved, because some of these have changed meanwhile. Please look again."))
    changes = [decisions.NewGold(each.record, each.new, each.verdicts) for each in found]
    return decisions.save(Decision(corpus_id=decision.corpus_id, kind=Decision.Kind.APPLY, by=by), changes)


def _occurrence(record: UnitRecord, labels: Mapping[int, Label], item: Item | None) -> Occurrence | None:
    if (old := record.current_scheme) is None:
        return None
    wanted = {pair: labels[key] for pair, key, _rhymes in word_pairs.labelled_pairs(record) if key in labels}
    if all(old.label(*pair) == label for pair, label in wanted.items()):
        return None
    proposal = item.proposal if item and item.text_revision == record.unit.revision else None
    new = closest_scheme(old, consistent_verdicts(record.verdicts | wanted, len(old)), hint=proposal)
    only_doubt = item is None or (
        proposal in (new, old) and all(tuple(f["lines"]) in wanted or _mends(f["lines"], old, new) for f in item.flags)
    )
    return Occurrence(record, wanted, old, new, only_doubt and not record.is_decided)


def _mends(lines: list[int], old: Scheme, new: Scheme) -> bool:
    return len(lines) == 2 and old.label(*lines) != new.label(*lines)
