"""Build the demo corpus: model-written poems, and three simulated annotators who make the usual slips."""

import random
import tomllib
from pathlib import Path
from typing import NamedTuple

from django.db import transaction

from annotator import annotations, campaigns, importing
from annotator.models import Annotation, Campaign, Membership, Revision, Seat, User
from corpora import formats, texts, verse
from corpora.models import Corpus, Poem
from corpora.verse import Scheme, notation

NAME = "Demo corpus"
_ABOUT = (
    "These poems are model-written. Their annotations are model-labelled: three simulated annotators give the "
    "intended schemes, with slips planted at random. No figure here describes people."
)
_SLIP_RATES = {"A": 0.06, "B": 0.1, "C": 0.25}
_POEMS_LEFT_TO_TRY = 2


@transaction.atomic
def load(curator: User) -> Corpus:
    """Return the demo corpus, made if need be. The worker then makes suggestions and flags, as for any corpus."""
    if corpus := Corpus.objects.filter(is_demo=True).first():
        return corpus
    if Corpus.objects.filter(name=NAME).exists():
        raise verse.InputError(f"Another corpus is named “{NAME}”: rename it first.")
    corpus = Corpus.objects.create(name=NAME, description=_ABOUT, is_demo=True)
    poems, intended = _read_poems()
    file = formats.SourceFile("demo.jsonl", "".join(formats.write(poems, "jsonl")).encode())
    importing.import_files(corpus, [importing.Item(file, licence="MIT; model-written", label_origin="model-labelled")])
    campaign = campaigns.create(corpus, name="Demo campaign", overlap=len(_SLIP_RATES), blind_percent=70)
    Membership.objects.create(campaign=campaign, user=curator)
    for number, (letter, slip_rate) in enumerate(_SLIP_RATES.items()):
        _simulate(campaign, _add_annotator(campaign, letter), number, slip_rate, intended)
    return corpus


class Tour(NamedTuple):
    """The corpus, poem and campaign where a newcomer finds suggestions, kappa and flags."""

    corpus: Corpus
    poem: Poem | None
    campaign: Campaign | None


def tour(corpus: Corpus) -> Tour:
    return Tour(corpus, corpus.poems.order_by("pk").first(), corpus.campaigns.order_by("pk").first())


def _read_poems() -> tuple[list[verse.Poem], dict[str, list[Scheme]]]:
    poems, intended = [], {}
    for number, entry in enumerate(tomllib.loads(Path(__file__).with_name("poems.toml").read_text("utf-8"))["poem"], 1):
        stanzas = [verse.Stanza(block.splitlines()) for block in entry["text"].split("\n\n")]
        poems.append(verse.Poem(stanzas, f"demo-{number}", entry["title"], "Model-written", 2026, entry["language"]))
        intended[f"demo-{number}"] = [notation.parse(letters) for letters in entry["schemes"]]
    return poems, intended


def _add_annotator(campaign: Campaign, letter: str) -> User:
    fields = {"name": f"Simulated {letter}", "kind": User.Kind.SIMULATED, "is_active": False, "password": "!"}
    user = User.objects.get_or_create(username=f"(simulated {letter})", defaults=fields)[0]
    Membership.objects.create(campaign=campaign, user=user)
    return user


def _simulate(campaign: Campaign, user: User, number: int, slip_rate: float, intended: dict[str, list[Scheme]]) -> None:
    """Fill one seat of each poem. The last annotator leaves some for the newcomer to try the workbench on."""
    chance = random.Random(number)
    seats = Seat.objects.filter(task__campaign=campaign, number=number).select_related("task__poem")
    if number == len(_SLIP_RATES) - 1:
        left = seats.filter(task__blind=False).order_by("task__poem").values_list("pk", flat=True)
        seats = seats.exclude(pk__in=list(left[:_POEMS_LEFT_TO_TRY]))
    for seat in seats.order_by("task__poem"):
        (text,) = texts.load([seat.task.poem])
        answers = [
            Annotation(unit=unit, annotator=user, campaign=campaign, seat=seat, blind=seat.task.blind, scheme=scheme)
            for unit, scheme in zip(text.stanzas, intended[text.poem.key], strict=True)
        ]
        for answer in answers:
            if chance.random() < slip_rate:
                answer.scheme = _slip(answer.scheme, chance)
        annotations.save(answers, Revision.Reason.ANSWER, by=user)
        Seat.objects.filter(pk=seat.pk).update(holder=user, done=True)


def _slip(scheme: Scheme, chance: random.Random) -> Scheme:
    """Swap two neighbouring letters, as happens when one reads down and types across."""
    groups, i = list(scheme.groups), chance.randrange(len(scheme) - 1)
    groups[i], groups[i + 1] = groups[i + 1], groups[i]
    return Scheme(groups)
