"""Names decisions in words, and finds those that a curator's undo and redo keys act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Count, Min, Q
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotator.models import User
from annotator.models.review import Decision, Step
from corpora.models import Corpus, Scope
from corpora.verse import notation

_RECENT = timedelta(hours=1)


@dataclass(frozen=True)
class Summary:
    """A decision with its first step, and the numbers of its steps that stand and that are undone."""

    decision: Decision
    first: Step | None
    standing: int
    undone: int

    @property
    def is_about_one_unit(self) -> bool:
        if self.decision.kind == Decision.Kind.READ:
            return self.standing + self.undone == 1
        return self.decision.kind in (Decision.Kind.CONFIRM, Decision.Kind.WITHDRAW)

    def __str__(self) -> str:
        if self.first and self.is_about_one_unit:
            return _name_step(self.first)
        size = self.standing + self.undone
        if self.decision.kind == Decision.Kind.ACCEPT:
            text = ngettext(
                "Accepted %(count)s scheme from the files as gold",
                "Accepted %(count)s schemes from the files as gold",
                size,
            )
        elif self.decision.kind == Decision.Kind.READ and self.first:
            text = ngettext(
                "Saved %(count)s scheme, beginning at “%(line)s”",
                "Saved %(count)s schemes, beginning at “%(line)s”",
                size,
            )
            return text % {"count": intcomma(size), "line": _first_line(self.first)}
        elif self.decision.kind == Decision.Kind.APPLY:
            text = ngettext("Applied a fix in %(count)s other place", "Applied a fix in %(count)s other places", size)
        else:
            text = ngettext(
                "Made %(count)s reading of a noise sample gold", "Made %(count)s readings of a noise sample gold", size
            )
        return text % {"count": intcomma(size)}


def of_many(decisions: Sequence[Decision]) -> list[Summary]:
    rows = (
        Step.objects.filter(decision__in=decisions)
        .values_list("decision")
        .annotate(Min("pk"), standing=Count("pk", filter=Q(undone=False)), gone=Count("pk", filter=Q(undone=True)))
    )
    counts = {decision_id: rest for decision_id, *rest in rows}
    steps = Step.objects.select_related("unit").in_bulk([first for first, _standing, _undone in counts.values()])
    found = []
    for decision in decisions:
        first, standing, undone = counts.get(decision.pk, (0, 0, 0))
        found.append(Summary(decision, steps.get(first), standing, undone))
    return found


def of(decision: Decision) -> Summary:
    return of_many([decision])[0]


def to_undo(corpus: Corpus, by: User) -> Decision | None:
    """Return the curator's last decision that stands, if it is less than an hour old."""
    recent = corpus.decisions.filter(by=by, undone_at=None, made_at__gt=timezone.now() - _RECENT)
    return recent.order_by("pk").last()


def to_redo(corpus: Corpus, by: User) -> Decision | None:
    """Return the curator's decision that was undone last, within an hour, unless they have made another since."""
    own = corpus.decisions.filter(by=by)
    last = own.filter(undone_at__gt=timezone.now() - _RECENT).order_by("undone_at").last()
    return None if last is None or own.filter(made_at__gt=last.undone_at).exists() else last


def _first_line(step: Step) -> str:
    return Truncator(step.unit.lines[0]["text"] if step.unit.lines else "…").chars(45)


def _name_step(step: Step) -> str:
    line = _first_line(step)
    if step.scheme is None:
        return _("Withdrew the gold of “%(line)s”") % {"line": line}
    names = {"scheme": Truncator(notation.write(step.scheme)).chars(24), "line": line}
    if step.unit.scope == Scope.POEM:
        return _("Confirmed %(scheme)s for the whole poem “%(line)s”") % names
    return _("Confirmed %(scheme)s for “%(line)s”") % names
