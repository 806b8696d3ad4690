"""Name people so that two of one name can be told apart. Templates use `{% person user %}`."""

import unicodedata
from collections import Counter
from functools import cached_property

from annotator.models import User


class Names:
    """Call it with a user to get their name, followed by the username if someone else on the site has that name.

    It asks the database once, so make one for a whole page or table.
    """

    def __call__(self, user: User) -> str:
        if user.name and self._bearers[as_read(user.name)] > 1:
            return f"{user.name} ({user.username})"
        return str(user)

    @cached_property
    def _bearers(self) -> Counter[str]:
        return Counter(as_read(name or username) for name, username in User.objects.values_list("name", "username"))


def as_read(name: str) -> str:
    """Drop the differences that a reader would overlook: case, spacing, and how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
