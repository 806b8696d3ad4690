"""Gather all that is stored about one person, for them to download."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import DateTimeField, ForeignObjectRel, Model, QuerySet

from annotator.accounts import erasure, removal
from annotator.models import Annotation, Membership, Revision, User
from annotator.models.review import Item, Reading
from annotator.web import streams
from corpora.verse import Scheme, notation

_ACCOUNT = ("name", "username", "email", "first_name", "last_name", "kind", "oidc_subject", "is_curator", "is_active")
_ANSWER_COLUMNS = (
    *("corpus", "campaign", "poem", "unit", "verse", "revision", "reason", "saved_at", "state", "scheme"),
    *("shown_scheme", "doubt", "comment", "broken_lines", "note", "seconds"),
)
_ABOUT = (
    "All that this site stores about you. answers.csv has every version of your answers as a table. "
    "Your password, tokens and links are stored only as hashes, which are left out. "
    "Under other_records are the rows that name you as the one who did something, without other people's work. "
    "Flags on your answers hint at other people's, so they are listed only once your campaign is closed."
)


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return notation.write(o) if isinstance(o, Scheme) else super().default(o)


def files(user: User) -> Iterator[streams.File]:
    """Yield a table of the person's answers for a spreadsheet, and everything as JSON."""
    yield "answers.csv", streams.encoded(streams.csv(_answer_rows(user)), for_excel=True)
    yield "data.json", streams.encoded([json.dumps(_everything(user), cls=_Encoder, ensure_ascii=False, indent=1)])


def _revisions(user: User) -> QuerySet[Revision]:
    return Revision.objects.filter(annotation__annotator=user).order_by("annotation", "number")


def _answer_rows(user: User) -> Iterator[Sequence[object]]:
    yield _ANSWER_COLUMNS
    for each in _revisions(user).select_related("annotation__campaign", "annotation__unit__poem__corpus").iterator():
        unit = each.annotation.unit
        verse = " / ".join(line["text"] for line in unit.lines)
        schemes = [notation.write(scheme) if scheme else "" for scheme in (each.scheme, each.shown_scheme)]
        yield (
            *(unit.poem.corpus, each.annotation.campaign, unit.poem, unit.pk, verse),
            *(each.number, each.reason, each.saved_at.isoformat(timespec="seconds"), each.state, *schemes),
            *(int(each.doubt), each.comment, " ".join(map(str, each.broken_lines)), each.note, each.seconds),
        )


def _everything(user: User) -> dict[str, Any]:
    account = {name: getattr(user, name) for name in (*_ACCOUNT, "pseudonym", "date_joined", "last_login")}
    attempts = [records.objects.filter(username=user.username.lower()) for records in removal.LOGIN_RECORDS]
    return {
        "about": _ABOUT,
        "account": account,
        "logins": [{"expires_at": session.expire_date} for session in removal.sessions_of(user)],
        "login_attempts": [row for rows in attempts for row in rows.values("attempt_time", "ip_address", "user_agent")],
        "api_tokens": list(user.api_tokens.values("name", "created_at")),
        "campaigns": list(user.memberships.values(*_columns(Membership), "campaign__name")),
        "answers": list(user.annotations.order_by("pk").values()),
        "revisions": list(_revisions(user).values()),
        "notes_to_others": list(erasure.notes_by(user).values("annotation__unit", "note", "saved_at")),
        "spreadsheets": list(user.answer_sheets.values("name", "created_at", "options", "report__left_out")),
        "flags": list(_flags(user)),
        "in_noise_samples": list(_in_noise_samples(user)),
        "other_records": dict(_other_records(user)),
    }


def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields]


def _flags(user: User) -> Iterator[dict[str, Any]]:
    at_work = user.memberships.filter(active=True, campaign__closed=False).values("campaign__corpus")
    for item in Item.objects.filter(people__contains=f" {user.pk} ").exclude(corpus__in=at_work).order_by("pk"):
        for flag in item.flags:
            if user.pk in flag["people"]:
                yield {"unit_id": item.pk, "code": flag["code"], "lines": flag["lines"], "open": item.open}


def _in_noise_samples(user: User) -> Iterator[dict[str, Any]]:
    """Yield the copies of their answers that noise samples keep."""
    for reading in Reading.objects.filter(unit__in=user.annotations.values("unit")).order_by("pk"):
        for annotator_id, groups, *_rest in reading.answers:
            if annotator_id == user.pk:
                yield {"unit_id": reading.unit_id, "groups": groups}


def _other_records(user: User) -> Iterator[tuple[str, list[Any]]]:
    """Yield the id and times of every other row that points to the user, whichever feature keeps it."""
    for relation in User._meta.get_fields(include_hidden=True):
        if not isinstance(relation, ForeignObjectRel) or relation.related_model in (Annotation, Membership):
            continue
        model: Any = relation.related_model
        link = relation.field.name
        rows = model._base_manager.filter(**{link: user}).order_by("pk")
        if model is Revision:
            rows = rows.exclude(annotation__annotator=user)
        times = [field.name for field in model._meta.concrete_fields if isinstance(field, DateTimeField)]
        if found := list(rows.values("pk", *times)):
            yield f"{model._meta.verbose_name}: {link}", found
