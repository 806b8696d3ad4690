import json

import pytest

from corpora.formats import ReadError
from tests.corpora.formats.book.support import ESSAY
from tests.corpora.formats.support import EBB, lines, poems, text

REVIEWS = ["The battery lasts all day.", "Would not buy this again!", "It came late but works.", "My son loves it."]
STAFF = "name,job,age\nAnn Page,Senior data analyst,31\nBen Ost,Head of sales,44\nCy Tarn,Primary school teacher,29\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("!!!COM: Anon\n**kern\t**text\n4c\tThe\n4d\ttide\n*-\t*-\n", "Humdrum"),
        ("import os\n\ndef main():\n    names = os.listdir()\n    print(names)\n", "source code"),
        ('/* Says\n hello\n to\n all */\nint main(void) {\n  int n = 3;\n  printf("hi");\n}\n', "source code"),
        ("name: build\njobs:\n  test:\n    runs-on: ubuntu\n", "settings"),
        ("2020-01-02 10:11:12 INFO started the server\n" * 4, "log"),
        ("@book{page1871,\n  title = {Sea Book}\n}\n", "bibliography"),
        (STAFF, "“job” does not read like it"),
        ("title,text\nTides," + "We study the tides of the north and find them regular. " * 5, "prose"),
        (json.dumps([{"text": review, "label": 1} for review in REVIEWS]), "No key .* among text"),
        (json.dumps({"name": "resize", "description": "A small tool for resizing pictures."}), "No key"),
        (json.dumps({"cells": [{"source": ["import os\n", "x = load(path)\n", "print(x, y)\n"]}]}), "No key"),
        (f"{ESSAY}\n\n- Switch it off\n- Take out the fuse\n- Ring the office\n\n{ESSAY}", "Only prose"),
    ],
    ids=range(12),
)
def test_other_data_is_refused_with_its_cause(data, cause):
    with pytest.raises(ReadError, match=cause):
        poems(data, "data.csv" if data == STAFF else "data")


@pytest.mark.parametrize(
    "data",
    [
        text([f"{speaker}: {line}" for speaker, line in zip(["he", "she"] * 2, EBB, strict=True)]),
        text(["(the tide goes out);", "return to stone;", "let the gull walk", "if it must, alone:"]),
        text(["// the plums are gone", "// nobody asked", "// a door stands open", "// all afternoon"]),
        "otsikko,rivi\n" + "Plums,the plums are gone today\nPlums,a door stands open somewhere\n" * 2,
    ],
)
def test_verse_that_looks_a_little_like_data_is_read(data):
    assert len(poems(data, "poems.csv" if "otsikko" in data else "poems")[0].lines) == 4


def test_a_refusal_can_be_overruled():
    assert len(poems("tide = out\ngull = alone\nboat = dry\n", format="text")[0].lines) == 3
    assert lines(poems(json.dumps({"text": REVIEWS}), columns={"text": "text"})) == [[REVIEWS]]
