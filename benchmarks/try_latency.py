"""How long the first page's box takes to answer on the real server: idle, and beside an import and a training.

Runs on SQLite, then on PostgreSQL with Redis. All traffic stays on loopback.
"""

import gzip
import json
import statistics
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import requests

from benchmarks.common import SHARED
from tests import services
from tests.site import Site, wait_for

TRIES, TRAINING_POEMS, IMPORTED_POEMS = 40, 3000, 20000
LONGEST_LINES = 400
# Several people, since each may try only so often.
MAKE_TOKENS = """
from annotator.accounts.credentials import User, issue_token
print(*(issue_token(User.objects.create_user(f"curator-{n}", is_curator=True), "benchmark") for n in range(5)))
"""
START_IMPORT = "from tests.classroom_inside import start_import; start_import({path!r})"
START_TRAINING = """
from annotator.learning.new_languages import Corpus, start
start(Corpus.objects.get(name="Unknown"), "nl")
"""


class Visitor:
    def __init__(self, site: Site, poems: Iterator[list[list[str]]]) -> None:
        self.site, self.poems = site, poems
        self.tokens = cycle(self.run(MAKE_TOKENS).split())

    def run(self, code: str) -> str:
        return str(self.site.run("shell", "--verbosity=0", "--command", code).stdout)

    def call(self, method: str, route: str, **data: str) -> requests.Response:
        headers = {"Authorization": f"Bearer {next(self.tokens)}"}
        return requests.request(method, f"{self.site.url}/api/v1/{route}", json=data, headers=headers, timeout=60)

    def running_jobs(self) -> list[str]:
        jobs = self.call("GET", "jobs?open_only=true").json()["items"]
        return sorted({job["kind"] for job in jobs if job["state"] == "running"})

    def milliseconds_for(self, stanzas: list[list[str]]) -> float:
        start = time.perf_counter()
        self.call("POST", "try", text="\n\n".join(map("\n".join, stanzas))).raise_for_status()
        return 1000 * (time.perf_counter() - start)

    def report(self, situation: str) -> None:
        """Time poems that the model has not met, and one text as long as the limit allows."""
        before, waits = self.running_jobs(), []
        for poem in islice(self.poems, TRIES):
            waits.append(self.milliseconds_for(poem))
            time.sleep(0.2)
        lines = (line for poem in self.poems for stanza in poem for line in stanza)
        longest = self.milliseconds_for([list(islice(lines, 4)) for _ in range(LONGEST_LINES // 4)])
        print(f"  {situation}: median {statistics.median(waits):.0f} ms, slowest {max(waits):.0f} ms", end="; ")
        print(f"{LONGEST_LINES} lines {longest:.0f} ms; jobs running: {before}, then {self.running_jobs()}")


def measure(name: str, folder: Path, poems: list[list[list[str]]], **variables: str) -> None:
    print(name)
    site = Site(folder / name, ABBACUS_PRELOAD="1", **variables)
    # German verse under the name of a language that the model lacks gives it something to learn.
    site.run("import_poems", "--corpus", "Unknown", "--language", "nl", "--no-suggest", folder / "training.jsonl")
    visitor = Visitor(site, iter(poems))
    try:
        site.start()
        print(f"  at once after the start: {visitor.milliseconds_for(next(visitor.poems)):.0f} ms")
        time.sleep(5)
        visitor.report("idle")
        visitor.run(START_IMPORT.format(path=str(folder / "import.jsonl")))
        wait_for(visitor.running_jobs)
        visitor.report("import")
        visitor.run(START_TRAINING)
        wait_for(lambda: len(visitor.running_jobs()) > 1)
        visitor.report("import and training")
    finally:
        site.stop()


def main() -> None:
    with tempfile.TemporaryDirectory() as name, gzip.open(SHARED / "corpora/dlk.jsonl.gz") as dlk:
        folder = Path(name)
        (folder / "training.jsonl").write_bytes(b"".join(islice(dlk, TRAINING_POEMS)))
        read = ([stanza["lines"] for stanza in json.loads(record)["stanzas"]] for record in islice(dlk, 3000))
        poems = [poem for poem in read if 8 <= sum(map(len, poem)) <= 40]
        (folder / "import.jsonl").write_bytes(b"".join(islice(dlk, IMPORTED_POEMS)))
        measure("SQLite", folder, poems)
        with services.postgres(fsync=True) as postgres, services.redis() as redis:
            measure("PostgreSQL", folder, poems, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)


if __name__ == "__main__":
    main()
