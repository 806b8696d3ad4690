"""Gathers the facts of how a release's gold came about, for its data card and its methods paragraph."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.conf import settings
from django.db.models import Count, Exists, F, OuterRef, Q

from annotator import agreement, annotations
from annotator.accepting import facts as accepting
from annotator.accepting import sampling
from annotator.models import Annotation, Basis, Campaign, Gold, GoldChange, Unchecked
from annotator.models.accepting import Acceptance, FirstReading
from annotator.models.review import Item, Step
from annotator.models.sheets import AnswerSheet
from annotator.releases import answers, data_card, exports, own_reading
from annotator.releases.data_card import Facts
from annotator.releases.differences import Case
from annotator.review import queue
from corpora.models import Corpus, Poem, Scope
from scoring import versions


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


def sheets(corpus: Corpus, cases: Sequence[Case]) -> Facts:
    """Count co-authors' answers from spreadsheets. Rows that came back as they were sent are not stored."""
    given = [(case.unit.pk, each) for case in cases for each, _before in case.answers if each.route == "sheet"]
    blind = [unit for unit, each in given if each.own is not None]
    people = corpus.answer_sheets.filter(state=AnswerSheet.State.SAVED).values_list("annotator", flat=True)
    in_tenths = _units_in_tenths(corpus)
    counts = {"people": len(set(people)), "answers": len(given), "blind": len(blind)}
    return counts | {"blind_in_tenths": sum(unit in in_tenths for unit in blind)}


def _units_in_tenths(corpus: Corpus) -> set[int]:
    return set(FirstReading.objects.filter(tenth__campaign__corpus=corpus).values_list("unit", flat=True))


def _tenth(corpus: Corpus, found: Facts) -> Facts:
    """Add to a blind tenth's facts how its poems stand to the whole corpus."""
    drawn = corpus.campaigns.get(pk=found["campaign"]).chosen_poems
    figures = {key: data_card.figure(agreement.Figure(**found[key])) for key in data_card.MEASURES}
    least_sure = own_reading.among_least_sure(corpus, drawn, found["population"], found["scope"])
    poems = corpus.poems.filter(duplicate_of=None).count()
    return found | figures | {"route": "tenth", "least_sure": least_sure, "distinct_poems": poems}


def second_readings(corpus: Corpus, cases: Sequence[Case]) -> list[Facts]:
    """Return the agreement of the gold's makers with blind second readers: in blind tenths, and on blank sheets."""
    tenths = [_tenth(corpus, found) for found in accepting.blind_tenths(corpus)]
    compared: dict[tuple[int, str], list[agreement.Answer]] = defaultdict(list)
    # A blank sheet's answers to the poems of a tenth are counted there.
    in_tenths = _units_in_tenths(corpus)
    for case in (case for case in cases if case.unit.pk not in in_tenths):
        poem, unit = (case.poem.fingerprint, case.poem.pk), case.unit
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
    """Count the units that were checked, flagged and decided on. A scope is empty if they are of both kinds.

    `checked` and `in_training` are the review page's counts. The checks vouch for nothing in `never_doubted` of them.
    """
    steps = Step.objects.filter(decision__corpus=corpus, undone=False, unit__retired=False, unit__poem__visible=True)
    settled = steps.filter(was_open=True, scheme__isnull=False).exclude(unit__review_item__open=True)
    # The checks never doubt a curator's gold, which came before the answers of a blind tenth or a co-author.
    earlier_answers = Annotation.objects.filter(sheet=None, campaign__blind_tenth=None)
    has_answer = Exists(earlier_answers.filter(unit=OuterRef("unit")))
    was_imported = Exists(GoldChange.objects.filter(unit=OuterRef("unit"), basis=Basis.IMPORTED))
    set_whole = Gold.objects.filter(unit__poem=OuterRef("unit__poem"), unit__scope=Scope.POEM, basis=Basis.CURATOR)
    is_curators = Q(unit__gold__basis=Basis.CURATOR) | Q(Exists(set_whole))
    checked = queue.current(corpus)
    heard = checked.filter(deaf=False)
    waiting = Unchecked.objects.filter(unit__poem__in=corpus.poems.all(), unit__retired=False)
    waiting = waiting.filter(has_answer | was_imported).exclude(unit__gold__basis=Basis.CURATOR)
    scopes = {case.unit.scope for case in disputed}
    for rows in (settled, waiting, queue.open_items(corpus)):
        scopes.update(rows.order_by().values_list("unit__scope", flat=True).distinct())
    checked_scopes = set(checked.order_by().values_list("unit__scope", flat=True).distinct())
    sent_back = Annotation.objects.filter(campaign__corpus=corpus, prompted=True, unit__retired=False)
    return {
        "scope": scopes.pop() if len(scopes) == 1 else "",
        "checked": checked.count(),
        "checked_scope": checked_scopes.pop() if len(checked_scopes) == 1 else "",
        "never_doubted": checked.filter(is_curators, ~has_answer, ~was_imported).count(),
        "checked_by_model": heard.count(),
        "in_training": checked.filter(judge=Item.Judge.SEEN).count(),
        "audited": heard.filter(judge=Item.Judge.AUDIT).count(),
        "models": sorted(heard.exclude(judge=Item.Judge.AUDIT).values_list("model_version", flat=True).distinct()),
        "waiting": waiting.values("unit").distinct().count(),
        "settled": settled.values("unit").distinct().count(),
        "sent_back": sent_back.count(),
        "disputed": len(disputed),
        "disputed_decided": sum(case.outcome == "decided" for case in disputed),
    }


def unread(corpus: Corpus, whole_poems: int, *, included: bool) -> Facts:
    """Return the acceptances behind a release's unread gold, or else count the unread gold that it leaves out."""
    stored = exports.unread_gold(corpus)
    left_out = Counter[str]() if included else Counter(stored.values_list("unit__scope", flat=True))
    used = accepting.acceptances(corpus) if included else []
    others = corpus.acceptances.exclude(state=Acceptance.State.ACCEPTED).exclude(pk__in=[each["id"] for each in used])
    return {
        "whole_poems": whole_poems,
        "acceptances": used,
        "unused_samples": [_unused_sample(each) for each in others.order_by("pk")],
        "left_out": {scope: left_out[scope] for scope in Scope.values},
    }


def _unused_sample(acceptance: Acceptance) -> Facts:
    """Return the result of a sample whose rest was not accepted, or was taken back."""
    figures = sampling.figures(acceptance)
    about = {"scope": acceptance.scope, "threshold": acceptance.threshold}
    counts = {"size": figures["drawn"], "read": figures["read"], "wrong_units": figures["wrong"]}
    return about | counts | {"unit_error": figures["unit_error"], "pair_error": figures["pair_error"]}


def software(facts: Facts) -> Facts:
    """Return the version of Abbacus, and the names of the models that these facts mention."""
    used = {*facts["assistance"]["models"], *facts["own_reading"]["models"], *facts["review"]["models"]}
    used |= {each["model_version"] for each in facts["unread"]["acceptances"]}
    active = versions.active()
    return {
        "abbacus": settings.ABBACUS_VERSION,
        "models": [versions.label(each) for each in sorted(used)],
        "model_in_use": versions.label(active.version if active else versions.info_of(None).version),
    }
