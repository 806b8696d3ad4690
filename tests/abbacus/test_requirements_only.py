"""`manage.py` after no more than `pip install -r requirements.txt`: the package itself is not installed."""

import re
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

from tests.factories import TIDE, jsonl_file, poem
from tests.shared import ROOT
from tests.site import wait_for
from tests.systems import posix_only


def python_without_the_package(folder):
    """Make an environment that links to every installed package but Abbacus."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for installed in Path(sysconfig.get_path("purelib")).iterdir():
        if "abbacus" not in installed.name:
            (packages / installed.name).symlink_to(installed)
    return str(folder / "bin/python")


@posix_only
def test_the_commands_and_workers_run_from_another_folder(migrated_site, tmp_path):
    site = migrated_site()
    site.env.pop("PYTHONPATH", None)
    site.command = [python_without_the_package(tmp_path / "env"), str(ROOT / "manage.py")]
    assert site.run("--version").stdout.startswith("0.")
    # The overview loads every command.
    listed = re.findall(r"^  (\w+)  +\w", site.run().stdout, re.MULTILINE)
    assert {"serve", "convert", "tag", "import_poems", "backup"} <= set(listed)
    assert "runserver" not in listed
    (tmp_path / "ebb.jsonl").write_bytes(jsonl_file(poem(TIDE, schemes=["abab"])).data)
    site.outputs(
        ["import_poems", "--corpus", "Harbour", "--gold", "--no-suggest", "ebb.jsonl"],
        ["release", "--corpus", "Harbour", "--out", "release.zip"],
        ["backup", "site.zip"],
    )
    assert {"release.zip", "site.zip"} <= {path.name for path in tmp_path.iterdir()}
    site.start()

    def has_worker():
        assert "worker ended" not in site.log.read_text()
        with closing(sqlite3.connect(site.database)) as database:
            return database.execute("SELECT 1 FROM corpora_worker WHERE queue = 'default'").fetchone()

    wait_for(has_worker)


def test_no_code_asks_for_the_packages_metadata():
    sources = [path for app in ("abbacus", "annotator", "scoring", "corpora") for path in (ROOT / app).rglob("*.py")]
    assert [path for path in sources if b"importlib.metadata" in path.read_bytes()] == []
