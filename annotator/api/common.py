"""What all of the API's routes share: paging, forms and small schemas."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.forms import BaseForm
from ninja import Field, Schema

from corpora.verse import InputError, Scheme, notation

_Row = TypeVar("_Row", bound=Model)
_Item = TypeVar("_Item")

Id = Annotated[int, Field(ge=1, le=2**53)]


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=2**31)


class Page(Schema, Generic[_Item]):
    count: int
    items: list[_Item]


def page(rows: QuerySet[_Row], paging: Paging, show: Callable[[list[_Row]], Sequence[Any]] = list) -> dict[str, Any]:
    """Return one page of the rows with their total count. `show` turns the page's rows into items."""
    return {"count": rows.count(), "items": show(list(rows[paging.offset : paging.offset + paging.limit]))}


def cleaned(form: BaseForm) -> dict[str, Any]:
    """Return the data of a page's form, which holds the rules for input, or raise its first error."""
    for name, errors in form.errors.items():
        raise InputError(f"{name}: {errors[0]}")
    return form.cleaned_data


class SchemeOut(Schema):
    groups: list[int]
    assonance_groups: list[int] | None
    letters: str

    @staticmethod
    def resolve_letters(scheme: Scheme) -> str:
        return notation.write(scheme)


class LineOut(Schema):
    id: int
    text: str
    end_word: str
    broken: bool = False
