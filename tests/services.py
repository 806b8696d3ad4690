"""Throwaway PostgreSQL and Redis servers on loopback, from the system's packages."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
import pytest

from tests.site import wait_for
from tests.systems import NOTHING_MAY_BE_MISSING, WINDOWS


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = debian[-1] if debian else shutil.which(name)
    if not found and not NOTHING_MAY_BE_MISSING:
        pytest.skip(f"{name} is not installed")
    return str(found)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


class Postgres:
    def __init__(self, port):
        self.base = f"postgres://abbacus@127.0.0.1:{port}"

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(f"{self.base}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.base}/{name}"


@contextmanager
def postgres(*, fsync=False):
    if WINDOWS:
        pytest.skip("the throwaway PostgreSQL is set up for POSIX systems")
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="abbacus-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *args):
            command = [program(name), "--pgdata", f"{folder}/data", *args]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run("initdb", "--username=abbacus", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        options = f"-p {port} -k {folder} -h 127.0.0.1 -c fsync={'on' if fsync else 'off'}"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            yield Postgres(port)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir())
        wait_for(lambda: is_listening(self.port))

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def redis():
    server = Redis()
    server.start()
    try:
        yield server
    finally:
        server.kill()
