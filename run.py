#!/usr/bin/env python3
"""Install Abbacus into .venv where that is due, and run it. On Windows, write `py` for `python3`.

  python3 run.py [FLAGS]           start the site; the flags are those of `serve`, such as --host 0.0.0.0
  python3 run.py COMMAND ...       any other command, such as `backup site.zip`; `help` lists them
  python3 run.py test [ARGS]       the tests; the arguments go to pytest
  python3 run.py install [--dev]   only install; --dev adds the tools for tests and checks

On Linux, torch comes from its own index of CPU builds, unless pip is set up with sources of its own.
To choose otherwise, set TORCH_INDEX to the address of an index, or to `pip` for pip's usual sources.
"""

# This file uses only the standard library, and must get as far as its message on an old Python.
from __future__ import annotations

import hashlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# A change to one of these calls for another installation.
RECIPE = ("pyproject.toml", "requirements.txt", "requirements-dev.txt", "constraints.txt")
FAILURE = (
    "The installation failed; pip gives the cause above. It needs the internet, and goes on when you start it again. "
    "To try another Python, first delete the folder .venv."
)


def main(words: list[str]) -> None:
    if words[:1] in (["-h"], ["--help"]):
        print(__doc__)
    elif words[:1] == ["install"]:
        install(dev="--dev" in words)
    elif words[:1] == ["test"]:
        install(dev=True)
        test(words[1:])
    else:
        install(dev=False)
        is_command = words and not words[0].startswith("-")
        hand_over([*module("abbacus"), *([] if is_command else ["serve"]), *words])


def python() -> str:
    """Return the path of the environment's Python."""
    return str(ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python"))


def module(name: str) -> list[str]:
    """Return the command that runs a module. The environment's own scripts would break when the clone is moved."""
    # -P keeps a user's file in the working directory, such as csv.py, from passing for a module.
    return [python(), "-P", "-m", name]


def install(*, dev: bool) -> None:
    """Bring the environment up to date. A stamp is written last, so an interrupted run is taken up again."""
    # The folder's name counts too: the environment points to the code where it lay.
    recipe = hashlib.sha256(os.fsencode(ROOT) + b"".join((ROOT / name).read_bytes() for name in RECIPE)).hexdigest()
    stamps = [ENVIRONMENT / "installed", *([ENVIRONMENT / "installed-dev"] if dev else [])]
    is_usable = environment_works()
    if is_usable and all(stamp.exists() and stamp.read_text("ascii") == recipe for stamp in stamps):
        return
    say("Installing Abbacus into .venv. The first time takes a few minutes.")
    if not is_usable:
        make_environment()
    if not stamps[0].exists():
        # Debian's pip 23.0.1 fails on torch's index.
        pip_install("--upgrade", "pip")
    install_cpu_torch()
    pip_install("--constraint", "constraints.txt", "--editable", ".[dev]" if dev else ".")
    for stamp in stamps:
        stamp.write_text(recipe, "ascii")


def environment_works() -> bool:
    """Whether its Python starts, is new enough to know -P, and finds pip. An upgrade of Python can end that."""
    command = [python(), "-P", "-c", "import pip"]
    return Path(python()).exists() and subprocess.call(command, stderr=subprocess.DEVNULL) == 0


def make_environment() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Abbacus needs Python 3.11 or newer, and this is {platform.python_version()}: see python.org.")
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit("torch no longer has builds for Intel Macs. On a Mac with Apple silicon, use a Python made for it.")
    try:
        venv.create(ENVIRONMENT, clear=True, symlinks=sys.platform != "win32", with_pip=True)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The folder .venv could not be set up ({error}). Debian and Ubuntu need the package python3-venv.")


def install_cpu_torch() -> None:
    """Install torch ahead of the rest, where pip's usual index would bring several gigabytes for graphics cards."""
    index = os.environ.get("TORCH_INDEX")
    if not index and sys.platform == "linux":
        # Whoever gave pip its sources may have no other way out, or may not want one.
        if pip_has_own_sources():
            say("pip is set up with sources of its own, so torch comes from them. For the small CPU build from")
            say(f"torch's own index instead, set TORCH_INDEX={CPU_INDEX}")
            return
        index = CPU_INDEX
    if index and index != "pip":
        say(f"Taking torch from {index}")
        pip_install(
            *("--no-deps", "--retries=1", "--timeout=15", "--index-url", index),
            *("--constraint", "constraints.txt", "torch"),
            failure=f"torch could not be installed from {index}. Check the internet connection and try again, or "
            "set TORCH_INDEX=pip to take it from pip's usual sources, which on Linux means several gigabytes.",
        )


def pip_has_own_sources() -> bool:
    """Whether pip's files or variables name where packages come from."""
    listed = subprocess.run([*module("pip"), "config", "list"], stdout=subprocess.PIPE).stdout
    return bool(re.search(rb"^\S+\.(index-url|extra-index-url|find-links|no-index)='[^']", listed, re.MULTILINE))


def pip_install(*words: str, failure: str = FAILURE) -> None:
    # Where mwparserfromhell has no wheel, as on Python 3.14, this variable spares it a C compiler.
    variables = {"WITH_EXTENSION": "0", **os.environ}
    command = [*module("pip"), "install", "--quiet", *words]
    if subprocess.call(command, cwd=ROOT, env=variables, stdout=sys.stderr):
        sys.exit(failure)


def test(words: list[str]) -> NoReturn:
    os.chdir(ROOT)
    if has_node():
        status = subprocess.call(["node", "--test", *map(str, sorted(Path("tests/js").glob("*/*.test.js")))])
        if status:
            sys.exit(status)
    elif os.environ.get("CI") == "true":
        sys.exit("CI must run the JavaScript unit tests: they need Node 18 or newer.")
    else:
        say("Skipped the JavaScript unit tests: they need Node 18 or newer.")
    # The tests write their files without naming an encoding.
    os.environ["PYTHONUTF8"] = "1"
    hand_over([*module("pytest"), "-n", "2", "--dist", "loadfile", "--no-loadscope-reorder", *words])


def has_node() -> bool:
    check = "process.exit(parseInt(process.versions.node) >= 18 ? 0 : 1)"
    return bool(shutil.which("node")) and subprocess.call(["node", "-e", check]) == 0


def hand_over(command: list[str]) -> NoReturn:
    """Let the command take this process's place, with its signals and its exit status."""
    if sys.platform != "win32":
        os.execv(command[0], command)
    # Windows has no such call. Ctrl-C reaches both processes there, and this one waits for the other to stop.
    signal.signal(signal.SIGINT, lambda *caught: None)
    sys.exit(subprocess.call(command))


def say(message: str) -> None:
    """Standard output is kept for the command's results."""
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
