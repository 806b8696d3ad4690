"""Keep a campaign's tasks and seats in step with its rules and its corpus. Planning again is always safe."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, Q, QuerySet

from annotator import annotations
from annotator.campaigns import poem_filter
from annotator.campaigns.blind_poems import Candidate, TaskKind, draw
from annotator.models import Annotation, Basis, Campaign, Seat, Task
from annotator.models.planning import LeftOut
from corpora import jobs, texts
from corpora.models import Job, Poem, Scope, Unit

# Poems to a transaction, so that students' answers never wait long.
_BATCH = 500
_PAUSE = 0.05
# A larger corpus is planned by the worker.
_INLINE_POEMS = 3000

_T = TypeVar("_T")


def units(campaign: Campaign) -> QuerySet[Unit]:
    """Return the units that the campaign's tasks ask for."""
    return _units_to_annotate(campaign).filter(poem__tasks__campaign=campaign)


def plan(campaign: Campaign, *, redraw: bool = False, progress: Callable[[int, int], None] | None = None) -> None:
    """Give each poem its task and seats. `redraw` also draws anew among the poems that nobody has begun."""
    poems = _poems_to_annotate(campaign)
    if campaign.scope == Scope.POEM:
        texts.add_whole_units(poems)
    _drop_unwanted(campaign, campaign.tasks.exclude(poem__in=poems))
    if redraw:
        _redraw(campaign)
    new = _draw_new(campaign, poems)
    ids = [*new, *campaign.tasks.values_list("poem", flat=True)]
    for number, batch in enumerate(chunks(ids)):
        if progress:
            progress(number * _BATCH, len(ids))
        _plan_batch(campaign, batch, new)


def plan_poem(campaign: Campaign, poem: Poem) -> None:
    """Plan one poem again after its text changed, and open the seats that now lack an answer."""
    wanted = _poems_to_annotate(campaign).filter(pk=poem.pk)
    if not wanted.exists():
        _drop_unwanted(campaign, campaign.tasks.filter(poem=poem))
        return
    if campaign.scope == Scope.POEM:
        texts.add_whole_units(wanted)
    _plan_batch(campaign, [poem.pk], _draw_new(campaign, wanted))
    needed = set(_units_to_annotate(campaign).filter(poem=poem).values_list("pk", flat=True))
    done = Seat.objects.filter(task__campaign=campaign, task__poem=poem, done=True)
    lacking = [seat.pk for seat in done if needed - set(seat.annotations.values_list("unit", flat=True))]
    reopen(Seat.objects.filter(pk__in=lacking))


def plan_soon(campaign: Campaign, *, redraw: bool = False, recheck: bool = False) -> None:
    """Plan a small corpus now, and leave a large one to the worker."""
    if campaign.corpus.poems.count() > _INLINE_POEMS:
        jobs.enqueue("plan", corpus=campaign.corpus, campaign_id=campaign.pk, redraw=redraw, recheck=recheck)
        return
    plan(campaign, redraw=redraw)
    if recheck:
        check_again(campaign)


def is_being_planned(campaign: Campaign) -> bool:
    return Job.objects.filter(kind="plan", state__in=Job.OPEN, arguments__campaign_id=campaign.pk).exists()


def unplanned_poems(campaign: Campaign) -> QuerySet[Poem]:
    return _poems_to_annotate(campaign).exclude(pk__in=campaign.tasks.values("poem"))


def outside_filter(campaign: Campaign) -> QuerySet[Poem]:
    """Return the poems that the campaign's filter keeps out of it."""
    if not campaign.poem_filter:
        return Poem.objects.none()
    return campaign.corpus.poems.exclude(poem_filter.fitting(campaign)).exclude(pk__in=campaign.tasks.values("poem"))


