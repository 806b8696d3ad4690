import subprocess
import sys
from pathlib import Path

import pytest

from corpora import atomic
from tests.shared import ROOT
from tests.systems import posix_only


def test_a_failed_write_keeps_the_old_file_and_leaves_no_draft(tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(InterruptedError), atomic.replacing(tmp_path / "model") as draft:
        draft.write_text("half")
        raise InterruptedError
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"model": "old"}


@posix_only
def test_a_private_file_is_private_from_the_start(tmp_path):
    with atomic.replacing(tmp_path / "key", private=True) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
        draft.write_text("secret")
    assert ((tmp_path / "key").read_text(), (tmp_path / "key").stat().st_mode & 0o777) == ("secret", 0o600)


def test_the_next_write_removes_the_draft_of_a_killed_process_but_not_of_a_living_one(tmp_path):
    code = """
import sys, pathlib
from corpora import atomic
with atomic.replacing(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    print(draft, flush=True)
    input()
"""
    command = [sys.executable, "-c", code, tmp_path / "backup"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
        theirs = Path(writer.stdout.readline().strip())
        with atomic.replacing(tmp_path / "backup") as draft:
            draft.write_text("first")
        assert theirs.read_text() == "half"
        writer.kill()
        writer.wait()
    assert (tmp_path / "backup").read_text() == "first"
    with atomic.replacing(tmp_path / "backup") as draft:
        draft.write_text("second")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"backup": "second"}
