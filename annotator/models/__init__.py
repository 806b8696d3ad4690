# Django must see the models of these modules.
from annotator.models import (  # noqa: F401
    accepting,
    counts,
    metadata,
    own_forms,
    planning,
    releases,
    review,
    sent_forms,
    sheets,
    sounds,
    uploads,
)
from annotator.models.accounts import AccessLink, User
from annotator.models.annotations import Annotation, Revision, Unchecked
from annotator.models.campaigns import Campaign, Membership, Seat, Task
from annotator.models.gold import READ_BASES, Basis, Gold, GoldChange

__all__ = [
    "READ_BASES",
    "AccessLink",
    "Annotation",
    "Basis",
    "Campaign",
    "Gold",
    "GoldChange",
    "Membership",
    "Revision",
    "Seat",
    "Task",
    "Unchecked",
    "User",
]
