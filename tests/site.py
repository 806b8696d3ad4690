"""The product as users run it: commands and `serve` in processes of their own."""

import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from urllib.error import URLError
from urllib.request import urlopen

from django.core.management import call_command

from tests.shared import ROOT
from tests.systems import WINDOWS

COMMAND = [sys.executable, str(ROOT / "manage.py")]
# Windows sends no Ctrl-C to a single program, only Ctrl-Break to a group.
_INTERRUPT = signal.CTRL_BREAK_EVENT if WINDOWS else signal.SIGINT
_OWN_GROUP = subprocess.CREATE_NEW_PROCESS_GROUP if WINDOWS else 0


class Site:
    def __init__(self, home, **variables):
        inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
        # Loading the model costs seconds, and few tests use the first page's box.
        self.home, self.env = home, inherited | {"ABBACUS_HOME": str(home), "ABBACUS_PRELOAD": "0", **variables}
        self.log, self.database = home.with_suffix(".log"), home / "abbacus.sqlite3"
        self.command, self.process, self.url = COMMAND, None, None

    def with_database(self, path):
        """Begin with a copy of this SQLite file."""
        self.home.mkdir()
        shutil.copy(path, self.database)
        return self

    def run(self, *args, check=True):
        done = subprocess.run(
            [*self.command, *map(str, args)], env=self.env, cwd=self.home.parent, capture_output=True, encoding="utf-8"
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def outputs(self, *commands):
        """What each of the commands prints. They share one process, which is much faster than a `run` for each."""
        code = f"from tests.site import print_outputs; print_outputs({commands!r})"
        return json.loads(self.run("shell", "--verbosity=0", "--command", code).stdout)

    def start(self, *args, port=0):
        with self.log.open("w") as log:
            command = [*self.command, "serve", "--no-browser", *args, "--port", str(port)]
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.home.parent, stdout=log, stderr=log, creationflags=_OWN_GROUP
            )
        self.port = int(wait_for(lambda: self._find(r"listens on port (\d+)")))
        self.url = f"http://127.0.0.1:{self.port}"
        wait_for(self._is_healthy)
        return self

    def stop(self):
        if self.process and self.process.poll() is None:
            self.process.send_signal(_INTERRUPT)
            self.process.wait(30)

    @property
    def first_link(self):
        return self._find(r"(http\S+/welcome/\S+)")

    def _find(self, pattern):
        text = self.log.read_text("utf-8")
        assert self.process.poll() is None, text
        found = re.search(pattern, text)
        return found and found[1]

    def _is_healthy(self):
        try:
            with urlopen(f"{self.url}/healthz", timeout=10) as response:
                return response.status == 200
        except (URLError, TimeoutError):
            return False


def print_outputs(commands):
    """The part of `Site.outputs` that runs in the site's process."""
    outputs = []
    for command in commands:
        call_command(*command, stdout=(output := io.StringIO()))
        outputs.append(output.getvalue())
    print(json.dumps(outputs))


def wait_for(condition, seconds=120, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(pause)
    return result
