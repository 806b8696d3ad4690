import ast
import re
from pathlib import Path

import pytest
from django.utils import translation

import corpora
from annotator.poem_forms.forms import PATTERN_ERRORS
from annotator.web.reader_messages import translated
from corpora import formats
from corpora.verse.forms import PatternError

LIBRARIES = Path(corpora.__file__).parent
# They write files, answer only the commands, or have their messages translated by a code.
NOT_FOR_PAGES = ("writer.py", "writeback.py", "source_schemes.py", "formats/__init__.py", "forms/patterns.py")


def sentences(node):
    """Yield the sentences in a piece of code, with 7 for each part that varies. Docstrings are none."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "7" for part in node.values)
    elif isinstance(node, ast.Constant):
        yield str(node.value)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


def test_every_sentence_of_the_readers_has_german():
    files = [file for folder in ("formats", "verse") for file in (LIBRARIES / folder).rglob("*.py")]
    trees = [ast.parse(file.read_text("utf-8")) for file in files if not file.as_posix().endswith(NOT_FOR_PAGES)]
    found = {text for tree in trees for text in sentences(tree) if re.fullmatch(r"[A-Z“].* \w+ .*\.", text)}
    assert len(found) > 90
    with translation.override("de"):
        assert sorted(text for text in found if translated(text) == text) == []


def test_every_fault_of_a_pattern_has_german():
    assert PATTERN_ERRORS == PatternError.MESSAGES
    with translation.override("de"):
        assert [code for code, text in PatternError.MESSAGES.items() if PATTERN_ERRORS[code] == text] == []


@pytest.mark.parametrize(
    ("name", "data", "german"),
    [
        ("Kap. 1: Ebbe.txt", b"", "Kap. 1: Ebbe.txt: Die Datei ist leer."),
        ("a.xml", b"<TEI>\n<l>a & b</l></TEI>", "a.xml, Zeile 2: Das XML ist nicht wohlgeformt: ein Und-Zeichen"),
        ("a.krn", b"**kern\n*M4/4\n4c\n4d\n*-\n", "a.krn: Das sind keine Verse, sondern eine Humdrum-Datei"),
        ("a.json", b'[{"width": 3}]', "a.json: Kein Schlüssel dieses JSON"),
    ],
)
def test_a_refusal_is_translated_with_its_file_line_and_cause(name, data, german):
    with pytest.raises(formats.ReadError) as raised:
        list(formats.read(formats.SourceFile(name, data), formats.ReadOptions()).poems)
    assert translated(raised.value) == str(raised.value)
    with translation.override("de"):
        assert translated(raised.value).startswith(german)


def test_words_from_the_file_stay_as_they_are():
    with translation.override("de"):
        message = translated("Blocks left out as not verse: 2, beginning with “No key”; “{what} 5%”.")
        assert message == "Abschnitte, die nicht als Verse gelesen wurden: 2, beginnend mit “No key”; “{what} 5%”."
        assert translated("Tide: a poem.") == "Tide: a poem."
