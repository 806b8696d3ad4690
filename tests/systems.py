"""Marks for tests that need one kind of system, and a stand-in for Windows' rule about open files."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
# CI on Linux installs every program that a test needs, so there a missing one is a failure and no reason to skip.
NOTHING_MAY_BE_MISSING = bool(os.environ.get("CI")) and sys.platform == "linux"

posix_only = pytest.mark.skipif(WINDOWS, reason="Windows lacks POSIX signals, file modes, limits and links")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux, mostly for a look into /proc")


def refuse_changes_to_open_files(monkeypatch):
    """As on Windows, a file that this process has open can be neither moved, replaced nor deleted."""

    def guard(name):
        change = getattr(os, name)

        def guarded(*paths, dir_fd=None):
            folder = Path() if dir_fd is None else Path(f"/proc/self/fd/{dir_fd}")
            if {(folder / path).resolve() for path in paths} & _open_files():
                error = PermissionError(errno.EACCES, "It is being used by another process", str(paths[0]))
                error.winerror = 32
                raise error
            return change(*paths) if dir_fd is None else change(*paths, dir_fd=dir_fd)

        monkeypatch.setattr(os, name, guarded)

    for name in ("replace", "rename", "unlink", "remove"):
        guard(name)


def _open_files():
    found = set()
    for link in Path("/proc/self/fd").iterdir():
        with suppress(OSError):  # it has just been closed
            found.add(link.readlink())
    return found
