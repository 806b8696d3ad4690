"""Lists the open items of the review queue, most doubtful first, and offers each to one curator at a time."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotator.models import User
from annotator.models.review import Item, Skip
from corpora.models import Corpus

_HOLD = timedelta(minutes=10)


@dataclass(frozen=True)
class Filters:
    reason: str = ""
    annotator: int | None = None
    author: str = ""


def current(corpus: Corpus) -> QuerySet[Item]:
    """Return the items, open or not, that describe the present text of live units."""
    live = Item.objects.filter(corpus=corpus, unit__retired=False, unit__poem__visible=True)
    return live.filter(text_revision=F("unit__revision"))


def open_items(corpus: Corpus, *, filters: Filters | None = None) -> QuerySet[Item]:
    items = current(corpus).filter(open=True)
    if filters and filters.reason:
        items = items.filter(codes__contains=f" {filters.reason} ")
    if filters and filters.annotator:
        items = items.filter(people__contains=f" {filters.annotator} ")
    if filters and filters.author:
        items = items.filter(unit__poem__author=filters.author)
    return items.order_by("-doubt", "pk")


def open_count(corpus: Corpus) -> int:
    """Return the number of units that wait for a curator."""
    return open_items(corpus).count()


def take_next(corpus: Corpus, user: User, *, filters: Filters | None = None) -> int | None:
    """Hold the first item that no other curator holds, and return its unit's id. Skipped items come last."""
    Item.objects.filter(corpus=corpus, holder=user).update(holder=None, held_until=None)
    skipped = Subquery(Skip.objects.filter(item=OuterRef("pk"), user=user).values("skipped_at"))
    free = Q(holder=None) | Q(held_until__lt=timezone.now())
    items = open_items(corpus, filters=filters).filter(free).order_by(skipped.asc(nulls_first=True), "-doubt", "pk")
    while (unit_id := items.values_list("pk", flat=True).first()) is not None:
        if Item.objects.filter(free, pk=unit_id, open=True).update(holder=user, held_until=timezone.now() + _HOLD):
            return int(unit_id)
    return None


def skip(unit_id: int, user: User) -> None:
    if Item.objects.filter(pk=unit_id, open=True).exists():
        Skip.objects.update_or_create(item_id=unit_id, user=user, defaults={"skipped_at": timezone.now()})


def other_holder(item: Item | None, user: User) -> User | None:
    """Return the other curator who is working on the item, if there is one."""
    if item and item.open and item.holder_id != user.pk and item.held_until and item.held_until > timezone.now():
        return item.holder
    return None


@dataclass(frozen=True)
class Facets:
    """How many open items there are for each reason, annotator's id and author."""

    reasons: Counter[str]
    annotators: Counter[int]
    authors: Counter[str]


def facets(corpus: Corpus) -> Facets:
    found = Facets(Counter(), Counter(), Counter())
    groups = open_items(corpus).order_by().values_list("codes", "people", "unit__poem__author").annotate(Count("pk"))
    for codes, people, author, count in groups:
        found.reasons.update(dict.fromkeys(codes.split(), count))
        found.annotators.update(dict.fromkeys(map(int, people.split()), count))
        found.authors[author] += count
    return found