def leave_out_gold(campaign: Campaign) -> None:
    """Keep the poems whose units all have read gold out of the plan, unless someone has begun them."""
    own = _units_to_annotate(campaign).filter(poem=OuterRef("pk"))
    lacking = own.filter(Q(gold=None) | Q(gold__basis=Basis.UNREAD))
    all_gold = _poems_to_annotate(campaign).filter(Exists(own), ~Exists(lacking))
    settled = all_gold.exclude(pk__in=_begun(campaign).values("poem"))
    for batch in chunks(list(settled.values_list("pk", flat=True))):
        LeftOut.objects.bulk_create([LeftOut(campaign=campaign, poem_id=pk) for pk in batch], ignore_conflicts=True)


def check_again(campaign: Campaign) -> None:
    """Have gold worked out again wherever the campaign's rules have a say in it."""
    theirs = Q(campaign=campaign) | Q(campaign=None, unit__poem__in=campaign.tasks.values("poem"))
    ids = annotations.counting().filter(theirs, unit__scope=campaign.scope).values_list("unit", flat=True)
    for batch in chunks(sorted(set(ids))):
        with transaction.atomic():
            annotations.touch(annotations.lock(batch).values())


def reopen(seats: QuerySet[Seat]) -> None:
    """Have what the seats lack handed out again. A calibration seat is one student's own, and stays theirs."""
    seats.filter(task__calibration=True).update(done=False)
    seats.filter(task__calibration=False).update(done=False, holder=None, expires_at=None)


