"""A database column that holds a scheme as numbers: `0 1 1 0`, or with assonance groups `0 0 1|0 0 0`."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from django.db import models

from corpora.verse import Scheme

if TYPE_CHECKING:
    _Field = models.Field[Any, Any]
else:
    _Field = models.Field


@lru_cache(maxsize=4096)
def _decode(text: str) -> Scheme:
    return Scheme(*(part.split() for part in text.split("|")))


def _encode(scheme: Scheme) -> str:
    return "|".join(" ".join(map(str, part)) for part in (scheme.groups, scheme.assonance_groups) if part)


class SchemeField(_Field):
    """Equal schemes are equal text, so the database can compare and count them."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Scheme | None:
        return self.to_python(value)

    def to_python(self, value: Any) -> Scheme | None:
        return _decode(value) if isinstance(value, str) else value

    def get_prep_value(self, value: Any) -> str | None:
        return _encode(value) if isinstance(value, Scheme) else value

    def value_to_string(self, obj: models.Model) -> Any:
        return self.get_prep_value(self.value_from_object(obj))
