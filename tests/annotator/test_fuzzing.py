"""Damaged answer sheets, tables of details, patterns, backups and models are read or refused with a message."""

import io
import json
import zipfile
from contextlib import suppress
from hashlib import sha256
from random import Random

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from abbacus.backups import archive
from annotator.sheets import writing
from corpora.formats import SourceFile
from corpora.verse import InputError, notation
from corpora.verse.forms import BUILT_IN, PatternError, Rhymes, VerseForm, name_form
from corpora.verse.storable import storable
from scoring.srn import modelfile
from tests.annotator.sheets.helpers import as_csv, as_xlsx, cells, download, pairs_of, preview, set_gold
from tests.mutations import mutated


def mutations(data, count):
    return [mutated(data, Random(seed)) for seed in range(count)]


def test_answer_sheets(corpus):
    set_gold(corpus)
    rows = [row | {"comment": "Unsure"} for row in download(corpus, "abba", "a-a-")]
    for data in (
        as_csv(cells(rows)).data,
        as_csv(cells(pairs_of(corpus))).data,
        writing.write(corpus, writing.Layout()),
    ):
        assert preview(corpus, SourceFile("back", data)).report
        for damaged in mutations(data, 5):
            with suppress(InputError):
                report = preview(corpus, SourceFile("back", damaged)).report
                assert storable(report) == report


def test_tables_of_details(curator, corpus):
    rows = [["title", "author", "year", "genre", "born"], ["Ebb", "Ann Reed", "c. 1850", "ode", 1820]]
    for data in (as_csv([*rows, ["The Mill", "", 1700, "song; ode", 1.5]]).data, as_xlsx(rows).data):
        for damaged in mutations(data, 5):
            file = SimpleUploadedFile("details", damaged)
            assert (
                curator.post(reverse("upload_sheet", args=[corpus.pk]), {"file": file}, follow=True).status_code == 200
            )


def test_patterns():
    sonnet = Rhymes(notation.parse("abbaabbacdecde").groups, [4, 4, 3, 3], [])
    for form in BUILT_IN:
        for damaged in mutations(form.text.encode(), 20):
            with suppress(PatternError):
                found = name_form(sonnet, [VerseForm.read("own", damaged.decode(errors="replace"))])
                assert found is None or found.form == "own"


def test_backups(tmp_path):
    manifest = {"abbacus_backup": 1, "version": "1.0", "sha256": {archive.DATABASE: sha256(b"rows").hexdigest()}}
    with zipfile.ZipFile(backup := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr(archive.MANIFEST, json.dumps(manifest))
        packed.writestr(archive.DATABASE, "rows")
    for number, damaged in enumerate(mutations(backup.getvalue(), 200)):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "site.zip").write_bytes(damaged)
        with suppress(InputError):
            archive.unpack(folder / "site.zip", folder)
            assert archive.is_backup(folder / "site.zip")
            assert (folder / archive.DATABASE).read_bytes() == b"rows"


def test_models(tmp_path):
    path, weights = tmp_path / "model", np.arange(4, dtype=np.float16)
    modelfile.write_checked(path, {"format": 1, "languages": {"de": 0}}, {"weights": weights})
    for damaged in mutations(path.read_bytes(), 200):
        path.write_bytes(damaged)
        with suppress(InputError):
            assert modelfile.read_checked(path, 1)[2]["weights"].tolist() == pytest.approx(weights.tolist())
