"""Server CPU for a submit plus the next stanza, with 8,000 stanzas and 16,000 annotations.

Requests go through the WSGI application with its whole middleware stack, a real login and the CSRF check.
The first 16,000 answers are stored directly; the measured ones are the third annotator's of each stanza.
"""

import argparse
import json
import random
import statistics
import sys
import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode
from uuid import uuid4

from benchmarks.common import temporary_site

if TYPE_CHECKING:
    from annotator.models import Campaign, User

STANZAS, STUDENTS, MEASURED_STANZAS = 8000, 40, 960
SYLLABLES = ["ſchoͤn", "vnd", "Hertz", "lie", "ben", "Nacht", "ge", "wald", "ſee", "licht", "mor", "gen", "frey", "thal"]


def made_up_poems(length: int) -> bytes:
    chance = random.Random(0)

    def line() -> str:
        return " ".join("".join(chance.choices(SYLLABLES, k=chance.randint(1, 3))) for _ in range(6))

    stanzas = ([{"lines": [line() for _ in range(5)]} for _ in range(length)] for _ in range(STANZAS // length))
    return "\n".join(json.dumps({"language": "de", "stanzas": poem}) for poem in stanzas).encode()


def build_campaign(length: int) -> tuple["Campaign", list["User"]]:
    from annotator import campaigns, importing
    from annotator.models import Membership, User
    from corpora.formats import SourceFile
    from corpora.models import Corpus

    corpus = Corpus.objects.create(name="Benchmark")
    importing.import_files(corpus, [importing.Item(SourceFile("poems.jsonl", made_up_poems(length)))])
    campaign = campaigns.create(corpus, overlap=3, quota=1000)
    students = User.objects.bulk_create([User(username=f"student{n}") for n in range(STUDENTS)])
    Membership.objects.bulk_create([Membership(campaign=campaign, user=student) for student in students])
    return campaign, students


def fill_two_seats(campaign: "Campaign", students: list["User"]) -> None:
    from django.db import transaction
    from django.utils import timezone

    from annotator import annotations
    from annotator.models import Annotation, Revision, Seat
    from corpora.verse import notation
    from scoring.models import Suggestion

    scheme = notation.parse("abaab")
    seats = Seat.objects.filter(number__lt=2).select_related("task__poem").prefetch_related("task__poem__units")
    with transaction.atomic():
        for seat in seats:
            seat.holder, seat.done = students[(seat.task_id + seat.number) % STUDENTS], True
            seat.save()
            given = {"annotator": seat.holder, "campaign": campaign, "seat": seat, "scheme": scheme}
            units = seat.task.poem.units.all()
            annotations.save([Annotation(unit=unit, **given) for unit in units], Revision.Reason.ANSWER)
            if seat.number == 0:
                suggested = {"text_revision": 1, "model_version": "benchmark", "scheme": scheme, "confidence": 0.9}
                Suggestion.objects.bulk_create([Suggestion(unit=unit, **suggested) for unit in units])
        campaign.tasks.update(begun_at=timezone.now())


@dataclass
class Browser:
    campaign_id: int
    session: str
    costs: dict[str, list[float]] = field(default_factory=dict)
    work: Any = None

    def post(self, route: str, **fields: object) -> Any:
        from django.conf import settings
        from django.test import RequestFactory
        from django.urls import reverse

        from abbacus.wsgi import application

        csrf = "x" * 32
        cookies = f"{settings.SESSION_COOKIE_NAME}={self.session}; {settings.CSRF_COOKIE_NAME}={csrf}"
        request = RequestFactory().post(
            reverse(route, args=[self.campaign_id]),
            urlencode(fields),
            content_type="application/x-www-form-urlencoded",
            headers={"Accept": "application/json", "Cookie": cookies, "X-CSRFToken": csrf},
        )
        started = time.process_time()
        response = application(request.environ, lambda *_: None)
        body = b"".join(response)
        response.close()
        self.costs.setdefault("last" if fields.get("next") == "true" else route, []).append(
            1000 * (time.process_time() - started)
        )
        return json.loads(body)

    def annotate_poem(self) -> None:
        """As the workbench does it: a poem's last answer also fetches the next poem."""
        units = (self.work or self.post("work_next"))["sheet"]["units"]
        for unit in units:
            answer = {"ticket": unit["ticket"], "token": uuid4().hex, "scheme": "abaab", "seconds": 5}
            reply = self.post("work_submit", **answer, next=str(unit is units[-1]).lower())
            if reply.get("state") != "submitted":
                sys.exit(f"An answer was not taken: {reply}")
        self.work = reply["next"]


def log_in(student: "User") -> str:
    from django.test import Client

    client = Client()
    client.force_login(student)
    return str(client.session.session_key)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stanzas", type=int, choices=(1, 2, 4, 8), default=4, help="stanzas in each poem")
    length = parser.parse_args().stanzas
    with temporary_site():
        from django.db import connection

        campaign, students = build_campaign(length)
        fill_two_seats(campaign, students)
        print(f"{connection.vendor}: {STANZAS} stanzas, {campaign.annotations.count()} annotations")
        costs: dict[str, list[float]] = {}
        browsers = [Browser(campaign.pk, log_in(student), costs) for student in students]
        for browser in browsers:
            browser.annotate_poem()
        costs.clear()
        for turn in range(MEASURED_STANZAS // length):
            browsers[turn % STUDENTS].annotate_poem()
    within, last = costs.get("work_submit", []), costs["last"]
    total = statistics.mean(within + last)
    if within:
        print(f"A submit within a poem: {statistics.mean(within):.1f} ms of CPU (mean of {len(within)})")
    print(f"A submit that also claims and sends a poem: {statistics.mean(last):.1f} ms of CPU (mean of {len(last)})")
    print(f"A submit plus the next stanza: {total:.1f} ms")


if __name__ == "__main__":
    main()
