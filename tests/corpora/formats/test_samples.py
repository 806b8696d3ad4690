import csv

import pytest

from corpora import formats
from corpora.verse import source_notation
from tests.corpora.formats.support import original_lines
from tests.shared import SHARED, needs_shared

pytestmark = needs_shared


def expected():
    if not SHARED.is_dir():
        return []
    with (SHARED / "samples/expected.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read(*paths):
    return [poem for file in formats.find_files(SHARED / path for path in paths) for poem in formats.read(file).poems]


@pytest.mark.parametrize("row", expected(), ids=lambda row: row["file"])
def test_a_sample_holds_what_is_expected_but_for_recorded_repairs(row):
    poems = read(f"samples/{row['file']}")
    stanzas = [stanza for poem in poems for stanza in poem.stanzas]
    assert len(poems) == int(row["poems"])
    assert len(stanzas) == int(row["stanzas"] or len(stanzas))
    assert sum(bool(line) for stanza in stanzas for line in original_lines(stanza)) == int(row["lines"])
    assert row["first_line"] in ("", original_lines(stanzas[0])[0])
    assert stanzas[0].end_words == row["first_stanza_end_words"].split()
    letters = row["first_stanza_scheme"]
    assert stanzas[0].scheme == (source_notation.parse(letters, "tei") if letters else None)


@pytest.mark.parametrize(
    ("path", "year"),
    [("tei-dtr/beer.xml", 1697), ("tei-dlk/hebbel.xml", 1838), ("tei-elte/folksong-0001.xml", 1976),
     ("tei-disco/disco298g.xml", None), ("tei-drama/koerner-die-blumen.xml", 1879), ("text/pg1065-raven.txt", None)],
)  # fmt: skip
def test_the_year_is_never_that_of_the_digital_edition(path, year):
    assert read(f"samples/{path}")[0].year == year


def test_repairs_make_nearly_all_of_dtrs_schemes_usable():
    labelled = [stanza for poem in read("corpora/dtr") for stanza in poem.stanzas if stanza.source_scheme]
    assert sum(stanza.scheme is not None for stanza in labelled) / len(labelled) >= 0.94


def test_every_chicago_scheme_fits_its_stanza():
    stanzas = [stanza for poem in read("corpora/chicago-french", "samples/chicago-raw") for stanza in poem.stanzas]
    assert stanzas and all(stanza.scheme for stanza in stanzas)
