"""Time a campaign's pages for a simulated class: python -m benchmarks.agreement_page [--calibration N] [--plan N]"""

import argparse
import random
import statistics
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.common import temporary_site
from corpora import verse
from corpora.verse import Scheme, notation

STUDENTS, POEMS, STANZAS = 30, 2000, 4
COMMON = [notation.parse(text) for text in ("abab", "aabb", "abba", "abcb", "aabccb", "ababcc", "ababcdcd")]


def _corpus(rng: random.Random, poems: int) -> tuple[Any, dict[int, Scheme]]:
    """Poems of made-up words, and each stanza's true scheme. A tenth of the stanzas are irregular."""
    from corpora import texts
    from corpora.models import Corpus

    corpus, truth = Corpus.objects.create(name=f"{poems} poems"), {}
    for start in range(0, poems, 500):
        schemes = [[_scheme(rng) for _ in range(STANZAS)] for _ in range(min(500, poems - start))]
        built = [texts.build(_poem(rng, each), corpus=corpus, visible=True) for each in schemes]
        texts.save(built)
        for text, each in zip(built, schemes, strict=True):
            truth.update(zip((unit.pk for unit in text.stanzas), each, strict=True))
    return corpus, truth


def _scheme(rng: random.Random) -> Scheme:
    lines = rng.randint(2, 24)
    return rng.choice(COMMON) if rng.random() < 0.9 else Scheme(rng.choices(range(lines // 2 + 1), k=lines))


def _poem(rng: random.Random, schemes: list[Scheme]) -> verse.Poem:
    ends = [["".join(rng.choices("aeioulmnrst", k=6)) for _ in scheme.groups] for scheme in schemes]
    return verse.Poem([verse.Stanza([f"a line of common length that ends in {w}" for w in ws], ws) for ws in ends])


def _answer(rng: random.Random, campaign: Any, truth: dict[int, Scheme]) -> None:
    """Each poem goes to two students who sit at most three places apart. 15% of the answers have a slip."""
    from django.db import transaction

    from annotator import annotations
    from annotator.models import Annotation, Membership, Revision, User
    from corpora.models import Unit
    from scoring.models import Suggestion

    people = User.objects.bulk_create(User(username=f"s{n}", name=f"Student {n + 1:02}") for n in range(STUDENTS))
    Membership.objects.bulk_create(Membership(campaign=campaign, user=person) for person in people)
    Suggestion.objects.bulk_create(
        Suggestion(unit_id=unit, text_revision=1, scheme=scheme, confidence=1) for unit, scheme in truth.items()
    )
    blind = dict(campaign.tasks.values_list("poem", "blind"))
    two = {poem: (poem % STUDENTS, (poem + rng.randint(1, 3)) % STUDENTS) for poem in blind}
    everyone = set(campaign.tasks.filter(calibration=True).values_list("poem", flat=True))
    answers = []
    for unit in Unit.objects.filter(poem__corpus=campaign.corpus):
        for person in range(STUDENTS) if unit.poem_id in everyone else two[unit.poem_id]:
            groups = list(truth[unit.pk].groups)
            if rng.random() < 0.15:
                groups[rng.randrange(len(groups))] = rng.randrange(len(groups))
            answer = Annotation(unit=unit, annotator=people[person], campaign=campaign, scheme=Scheme(groups))
            answer.blind, answer.seconds = blind[unit.poem_id], rng.uniform(3, 30)
            answer.shown_scheme = None if answer.blind else truth[unit.pk]
            answers.append(answer)
    with transaction.atomic():
        annotations.save(answers, Revision.Reason.ANSWER)


def _report(name: str, action: Callable[[], object], runs: int = 5) -> None:
    times = []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (sorted(column)[runs // 2] for column in zip(*times, strict=True))
    print(f"{name}: {wall:.2f} s in all, {cpu:.2f} s of CPU")


def _pages(calibration: int) -> None:
    from django.test import Client
    from django.urls import reverse

    from annotator import campaigns
    from annotator.models import User

    rng, client = random.Random(0), Client()
    corpus, truth = _corpus(rng, POEMS)
    campaign = campaigns.create(corpus, calibration_poems=calibration)
    _answer(rng, campaign, truth)
    client.force_login(User.objects.create(username="curator", is_curator=True))
    print(f"{len(truth):,} stanzas, {campaign.annotations.count():,} annotations; medians of five requests")

    def get(url: str) -> None:
        response = client.get(url)
        if response.status_code != 200:
            raise SystemExit(f"{url} answered {response.status_code}")
        response.getvalue()  # a download is written while it is read

    for route, query in [("agreement", ""), ("agreement", "?answers=all"), ("agreement_csv", "?answers=all")]:
        _report(route + query, partial(get, reverse(route, args=[campaign.pk]) + query))
    _report("dashboard", lambda: get(campaign.get_absolute_url()))


def _planning(poems: int) -> None:
    from annotator import campaigns

    corpus, _ = _corpus(random.Random(0), poems)
    waits, planned = [], threading.Event()

    def write_meanwhile() -> None:
        while not planned.wait(0.2):
            start = time.perf_counter()
            type(corpus).objects.filter(pk=corpus.pk).update(description=str(start))
            waits.append(time.perf_counter() - start)

    writer = threading.Thread(target=write_meanwhile, daemon=True)
    writer.start()
    _report(f"planning {poems:,} poems", lambda: campaigns.create(corpus), runs=1)
    planned.set()
    writer.join()
    if waits:
        print(f"another writer waited {statistics.median(waits):.2f} s at the median, {max(waits):.2f} s at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plan", type=int, metavar="POEMS", help="time the planning of so many poems instead")
    parser.add_argument("--calibration", type=int, default=0, metavar="POEMS", help="poems that everyone answers")
    options = parser.parse_args()
    with temporary_site():
        _planning(options.plan) if options.plan else _pages(options.calibration)


if __name__ == "__main__":
    main()
