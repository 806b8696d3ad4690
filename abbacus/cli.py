"""The `abbacus` command."""

import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "abbacus.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are files: the same bytes on every platform and in every locale.
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    execute_from_command_line(sys.argv)
