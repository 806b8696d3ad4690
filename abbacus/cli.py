"""The `abbacus` command."""

import gc
import glob
import io
import os
import sys

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

from abbacus import __version__

_APPS = ("abbacus", "annotator", "scoring", "corpora")
# By default Python looks for garbage after every 700 new objects, which takes a sixth of a command's time.
# The two small numbers keep old garbage from waiting much longer than it would.
COLLECTOR_THRESHOLDS = (50_000, 2, 2)


def main() -> None:
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "abbacus.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are files: the same bytes on every platform and in every locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    if isinstance(sys.stderr, io.TextIOWrapper):
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
            print(_overview())
        elif sys.argv[1:] in (["version"], ["--version"]):
            print(__version__)
        else:
            execute_from_command_line(with_wildcards_expanded(sys.argv) if os.name == "nt" else sys.argv)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        # On its way out Python would search all objects for garbage, which takes a third of a short command's time.
        gc.freeze()


def with_wildcards_expanded(words: list[str]) -> list[str]:
    """Turn `*.xml` into the files' names, which the shells of Windows leave to the program."""
    expanded = []
    for word in words:
        # Brackets are common in file names, and no wildcard on Windows.
        found = glob.glob(word.replace("[", "[[]")) if "*" in word or "?" in word else []  # noqa: PTH207
        expanded += sorted(found) or [word]
    return expanded


def _overview() -> str:
    """Django's own list would bury these among its thirty."""
    django.setup()
    ours = sorted((name, app) for name, app in get_commands().items() if app in _APPS)
    rows = [f"  {name:14}{load_command_class(app, name).help.partition('. ')[0].rstrip('.')}" for name, app in ours]
    return "\n".join(["Usage: abbacus COMMAND. Start with `abbacus serve`; add --help to any command.", "", *rows])
