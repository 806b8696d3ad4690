"""A fixed cast: the curator Carla, and the students Alice, Bob and Dora. Builders are in `tests.factories`."""

import gc
import os
from random import Random

import pytest
from django.db import connections
from django.utils import timezone, translation
from hypothesis import settings as hypothesis_settings

from abbacus import cli
from corpora.jobs import queue
from tests import factories, services
from tests.site import Site

gc.set_threshold(*cli.COLLECTOR_THRESHOLDS)
# Every core has tests to run already, so a second thread in torch would mostly wait for its turn.
os.environ.setdefault("OMP_NUM_THREADS", "1")
hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & set(item.fixturenames):
            item.add_marker("database")


def pytest_make_parametrize_id(val):
    """A test's name goes into an environment variable, which on Windows holds at most 32,767 characters."""
    return ascii(val[:60]) if isinstance(val, str | bytes) and len(val) > 500 else None


def pytest_collection_finish():
    """The modules loaded by now stay to the end, so the garbage collector need not search them again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix, tmp_path_factory):
    """SQLite in a file, as users have it: in memory it locks differently."""
    database = connections["default"].settings_dict
    if database["ENGINE"] == "django.db.backends.sqlite3":
        database["TEST"]["NAME"] = str(tmp_path_factory.mktemp("database") / "test.sqlite3")


@pytest.fixture(autouse=True)
def _own_home(settings, tmp_path_factory, monkeypatch):
    settings.ABBACUS_HOME = tmp_path_factory.mktemp("home")
    settings.SECRET_KEY = "for tests only"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.WHITENOISE_AUTOREFRESH = True  # or else each new client lists all static files
    monkeypatch.setenv("ABBACUS_HOME", str(settings.ABBACUS_HOME))
    translation.deactivate()  # a request in German leaves it active
    timezone.deactivate()
    # No worker listens in this process: jobs wait for `factories.run_jobs`. `tests.site` has the real thing.
    monkeypatch.setattr(queue, "send", lambda job: True)
    monkeypatch.setattr("corpora.jobs.sweeping.send", lambda job: True)


@pytest.fixture(autouse=True)
def _seeded_draws(monkeypatch):
    """The product's samples have no seed. Here they have one, so that a test takes the same course every time."""
    chance = Random(0)
    for module in ("sampling", "tenth"):
        monkeypatch.setattr(f"annotator.accepting.{module}.SystemRandom", lambda: chance)


@pytest.fixture
def new_site(tmp_path):
    """Makes sites with data folders of their own, and stops them afterwards."""
    sites = []

    def make(**variables):
        sites.append(Site(tmp_path / f"site-{len(sites)}", **variables))
        return sites[-1]

    yield make
    for site in sites:
        site.stop()


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """A SQLite file as the first start leaves it. Migrating takes seconds, so it is done once."""
    site = Site(tmp_path_factory.mktemp("empty") / "home")
    site.home.mkdir()
    site.run("migrate", "--skip-checks")
    return site.database


@pytest.fixture
def migrated_site(new_site, empty_database):
    """Like `new_site`, for tests that are not about the first start: each site begins with its tables."""
    return lambda **variables: new_site(**variables).with_database(empty_database)


@pytest.fixture
def site(migrated_site):
    """The real server with its workers."""
    return migrated_site().start()


@pytest.fixture(scope="session")
def postgres():
    with services.postgres() as server:
        yield server


@pytest.fixture
def redis():
    with services.redis() as server:
        yield server


@pytest.fixture
def carla(db):
    return factories.person("carla", is_curator=True)


@pytest.fixture
def alice(db):
    return factories.person("alice")


@pytest.fixture
def bob(db):
    return factories.person("bob")


@pytest.fixture
def dora(db):
    return factories.person("dora")


@pytest.fixture
def curator(client, carla):
    """A client that is logged in as Carla."""
    client.force_login(carla)
    return client


@pytest.fixture
def corpus(db):
    """Two poems without labels: three stanzas that rhyme abab, aabb and abba."""
    return factories.corpus_of(factories.EBB, factories.MILL)
