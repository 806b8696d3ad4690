"""What users stored with the first release still opens.

The release itself made `released/release-1` from the model-labelled demo poems, so it must never be made anew. Its
backup holds the database, a gold release, a model file, a student's login and seven waiting jobs.
Its secret key guards nothing.
"""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

from corpora.jobs.registry import kinds
from scoring.srn import Tagger
from tests import classroom

FOLDER = Path(__file__).with_name("released") / "release-1"
FACTS = json.loads((FOLDER / "facts.json").read_text())


def stored(name):
    with zipfile.ZipFile(FOLDER / "backup.zip") as backup:
        return backup.read(name)


def lay_out_data_folder(home):
    """Put the files where the first release kept them."""
    with zipfile.ZipFile(FOLDER / "backup.zip") as backup:
        backup.extractall(home)
    (home / "database.sqlite3").rename(home / "abbacus.sqlite3")
    for file in list((home / "files").iterdir()):
        (file.parent / file.name[:2]).mkdir(exist_ok=True)
        file.rename(file.parent / file.name[:2] / file.name)


def exported_pairs(site, *options):
    return table(site.run("export_gold", "--corpus", "Demo corpus", "--to", "pairs", *options).stdout)


def table(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize("route", ["upgrade in place", "restore"])
def test_gold_release_login_and_waiting_jobs_survive(new_site, route):
    site = new_site()
    if route == "restore":
        site.run("restore", FOLDER / "backup.zip")
    else:
        lay_out_data_folder(site.home)
    pairs = table((FOLDER / "pairs.csv").read_text("utf-8"))
    assert exported_pairs(site) == pairs
    assert exported_pairs(site, "--release=1") == pairs

    site.start()
    assert classroom.settled(site)["jobs"] == ["done"]
    assert exported_pairs(site, "--release=2") == pairs

    # The student's page was open during the upgrade.
    student = classroom.Student(site.url, FACTS["campaign"], FACTS["session"])
    reply = student.post("submit", ticket=FACTS["ticket"], token="after-the-upgrade", scheme="a" * FACTS["lines"])
    assert reply["state"] == "submitted"


def test_every_kind_of_job_keeps_its_handler():
    assert set(FACTS["job_kinds"]) <= set(kinds())


def test_the_model_file_gives_its_old_scores(tmp_path):
    path = tmp_path / "model.safetensors"
    path.write_bytes(stored(f"files/{FACTS['model']}"))
    scores = Tagger.load(path).score_pairs([(*pair.split(), "en") for pair in FACTS["p_rhyme"]])
    assert [score.p_rhyme for score in scores] == pytest.approx(list(FACTS["p_rhyme"].values()), abs=1e-3)
