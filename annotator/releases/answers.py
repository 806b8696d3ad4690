"""Exports every annotator's raw answers, under pseudonyms and without comments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef

from annotator.gold import reading
from annotator.models import Annotation, User
from annotator.releases import field_columns
from annotator.releases.spool import Spool, spool_file
from annotator.web import streams
from corpora import formats, texts
from corpora.models import Corpus, Unit
from corpora.verse import Poem, Scheme, notation

COLUMNS = (
    *("annotator", "kind", "campaign", "poem", "stanza", "language", "end_words", "state", "scheme", "own_scheme"),
    *("blind", "shown_scheme", "shown_model", "doubt", "milliseconds", "revision"),
)


class Answer(NamedTuple):
    """The columns of an Annotation that may be published."""

    unit_id: int
    annotator_id: int
    annotator__kind: str
    campaign_id: int | None
    state: str
    scheme: Scheme | None
    own_scheme: Scheme | None
    blind: bool
    shown_scheme: Scheme | None
    shown_model: str
    doubt: bool
    seconds: float | None
    number: int
    sheet_id: int | None = None

    @property
    def kind(self) -> str:
        """Return who gave it. A co-author without an account is stored like a source file, but is a person."""
        is_co_author = self.sheet_id and self.annotator__kind == User.Kind.SOURCE
        return User.Kind.PERSON.value if is_co_author else self.annotator__kind


class AnsweredPoem(NamedTuple):
    """A poem, and the answers by the id of their unit."""

    text: texts.Text
    answers: dict[int, list[Answer]]


def read(corpus: Corpus) -> Iterator[AnsweredPoem]:
    live = Annotation.objects.filter(unit__retired=False)
    for ids in reading.id_batches(corpus.poems.filter(Exists(live.filter(unit__poem=OuterRef("pk"))))):
        by_unit = defaultdict(list)
        with reading.snapshot():
            batch = reading.load(ids)
            for row in live.filter(unit__poem__in=ids).order_by("pk").values_list(*Answer._fields):
                by_unit[row[0]].append(Answer._make(row))
        for text in batch:
            yield AnsweredPoem(text, {unit.pk: by_unit[unit.pk] for unit in text.units})


@lru_cache(maxsize=4096)
def pseudonym(user_id: int) -> str:
    return User(pk=user_id).pseudonym


@lru_cache(maxsize=4096)
def letters(scheme: Scheme | None) -> str | None:
    return notation.write(scheme) if scheme else None


def _fitting(scheme: Scheme | None, unit: Unit) -> Scheme | None:
    """Return the scheme, or None if it dates from a text with another number of lines."""
    return scheme if scheme and len(scheme) == len(unit.lines) else None


def rows(poems: Iterable[AnsweredPoem], field_names: Sequence[str] = ()) -> Iterator[Sequence[object]]:
    """Yield the headings, then a row for each answer, whatever its state."""
    yield field_columns.headings(COLUMNS, field_names)
    for text, answers in poems:
        described = field_columns.cells(text.poem.fields, field_names)
        for number, unit in enumerate(text.units, 1):
            words = " ".join(line["end_word"] or "_" for line in unit.lines)
            place = text.poem.key, "all" if unit is text.whole else number, text.poem.language, words
            for answer in answers[unit.pk]:
                schemes = answer.scheme, answer.own_scheme, answer.shown_scheme
                latest, own, shown = (letters(_fitting(scheme, unit)) for scheme in schemes)
                yield (
                    *(pseudonym(answer.annotator_id), answer.kind, answer.campaign_id, *place),
                    *(answer.state, latest, own, int(answer.blind), shown, answer.shown_model, int(answer.doubt)),
                    *(None if answer.seconds is None else round(1000 * answer.seconds), answer.number),
                    *described,
                )


def files(poems: Iterable[AnsweredPoem], field_names: Sequence[str] = ()) -> Iterator[streams.File]:
    """Yield the table, and for the `agreement` command each annotator's copy of the poems with their own schemes."""
    with spool_file() as file:
        copies: dict[str, Spool[str]] = defaultdict(lambda: Spool(file))

        def copying() -> Iterator[AnsweredPoem]:
            for poem in poems:
                for name, copy in _copies(poem):
                    copies[name].append("".join(formats.write([copy], "jsonl")))
                yield poem

        yield "answers.csv", streams.encoded(streams.csv(rows(copying(), field_names)), for_excel=True)
        for name in sorted(copies):
            yield name, streams.encoded(copies[name])


def _copies(poem: AnsweredPoem) -> Iterator[tuple[str, Poem]]:
    given: dict[str, dict[int, Scheme]] = defaultdict(dict)
    for unit in poem.text.units:
        for answer in poem.answers[unit.pk]:
            if answer.state == Annotation.State.SUBMITTED and (scheme := _fitting(answer.own_scheme, unit)):
                for folder in _folders(answer):
                    given[f"answers/{folder}/{pseudonym(answer.annotator_id)}.jsonl"][unit.pk] = scheme
    plain = reading.unlabelled(poem.text)
    return ((name, _copy(plain, poem.text, schemes)) for name, schemes in given.items())


def _folders(answer: Answer) -> list[str]:
    if answer.sheet_id:
        return ["blank-sheets"]
    if answer.campaign_id is None:
        return ["imported"]
    folder = f"campaign-{answer.campaign_id}"
    return [folder, f"{folder}-blind"] if answer.blind else [folder]


def _copy(plain: Poem, text: texts.Text, schemes: dict[int, Scheme]) -> Poem:
    whole = schemes.get(text.whole.pk) if text.whole else None
    stanzas = [
        replace(stanza, scheme=schemes.get(unit.pk) or (whole and whole.select(span)))
        for stanza, unit, span in zip(plain.stanzas, text.stanzas, plain.spans(), strict=True)
    ]
    return replace(plain, stanzas=stanzas, scheme=whole)
