"""Run RhymeTagger 1.0.0 for comparison. It needs espeak-ng, and an environment of its own:

python3 -m venv rhymetagger && rhymetagger/bin/pip install rhymetagger==1.0.0
"""

import json
import subprocess
from collections.abc import Sequence
from typing import Any

from corpora.verse import Poem, Scheme

# With `preserve_line`, NLTK needs no download.
_START = """
import functools, json, sys, time
import nltk
nltk.download = lambda *args, **options: None
nltk.tokenize.word_tokenize = functools.partial(nltk.tokenize.word_tokenize, preserve_line=True)
from rhymetagger import RhymeTagger
tagger, given = RhymeTagger(), json.load(sys.stdin)
"""
_TIME = """
tagger.load_model("de", verbose=False)
start = time.perf_counter()
for poem in given:
    tagger.tag(poem, output_format=3, same_words=True)
print(time.perf_counter() - start)
"""
# It fails on some lines, such as those without a word. Such a poem is not learnt from, or gets no rhymes.
_LEARN = """
import contextlib, tempfile
tagger.new_model(given["language"], verbose=False)
for poem in given["learnt"]:
    with contextlib.suppress(Exception):
        tagger.add_to_model(poem)
tagger.train_model()
with tempfile.TemporaryDirectory() as folder:
    tagger.save_model(folder + "/model.json")
    tagger = RhymeTagger()
    tagger.load_model(folder + "/model.json", verbose=False)
found = []
for poem in given["tested"]:
    found.append([None] * sum(map(len, poem)))
    with contextlib.suppress(Exception):
        found[-1] = tagger.tag(poem, output_format=3, same_words=True)
print(json.dumps(found))
"""


def _run(python: str, script: str, given: Any) -> Any:
    command = [python, "-c", _START + script]
    done = subprocess.run(command, input=json.dumps(given), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def _lines(poems: Sequence[Poem]) -> list[list[list[str]]]:
    return [[stanza.lines for stanza in poem.stanzas] for poem in poems]


def seconds_to_tag(python: str, poems: list[list[list[str]]]) -> float:
    """Time its German model on poems that are lists of stanzas, without its start-up."""
    return float(_run(python, _TIME, poems))


def learn_and_tag(python: str, language: str, learnt: Sequence[Poem], tested: Sequence[Poem]) -> list[Scheme]:
    """Train a new model with its default settings, and return its scheme for each whole poem."""
    found = _run(python, _LEARN, {"language": language, "learnt": _lines(learnt), "tested": _lines(tested)})
    return [Scheme(group or -1 - line for line, group in enumerate(groups)) for groups in found]
