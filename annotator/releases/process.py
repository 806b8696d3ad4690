"""Gathers the facts of how a release's gold came about, for its data card and its methods paragraph."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef

from annotator import agreement, annotations
from annotator.accepting import facts as accepting
from annotator.gold.reading import BASIS
from annotator.models import Annotation, Basis, Campaign, Gold, GoldChange, Unchecked
from annotator.models.accepting import FirstReading
from annotator.models.review import Decision, Item, Step
from annotator.models.sheets import AnswerSheet
from annotator.releases import answers, data_card
from annotator.releases.data_card import Facts
from annotator.releases.differences import Case
from annotator.review import queue
from corpora.models import Corpus, Poem, Scope, Unit
from corpora.texts import Text
from corpora.verse import Poem as PlainPoem
from corpora.verse import Scheme
from scoring import versions


class _Reading(NamedTuple):
    """A curator's annotation without a campaign. `places` has the index of each line, by its id."""

    places: dict[int, int]
    undone: bool
    by: int
    shown: Scheme | None
    model: str

    def shown_for(self, stanza: Unit) -> Scheme | None:
        return self.shown and self.shown.select(self.places[line] for line in stanza.line_ids if line in self.places)


def selection(corpus: Corpus) -> Facts:
    """Return where a sample comes from, and how the choice of poems was changed by hand."""
    parent = Corpus.with_deleted.filter(pk=corpus.sample_of_id).first() if corpus.sample_of_id else None
    return {
        "drawn_from": parent and parent.name,
        "added": corpus.poems.filter(origin=None).count() if parent else 0,
        "removed": Poem.with_hidden.filter(corpus=corpus, removal__isnull=False).count(),
    }


def campaign_work(campaign: Campaign) -> Facts:
    """Count all of a campaign's submitted answers, blind or not."""
    given = annotations.counting().filter(campaign=campaign)
    per_unit = list(given.values("unit").annotate(count=Count("pk")).values_list("count", flat=True))
    members = campaign.memberships.filter(user__in=given.values("annotator"))
    return {
        "annotators": given.values("annotator").distinct().count(),
        "answers": sum(per_unit),
        "units": len(per_unit),
        "units_answered_twice": sum(count > 1 for count in per_unit),
        "shown": given.filter(shown_scheme__isnull=False).count(),
        "same_as_shown": given.filter(own_scheme=F("shown_scheme")).count(),
        "passed_practice": members.filter(practice_passed=True).count(),
    }


def own_reading(corpus: Corpus, gold: Sequence[tuple[Text, PlainPoem]]) -> Facts:
    """Count the released stanzas that curators annotated without a campaign, and what they had before them.

    A suggestion counts as `shown` also if that reading was undone, and as `taken` if it is the stanza's gold.
    """
    steps = Step.objects.filter(decision__corpus=corpus, decision__kind=Decision.Kind.READ)
    columns = ("unit__poem", "line_ids", "undone", "decision__by", "shown_scheme", "shown_model")
    # By line, since a step on a whole poem covers its stanzas, and lines keep their ids when a stanza is split.
    by_line: dict[tuple[int, int], list[_Reading]] = defaultdict(list)
    for poem_id, line_ids, undone, by, shown, model in steps.values_list(*columns):
        saved = _Reading({line: place for place, line in enumerate(line_ids)}, undone, by, shown, model)
        for line in line_ids:
            by_line[poem_id, line].append(saved)
    counts, curators, models = Counter[str](), set[int](), set[str]()
    for text, poem in gold:
        for unit, stanza in zip(text.stanzas, poem.stanzas, strict=True):
            found = by_line.get((text.poem.pk, unit.line_ids[0]), []) if unit.lines else []
            readers = {each.by for each in found if not each.undone}
            if stanza.extra.get(BASIS) != Basis.CURATOR or not readers:
                continue
            suggested = [each.shown_for(unit) for each in found if each.model]
            counts.update(stanzas=1, shown=bool(suggested), taken=stanza.scheme in suggested)
            counts.update(shown_other=not suggested and any(each.shown for each in found))
            curators |= readers
            models |= {each.model for each in found if each.model}
    figures = {key: int(counts[key]) for key in ("stanzas", "shown", "taken", "shown_other")}
    return figures | {"curators": len(curators), "models": sorted(models)}


def sheets(corpus: Corpus, cases: Sequence[Case]) -> Facts:
    """Count co-authors' answers from spreadsheets. Rows that came back as they were sent are not stored."""
    given = [each for case in cases for each, _before in case.answers if each.route == "sheet"]
    people = corpus.answer_sheets.filter(state=AnswerSheet.State.SAVED).values_list("annotator", flat=True)
    return {"people": len(set(people)), "answers": len(given), "blind": sum(each.own is not None for each in given)}


