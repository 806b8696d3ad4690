"""Finds the wordings of a campaign's guidelines that its annotators had before them."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Min
from django.utils import timezone

from annotator import annotations
from annotator.models import Campaign, Revision
from annotator.work import guidelines


@dataclass(frozen=True)
class Wording:
    """The guidelines over a stretch of time, in which `answers` that count were saved. Without `text`, there were none.

    `unrecorded` of those answers date from before edits were kept, so they may have followed another wording.
    """

    file: str | None
    text: str
    since: datetime
    until: datetime | None
    answers: int
    unrecorded: int

    def facts(self) -> dict[str, Any]:
        shipped = [guidelines.default_text(language).split() for language in ("en", "de")]
        return {
            "file": self.file,
            "since": timezone.localdate(self.since).isoformat(),
            "until": self.until and timezone.localdate(self.until).isoformat(),
            "answers": self.answers,
            "unrecorded": self.unrecorded,
            "standard": self.text.split() in shipped,
        }


def seen_in(campaign: Campaign) -> list[Wording]:
    """Return the wordings that held between the first annotator's joining and the last answer, oldest first.

    One without answers is among them, since a page that is open goes on showing it after an edit.
    """
    given = Revision.objects.filter(annotation__campaign=campaign, reason=Revision.Reason.ANSWER, scheme__isnull=False)
    saves = list(given.values_list("annotation", "saved_at"))
    if not saves:
        return []
    members = campaign.memberships.filter(user__in=given.values("annotation__annotator"))
    times = [saved_at for _answer, saved_at in saves]
    joined = members.aggregate(at=Min("joined_at"))["at"]
    # Erasing a person moves their times to the end of the day, but not the time at which a task was begun.
    begun = campaign.tasks.aggregate(at=Min("begun_at"))["at"]
    first, last = min(filter(None, [joined, begun, *times])), max(times)

    earlier = list(campaign.earlier_guidelines.order_by("replaced_at", "pk").values_list("text", "replaced_at"))
    recorded_since = next((at for text, at in earlier if text is None), None)
    edits = [at for text, at in earlier if text is not None]
    texts = [*(text for text, _at in earlier if text is not None), campaign.guidelines]
    counting = set(annotations.counting().filter(campaign=campaign).values_list("pk", flat=True))
    counted = [(answer, saved_at) for answer, saved_at in saves if answer in counting]
    answers: dict[int, set[int]] = defaultdict(set)
    for answer, saved_at in counted:
        answers[bisect_right(edits, saved_at)].add(answer)
    unrecorded = {answer for answer, saved_at in counted if recorded_since and saved_at <= recorded_since}

    starts, ends = [campaign.created_at, *edits], [*edits, None]
    seen = range(bisect_right(edits, first), bisect_right(edits, last) + 1)
    return [
        Wording(
            file=f"guidelines/campaign-{campaign.pk}-version-{number}.md" if texts[index].strip() else None,
            text=texts[index],
            since=starts[index],
            until=ends[index],
            answers=len(answers[index]),
            unrecorded=len(unrecorded) if index == 0 else 0,
        )
        for number, index in enumerate(seen, 1)
    ]
