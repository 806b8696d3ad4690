"""100 students who answer at a steady pace, on the real server while a worker scores poems and imports others.

Runs on SQLite, then on PostgreSQL with Redis. All traffic stays on loopback.
"""

import argparse
import gzip
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.common import SHARED
from tests import classroom, services
from tests.site import Site

STUDENTS = 100
CLASS_POEMS, SCORED_POEMS, IMPORTED_POEMS = 2200, 4000, 8000


def measure(name: str, folder: Path, pause: float, stanzas: int, **variables: str) -> None:
    site = Site(folder / f"{name}-{pause}", **variables)
    site.run("import_poems", "--corpus", "Class", folder / "class.jsonl")
    site.run("import_poems", "--corpus", "Unscored", "--no-suggest", folder / "unscored.jsonl")
    try:
        students = classroom.enrol(site.start(), STUDENTS)
        before = classroom.inside(site, "results")
        classroom.inside(site, "start_scoring_and_import", "Unscored", str(folder / "more.jsonl"))

        def work(number: int) -> None:
            time.sleep(pause * number / STUDENTS)
            students[number].work(stanzas, pause)

        with ThreadPoolExecutor(STUDENTS) as pool:
            list(pool.map(work, range(STUDENTS)))
        beside = classroom.inside(site, "results")
        classroom.assert_nothing_lost(site, students)
    finally:
        site.stop()
    waits = [1000 * wait for student in students for wait in student.waits]
    cuts = statistics.quantiles(waits, n=100)
    print(f"{name}, {pause} s between answers: {len(waits)} answers, none lost or doubled")
    print(f"  median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms (target 150), longest {max(waits):.0f} ms")
    done = {key: beside[key] - before[key] for key in ("poems", "suggestions")}
    print(f"  meanwhile: {done['poems']} poems imported, {done['suggestions']} stanzas scored; jobs: {beside['jobs']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pause", type=float, nargs="+", default=[5, 2], help="seconds between a student's answers")
    parser.add_argument("--stanzas", type=int, default=20, help="answers by each student")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, gzip.open(SHARED / "corpora/dlk.jsonl.gz") as dlk:
        folder = Path(name)
        (folder / "class.jsonl").write_bytes(b"".join(islice(dlk, CLASS_POEMS)))
        (folder / "unscored.jsonl").write_bytes(b"".join(islice(dlk, SCORED_POEMS)))
        (folder / "more.jsonl").write_bytes(b"".join(islice(dlk, IMPORTED_POEMS)))
        for pause in asked.pause:
            measure("SQLite", folder, pause, asked.stanzas)
            with services.postgres(fsync=True) as postgres, services.redis() as redis:
                servers = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
                measure("PostgreSQL", folder, pause, asked.stanzas, **servers)


if __name__ == "__main__":
    main()
