"""A class at work while things run beside it and die. The processes are those of docker-compose.yml."""

import errno
import itertools
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
import yaml

from annotator.work import answers
from tests import classroom, factories
from tests.annotator.work.helpers import campaign_of
from tests.services import free_port
from tests.shared import ROOT
from tests.site import COMMAND, wait_for

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def poems_file(path, count):
    """Poems of three stanzas, told apart by a made-up first word."""
    names = ("".join(letters) for letters in itertools.product("bdgkmprs", "aeiou", "lmnrst", "aeiou", "dkmt"))
    poems = [
        factories.poem(
            [f"{path.stem}{name} {factories.TIDE[0]}", *factories.TIDE[1:]], factories.NIGHT, factories.WHEEL
        )
        for name in itertools.islice(names, count)
    ]
    path.write_bytes(factories.jsonl_file(*poems).data)
    return path


@pytest.fixture
def run_service():
    started = []

    def run(site, name):
        started.append(subprocess.Popen([*COMMAND, *SERVICES[name]["command"]], env=site.env))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def test_a_hundred_students_work_on_sqlite_during_an_import(migrated_site, tmp_path):
    site = migrated_site()
    site.run("import_poems", "--corpus", "Class", "--no-suggest", poems_file(tmp_path / "class.jsonl", 120))
    students = classroom.enrol(site.start(), 100)
    classroom.inside(site, "start_import", str(poems_file(tmp_path / "more.jsonl", 1000)))
    with ThreadPoolExecutor(100) as pool:
        list(pool.map(lambda student: student.work(4), students))
    classroom.assert_nothing_lost(site, students)
    assert [len(student.acknowledged) for student in students] == [4] * 100
    found = classroom.settled(site)
    assert (found["jobs"], found["poems"], found["suggestions"]) == (["done"], 1120, 3360)


def test_nothing_is_lost_when_web_worker_and_redis_are_killed(new_site, postgres, redis, run_service, tmp_path):
    database = postgres.new_database()
    site = new_site(DATABASE_URL=database, REDIS_URL=redis.url, ABBACUS_LEASE_SECONDS="6")
    site.run("import_poems", "--corpus", "Class", "--no-suggest", poems_file(tmp_path / "class.jsonl", 200))
    # The file's own options, but on loopback and a free port.
    web = [*SERVICES["web"]["command"][1:], "--host", "127.0.0.1"]
    site.start(*web, port=(port := free_port()))
    worker = run_service(site, "worker")
    run_service(site, "trainer")
    run_service(site, "sweep")
    students = classroom.enrol(site, 100, patient=True)
    classroom.inside(site, "start_import", str(poems_file(tmp_path / "more.jsonl", 1500)))

    with ThreadPoolExecutor(100) as pool, psycopg.connect(database, autocommit=True) as sql:
        wait_for(lambda: sql.execute("SELECT 1 FROM corpora_poem WHERE NOT visible").fetchone())
        worker.kill()
        working = [pool.submit(student.work, 6) for student in students]
        wait_for(lambda: sum(len(student.acknowledged) for student in students) > 50)
        redis.kill()
        site.process.kill()
        site.process.wait()
        site.start(*web, port=port)
        for future in working:
            future.result()
    redis.start()
    run_service(site, "worker")
    run_service(site, "worker")

    classroom.assert_nothing_lost(site, students)
    found = classroom.settled(site)
    assert found == {
        "jobs": ["done"],
        "most_attempts": 2,
        "unchecked": 0,
        "poems": 1700,
        "units": 5100,
        "suggestions": 5100,
    }
    for name in ("worker", "trainer", "sweep"):
        site.run(*SERVICES[name]["healthcheck"]["test"][2:])


def test_a_full_disk_is_explained_to_the_workbench(client, corpus, alice, monkeypatch):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    campaign = campaign_of(corpus, alice)
    client.force_login(alice)
    ticket = client.post(f"/work/{campaign.pk}/next/").json()["sheet"]["units"][0]["ticket"]
    monkeypatch.setattr(answers.annotations, "save", full)
    answer = {"ticket": ticket, "token": "t", "scheme": "abab"}
    reply = client.post(f"/work/{campaign.pk}/submit/", answer, headers={"Accept": "application/json"})
    assert (reply.status_code, reply.json()["code"]) == (507, "disk_full")
