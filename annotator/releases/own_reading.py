"""Gathers the facts of what curators annotated without a campaign, and of how typical those poems are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from django.db.models import Exists, F, Min, OuterRef

from annotator.gold.reading import BASIS
from annotator.models import Basis
from annotator.models.accepting import SampledSuggestion
from annotator.models.review import Decision, Step
from annotator.releases.data_card import Facts
from corpora import wilson
from corpora.models import Corpus, Scope, Unit
from corpora.texts import Text
from corpora.verse import Poem, Scheme
from scoring.models import Suggestion

_COUNTS = ("stanzas", "shown", "changed", "taken", "shown_other", "decided_in_review")
_FEWEST_FOR_A_LEAN = 3


class _Save(NamedTuple):
    """A scheme that a curator saved for a stanza or a whole poem. `places` has the index of each line, by its id.

    It `is_reading` if it was made without a campaign, and `is_slip` if it was undone before any figure rested on it.
    """

    places: dict[int, int]
    is_reading: bool
    undone: bool
    is_slip: bool
    by: int
    scheme: Scheme
    shown: Scheme | None
    model: str

    def part(self, scheme: Scheme | None, stanza: Unit) -> Scheme | None:
        return scheme and scheme.select(self.places[line] for line in stanza.line_ids if line in self.places)


def facts(corpus: Corpus, gold: Iterable[tuple[Text, Poem]], released: Collection[int]) -> Facts:
    """Count the released stanzas that curators annotated without a campaign, and what they had before them.

    A suggestion counts as `shown` also if that reading was undone. It is `changed` if a curator ever saved another
    scheme, and `taken` if it is the stanza's gold now, so it can be both. `decided_in_review` counts the other stanzas
    whose gold a curator has set. `gold` needs only the poems with such gold; `released` has the ids of all.
    """
    saves = _saves_by_line(corpus)
    counts, curators, models, read_throughout = Counter[str](), set[int](), set[str](), []
    for text, poem in gold:
        before = counts["stanzas"]
        for unit, stanza in zip(text.stanzas, poem.stanzas, strict=True):
            if stanza.extra.get(BASIS) != Basis.CURATOR or not unit.lines:
                continue
            found = saves.get((text.poem.pk, unit.line_ids[0]), [])
            if readers := {each.by for each in found if each.is_reading and not each.undone}:
                counts.update(_stanza_counts(unit, stanza.scheme, found))
                curators |= readers
                models |= {each.model for each in found if each.model}
            else:
                counts.update(decided_in_review=any(not each.undone for each in found))
        if counts["stanzas"] - before >= max(1, sum(len(unit.lines) > 1 for unit in text.stanzas)):
            read_throughout.append(text.poem.pk)
    return {key: int(counts[key]) for key in _COUNTS} | {
        "whole_poems_changed": _whole_poems_changed(corpus, released),
        "read_throughout": among_least_sure(corpus, read_throughout, len(read_throughout)),
        "curators": len(curators),
        "models": sorted(models),
    }


def _saves_by_line(corpus: Corpus) -> dict[tuple[int, int], list[_Save]]:
    """Return the saves by poem and line, since one on a whole poem covers its stanzas, and ids outlive a split."""
    # A sample's figures are fixed when its rest is accepted, and a later undo does not change them.
    in_fixed_sample = SampledSuggestion.objects.filter(
        unit=OuterRef("unit"),
        acceptance__accepted_at__gt=OuterRef("decision__made_at"),
        acceptance__accepted_at__lt=OuterRef("decision__undone_at"),
    )
    steps = Step.objects.filter(decision__corpus=corpus, basis=Basis.CURATOR).annotate(counted=Exists(in_fixed_sample))
    columns = ("unit__poem", "line_ids", "decision__kind", "undone", "counted", "decision__by")
    found = defaultdict(list)
    for row in steps.values_list(*columns, "scheme", "shown_scheme", "shown_model"):
        poem_id, line_ids, kind, undone, counted, by, scheme, shown, model = row
        places = {line: place for place, line in enumerate(line_ids)}
        save = _Save(places, kind == Decision.Kind.READ, undone, undone and not counted, by, scheme, shown, model)
        for line in line_ids:
            found[poem_id, line].append(save)
    return found


def _stanza_counts(stanza: Unit, gold: Scheme | None, saves: Sequence[_Save]) -> dict[str, int]:
    suggested = [each.part(each.shown, stanza) for each in saves if each.model]
    if not suggested:
        return {"stanzas": 1, "shown_other": any(each.shown for each in saves)}
    # A save from before a join covers only some of the lines.
    saved = [each.part(each.scheme, stanza) for each in saves if not each.is_slip]
    comparable = [scheme for scheme in saved if scheme and len(scheme) == len(stanza.lines)]
    is_changed = any(scheme not in suggested for scheme in [*comparable, gold])
    return {"stanzas": 1, "shown": 1, "changed": is_changed, "taken": gold in suggested}


def _whole_poems_changed(corpus: Corpus, released: Collection[int]) -> int:
    """Count the poems whose suggestion a curator changed while reading them whole, perhaps only across stanzas."""
    steps = Step.objects.filter(decision__corpus=corpus, unit__scope=Scope.POEM, undone=False).exclude(shown_model="")
    rows = steps.values_list("unit__poem", "scheme", "shown_scheme")
    return len({poem for poem, scheme, shown in rows if scheme != shown and poem in released})


def among_least_sure(corpus: Corpus, poem_ids: Collection[int], size: int, scope: str = Scope.STANZA) -> Facts:
    """Count how many of these poems are `among` the `size` that the model is least sure of, out of all it has `rated`.

    The order of reading is not recorded, but this shows its effect. The poems `lean` that way if chance would hardly
    put so many there.
    """
    usable = Suggestion.objects.filter(assonance=False, warning="", text_revision=F("unit__revision"))
    own = usable.filter(unit__poem__in=corpus.poems.filter(duplicate_of=None), unit__scope=scope, unit__retired=False)
    confidences = dict(own.values_list("unit__poem").annotate(Min("confidence"))) if poem_ids else {}
    ranked = sorted(confidences.values())
    # Poems that tie with the first one left out are left out too.
    among = sum(confidences.get(pk, 1) < ranked[size] for pk in poem_ids) if size < len(ranked) else 0
    lean = among >= _FEWEST_FOR_A_LEAN and wilson.interval(among / len(poem_ids), len(poem_ids))[0] > size / len(ranked)
    return {"poems": len(poem_ids), "among": among, "size": size, "rated": len(ranked), "lean": lean}
