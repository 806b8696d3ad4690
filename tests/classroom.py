"""Simulated students, who work on a running site over loopback as the workbench does."""

import json
import time
import uuid
from dataclasses import dataclass, field

import requests

CSRF = "c" * 32


def inside(site, function, *args):
    """Call a function of `tests.classroom_inside` in a process that has the site's database."""
    code = f"import json, tests.classroom_inside as m; print(json.dumps(m.{function}(*{args!r})))"
    return json.loads(site.run("shell", "--verbosity=0", "--command", code).stdout)


def settled(site):
    """The site's results, once its workers have nothing left to do."""
    return inside(site, "results_when_idle")


@dataclass
class Student:
    """With `patient`, a submit that gets no answer is sent again, as after a lost connection."""

    url: str
    campaign: int
    session: str
    patient: bool = False
    acknowledged: list[str] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)

    def __post_init__(self):
        self.http = requests.Session()
        self.http.trust_env = False
        cookie = f"abbacus_session={self.session}; abbacus_csrf={CSRF}"
        self.http.headers.update({"Accept": "application/json", "X-CSRFToken": CSRF, "Cookie": cookie})

    def work(self, stanzas, pause=0.0):
        """Each wait is for a submit and, at the end of a poem, for the next poem too."""
        todo = _todo(self.post("next"))
        while todo and len(self.acknowledged) < stanzas:
            time.sleep(pause)
            unit, token, start = todo.pop(0), uuid.uuid4().hex, time.perf_counter()
            letters = ("ab" * len(unit["lines"]))[: len(unit["lines"])]
            reply = self.post("submit", ticket=unit["ticket"], token=token, scheme=letters, next=str(not todo).lower())
            assert reply["state"] == "submitted", reply
            self.acknowledged.append(token)
            todo = todo or _todo(reply["next"])
            self.waits.append(time.perf_counter() - start)

    def post(self, what, **data):
        for _ in range(600 if self.patient else 1):
            try:
                response = self.http.post(f"{self.url}/work/{self.campaign}/{what}/", data, timeout=120)
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                time.sleep(0.2)
            else:
                assert response.status_code == 200, response.text
                return response.json()
        raise AssertionError("The site does not answer.")


def _todo(work):
    return [unit for unit in work.get("sheet", {}).get("units", []) if unit["todo"]]


def enrol(site, count, **options):
    """Start a campaign on the corpus named Class."""
    campaign, sessions = inside(site, "enrol", count)
    return [Student(site.url, campaign, session, **options) for session in sessions]


def assert_nothing_lost(site, students):
    found = inside(site, "answers")
    assert sorted(found["tokens"]) == sorted(token for student in students for token in student.acknowledged)
    assert found["annotations"] == len(found["tokens"])
    assert found["most_for_a_stanza"] <= 2