def chunks(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    """Yield batches to write, with a pause between them: SQLite's writers poll, and would else never get a turn."""
    for start in range(0, len(items), _BATCH):
        if start and transaction.get_autocommit():
            time.sleep(_PAUSE)
        yield items[start : start + _BATCH]


def _units_to_annotate(campaign: Campaign) -> QuerySet[Unit]:
    return Unit.objects.filter(scope=campaign.scope, lines__1__isnull=False)


def _poems_to_annotate(campaign: Campaign) -> QuerySet[Poem]:
    long_enough = Q(line_count__gt=1) if campaign.scope == Scope.POEM else Q(longest_stanza__gt=1)
    poems = Poem.objects.filter(long_enough, corpus=campaign.corpus_id, duplicate_of=None)
    if campaign.chosen_poems:
        poems = poems.filter(Q(pk__in=campaign.chosen_poems) | _has_one_of(_begun(campaign)))
    if campaign.poem_filter:
        # A poem that someone has begun is seen through, even if it ceases to fit.
        poems = poems.filter(poem_filter.fitting(campaign) | _has_one_of(_begun(campaign)))
    return poems.exclude(pk__in=campaign.left_out.values("poem"))


def _has_one_of(tasks: QuerySet[Task]) -> Q:
    """Select poems by their tasks. A list of all tasks would be made anew for each poem that is planned alone."""
    return Q(Exists(tasks.filter(poem=OuterRef("pk"))))


def _begun(campaign: Campaign) -> QuerySet[Task]:
    return campaign.tasks.exclude(Exists(_not_begun(campaign, Task.with_hidden.filter(pk=OuterRef("pk")))))


def _not_begun(campaign: Campaign, tasks: QuerySet[Task]) -> QuerySet[Task]:
    claimed = Seat.objects.filter(task=OuterRef("pk"), holder__isnull=False)
    answered = Annotation.objects.filter(campaign=campaign, unit__poem=OuterRef("poem"))
    return tasks.filter(~Exists(claimed), ~Exists(answered), begun_at=None)


def _drop_unwanted(campaign: Campaign, tasks: QuerySet[Task]) -> None:
    for batch in chunks(list(_not_begun(campaign, tasks).values_list("pk", flat=True))):
        with transaction.atomic():
            _not_begun(campaign, Task.objects.filter(pk__in=batch)).delete()


def _kinds(tasks: QuerySet[Task]) -> dict[int, TaskKind]:
    return {poem: TaskKind.from_flags(*flags) for poem, *flags in tasks.values_list("poem", "blind", "calibration")}


def _draw_new(campaign: Campaign, poems: QuerySet[Poem]) -> dict[int, TaskKind]:
    """Draw a kind for each poem that lacks a task, and return them in the order of work."""
    # Fingerprints are hashes, so this mixes authors and files: half a campaign is still a fair sample.
    rows = poems.exclude(_has_one_of(campaign.tasks.all())).order_by("fingerprint", "pk")
    if not (candidates := [Candidate(*row) for row in rows.values_list("pk", "fingerprint")]):
        return {}
    drawn = draw(campaign, candidates, Counter(_kinds(campaign.tasks.all()).values()))
    return {candidate.poem: drawn[candidate.poem] for candidate in candidates}


def _redraw(campaign: Campaign) -> None:
    before = _kinds(campaign.tasks.all())
    rows = _not_begun(campaign, campaign.tasks.all()).values_list("poem", "poem__fingerprint")
    candidates = [Candidate(*row) for row in rows]
    settled = Counter(before.values()) - Counter(before[candidate.poem] for candidate in candidates)
    drawn = draw(campaign, candidates, settled)
    for kind in TaskKind:
        for batch in chunks([poem for poem, now in drawn.items() if now is kind and before[poem] is not kind]):
            _not_begun(campaign, campaign.tasks.filter(poem__in=batch)).update(**kind.fields)


@transaction.atomic
def _plan_batch(campaign: Campaign, poems: Sequence[int], new: dict[int, TaskKind]) -> None:
    # Read under a lock: two plans take turns, and both follow the latest rules.
    if not (current := Campaign.objects.select_for_update(no_key=True).filter(pk=campaign.pk).first()):
        return
    if fresh := [poem for poem in poems if poem in new]:
        first = current.tasks.aggregate(last=Max("order", default=-1))["last"] + 1
        tasks = [Task(campaign=current, poem_id=p, order=n, **new[p].fields) for n, p in enumerate(fresh, first)]
        Task.objects.bulk_create(tasks, ignore_conflicts=True)
    _fit_seats(current, poems)


def _fit_seats(campaign: Campaign, poems: Sequence[int]) -> None:
    covered = _covered_by_source(campaign, poems) if campaign.count_source_labels else set()
    tasks = campaign.tasks.filter(poem__in=poems).values_list("pk", "poem", "calibration")
    wanted = {pk: 0 if calibration else campaign.overlap - (poem in covered) for pk, poem, calibration in tasks}
    numbers = defaultdict(set)
    for task, number in Seat.objects.filter(task__in=list(wanted)).values_list("task", "number"):
        numbers[task].add(number)
    Seat.objects.bulk_create(
        Seat(task_id=task, number=number)
        for task, count in wanted.items()
        for number in sorted(set(range(count)) - numbers[task])[: max(0, count - len(numbers[task]))]
    )
    _drop_spare_seats({task: spare for task, count in wanted.items() if (spare := len(numbers[task]) - count) > 0})


def _drop_spare_seats(spare: dict[int, int]) -> None:
    """Delete up to so many seats of each task, but only those that nobody has begun."""
    unused = Seat.objects.filter(~Exists(Annotation.objects.filter(seat=OuterRef("pk"))), holder=None)
    dropped = []
    for pk, task in unused.filter(task__in=list(spare)).order_by("-number").values_list("pk", "task"):
        if spare[task]:
            spare[task] -= 1
            dropped.append(pk)
    for batch in chunks(dropped):
        unused.filter(pk__in=batch).delete()


def _covered_by_source(campaign: Campaign, poems: Sequence[int]) -> set[int]:
    label = Annotation.objects.filter(unit=OuterRef("pk"), campaign=None, state=Annotation.State.SUBMITTED)
    label = label.filter(prompted=False)  # a co-author who was sent the gold takes no student's place
    bare = _units_to_annotate(campaign).filter(~Exists(label), poem__in=poems)
    return set(poems) - set(bare.values_list("poem", flat=True))
