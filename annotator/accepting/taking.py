"""Accepts the rest of a checked sample, undoes and redoes that, and brings the gold in line."""

from collections.abc import Callable, Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator import annotations
from annotator.accepting import candidates, sampling
from annotator.campaigns.planning import chunks
from annotator.gold import unread
from annotator.models import Annotation, Basis, User
from annotator.models.accepting import Acceptance, AcceptedSuggestion, Rest
from annotator.review import checking
from corpora import jobs
from corpora.models import Poem, Unit
from corpora.verse import InputError
from scoring import versions
from scoring.models import Suggestion

JOB = "accept_rest"
# More are left to the worker.
_INLINE_UNITS = 1500

_State = Acceptance.State


def obstacle(acceptance: Acceptance, figures: sampling.Figures) -> str:
    """Say why the rest of an open sample cannot be accepted, or return "" if it can."""
    if versions.active_info().version != acceptance.model_version:
        return _("Another model is in use now, and this sample says nothing about its suggestions. Draw a new one.")
    if figures["waiting"]:
        return _("The sample must be read first. Still to read: %(count)s.") % {"count": figures["waiting"]}
    if figures["read"] * 2 < figures["drawn"]:
        return _("More than half of the sample has been removed or has other lines now. Draw a new one.")
    return ""


def count_rest(acceptance: Acceptance) -> int:
    """Count the suggestions that accepting would take now: those of the draw that nobody has read or edited since."""
    sure = _sure(acceptance, acceptance.corpus.poems.all())
    return len(_rest(acceptance).items() & set(sure.values_list("unit", "text_revision")))


@transaction.atomic
def accept(acceptance: Acceptance, by: User) -> None:
    """Make unread gold of the suggestions that the sample stands for. The sample's figures stay as they are now."""
    _lock(acceptance)
    if acceptance.state != _State.OPEN:
        raise InputError(_("This sample is closed: its rest has been accepted, or a newer sample has been drawn."))
    figures = sampling.figures(acceptance)
    if reason := obstacle(acceptance, figures):
        raise InputError(reason)
    acceptance.figures, acceptance.accepted_at = figures, timezone.now()
    _change(acceptance, _State.ACCEPTED, by)


@transaction.atomic
def undo(acceptance: Acceptance, by: User) -> None:
    """Withdraw the acceptance's unread gold. What people have read since is theirs, and stays."""
    _lock(acceptance)
    if acceptance.state != _State.ACCEPTED:
        raise InputError(_("This has been undone already."))
    _change(acceptance, _State.UNDONE, by)


@transaction.atomic
def redo(acceptance: Acceptance, by: User) -> None:
    """Make the same suggestions gold again, wherever nobody has read or changed the lines since."""
    _lock(acceptance)
    if acceptance.state != _State.UNDONE:
        raise InputError(_("This decision stands, so there is nothing to redo."))
    _change(acceptance, _State.ACCEPTED, by)


@transaction.atomic
def resume(acceptance: Acceptance, by: User) -> None:
    """Go on with a change whose job has failed or was cancelled."""
    _lock(acceptance)
    if not acceptance.finished and not (acceptance.job and acceptance.job.is_open):
        _change(acceptance, acceptance.state, by)


def standing(acceptance: Acceptance) -> QuerySet[AcceptedSuggestion]:
    """Return the acceptance's suggestions that are unread gold now."""
    others = unread.accepted().filter(unit=OuterRef("unit"))
    if acceptance.state == _State.ACCEPTED:
        others = others.filter(acceptance__gt=acceptance.pk)
    elif acceptance.finished:
        return acceptance.suggestions.none()
    return acceptance.suggestions.filter(~Exists(others), unit__gold__basis=Basis.UNREAD, unit__retired=False)


def carry_out(acceptance: Acceptance, progress: Callable[[int, int], None] | None = None) -> None:
    """Bring the gold in line with the acceptance's state. It can be stopped and run again at any point."""
    acceptance.refresh_from_db()
    state = acceptance.state
    rest = _rest(acceptance) if state == _State.ACCEPTED else {}
    taken = list(acceptance.suggestions.order_by("unit").values_list("unit", flat=True))
    unit_ids = list(dict.fromkeys([*rest, *taken]))
    done = 0
    for batch in chunks(unit_ids):
        if progress:
            progress(done, len(unit_ids))
        with transaction.atomic():
            _lock(acceptance)
            if acceptance.state != state:
                return  # the later change has a run of its own
            _carry_out_batch(acceptance, batch, rest)
        done += len(batch)
    with transaction.atomic():
        if Acceptance.objects.filter(pk=acceptance.pk, state=state).update(finished=True) and rest:
            Rest.objects.filter(acceptance=acceptance).delete()
    acceptance.refresh_from_db()


def _lock(acceptance: Acceptance) -> None:
    acceptance.refresh_from_db(from_queryset=Acceptance.objects.select_for_update(no_key=True))


def _change(acceptance: Acceptance, state: str, by: User) -> None:
    acceptance.state, acceptance.finished = state, False
    is_large = acceptance.population > _INLINE_UNITS
    if is_large:
        # Two runs side by side could each take the other's end for their own.
        if acceptance.job:
            jobs.cancel(acceptance.job)
        acceptance.job = jobs.enqueue(JOB, corpus=acceptance.corpus, by=by, acceptance_id=acceptance.pk)
    acceptance.save()
    if not is_large:
        carry_out(acceptance)


def _rest(acceptance: Acceptance) -> dict[int, int]:
    """Return the text revision at the draw for each unit outside the sample. Empty once they have been taken."""
    found = Rest.objects.filter(acceptance=acceptance).first()
    return dict(found.units) if found else {}


def _sure(acceptance: Acceptance, poems: QuerySet[Poem]) -> QuerySet[Suggestion]:
    return candidates.sure(poems, acceptance.scope, acceptance.model_version, acceptance.threshold)


def _carry_out_batch(acceptance: Acceptance, unit_ids: Sequence[int], rest: Mapping[int, int]) -> None:
    poem_ids = set(Unit.objects.filter(pk__in=unit_ids).values_list("poem", flat=True))
    units = annotations.lock(Unit.objects.filter(poem__in=poem_ids).values_list("pk", flat=True))
    if rest:
        sure = _sure(acceptance, Poem.objects.filter(pk__in=poem_ids)).filter(unit__in=unit_ids)
        taken = [
            AcceptedSuggestion(
                acceptance=acceptance, unit_id=pk, scheme=scheme, wording=unread.wording(units[pk], language)
            )
            for pk, scheme, language in sure.values_list("unit", "scheme", "unit__poem__language")
            if units[pk].revision == rest.get(pk)
        ]
        AcceptedSuggestion.objects.bulk_create(taken, ignore_conflicts=True)
    unread.refresh(poem_ids)
    # A co-author's answers are flagged against the gold, unread or not.
    from_sheets = Annotation.objects.filter(unit__poem__in=poem_ids, sheet__isnull=False)
    checking.mark(from_sheets.values_list("unit", flat=True))