def second_readings(corpus: Corpus, cases: Sequence[Case]) -> list[Facts]:
    """Return the agreement of the gold's makers with blind second readers: in blind tenths, and on blank sheets."""
    tenths = [
        found
        | {"route": "tenth"}
        | {key: data_card.figure(agreement.Figure(**found[key])) for key in data_card.MEASURES}
        for found in accepting.blind_tenths(corpus)
    ]
    compared: dict[tuple[int, str], list[agreement.Answer]] = defaultdict(list)
    # A blank sheet's answers to the poems of a tenth are counted there.
    in_tenths = set(FirstReading.objects.filter(tenth__campaign__corpus=corpus).values_list("unit", flat=True))
    for case in (case for case in cases if case.unit.pk not in in_tenths):
        poem, unit = (case.text.poem.fingerprint, case.text.poem.pk), case.unit
        for each, before in case.answers:
            # Only a first try counts, against the gold from before it: later ones may have influenced each other.
            has_gold = len(before.parts) == 1 and len(before.parts[0].span) == len(unit.lines)
            if each.route == "sheet" and each.own and each.first and has_gold:
                compared[each.annotator, unit.scope] += [
                    agreement.Answer("gold", poem, unit.pk, before.parts[0].scheme),
                    agreement.Answer("sheet", poem, unit.pk, each.first),
                ]
    blank = []
    for (person, scope), both in sorted(compared.items()):
        pooled = agreement.compare(both, pair_intervals=False).pooled
        about = {"route": "sheet", "annotator": answers.pseudonym(person), "scope": scope, "units": pooled.stanzas}
        blank.append(about | {key: data_card.figure(pooled[key]) for key in data_card.MEASURES})
    return [*tenths, *blank]


def review(corpus: Corpus, disputed: Sequence[Case]) -> Facts:
    """Count the units that were checked, flagged and decided on. `scope` is empty if they are of both kinds."""
    steps = Step.objects.filter(decision__corpus=corpus, undone=False, unit__retired=False, unit__poem__visible=True)
    settled = steps.filter(was_open=True, scheme__isnull=False).exclude(unit__review_item__open=True)
    # The checks never doubt a curator's gold, so they vouch for nothing in a unit that has had no other scheme.
    has_answer = Exists(Annotation.objects.filter(unit=OuterRef("unit"), sheet=None))
    was_imported = Exists(GoldChange.objects.filter(unit=OuterRef("unit"), basis=Basis.IMPORTED))
    checked = queue.current(corpus).filter(has_answer | was_imported)
    heard = checked.filter(deaf=False)
    waiting = Unchecked.objects.filter(unit__poem__in=corpus.poems.all(), unit__retired=False)
    waiting = waiting.filter(has_answer | was_imported).exclude(unit__gold__basis=Basis.CURATOR)
    scopes = {case.unit.scope for case in disputed}
    for rows in (checked, settled, waiting, queue.open_items(corpus)):
        scopes.update(rows.order_by().values_list("unit__scope", flat=True).distinct())
    sent_back = Annotation.objects.filter(campaign__corpus=corpus, prompted=True, unit__retired=False)
    return {
        "scope": scopes.pop() if len(scopes) == 1 else "",
        "checked": checked.count(),
        "checked_by_model": heard.count(),
        "in_training": heard.filter(judge=Item.Judge.SEEN).count(),
        "audited": heard.filter(judge=Item.Judge.AUDIT).count(),
        "models": sorted(heard.exclude(judge=Item.Judge.AUDIT).values_list("model_version", flat=True).distinct()),
        "waiting": waiting.values("unit").distinct().count(),
        "settled": settled.values("unit").distinct().count(),
        "sent_back": sent_back.count(),
        "disputed": len(disputed),
        "disputed_decided": sum(case.outcome == "decided" for case in disputed),
    }


def unread(corpus: Corpus, gold: Sequence[tuple[Text, PlainPoem]], *, included: bool) -> Facts:
    """Return the acceptances behind a release's unread gold, or else count the unread gold that it leaves out."""
    stored = Gold.objects.unread().filter(unit__poem__in=corpus.poems.all(), unit__retired=False)
    left_out = Counter[str]() if included else Counter(stored.values_list("unit__scope", flat=True))
    return {
        "whole_poems": sum(poem.extra.get(BASIS) == Basis.UNREAD for _text, poem in gold),
        "acceptances": accepting.acceptances(corpus) if included else [],
        "left_out": {scope: left_out[scope] for scope in Scope.values},
    }


def software(facts: Facts) -> Facts:
    """Return the version of Abbacus, and the names of the models that these facts mention."""
    used = {*facts["assistance"]["models"], *facts["own_reading"]["models"], *facts["review"]["models"]}
    used |= {each["model_version"] for each in facts["unread"]["acceptances"]}
    active = versions.active()
    return {
        "abbacus": version("abbacus"),
        "models": [versions.label(each) for each in sorted(used)],
        "model_in_use": versions.label(active.version if active else versions.info_of(None).version),
    }
