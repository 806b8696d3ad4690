"""Take the texts of DLK and of the Corpus of Czech Verse, from which the model learns without labels."""

import json
from collections.abc import Iterable, Iterator, Sequence

from corpora.formats import SourceFile
from corpora.sets.labelled import TEST_POETS
from corpora.verse import Poem, Stanza
from corpora.verse.poem import fingerprint

DLK_FILES = r".+\.json"
CZECH_FILES = r"\d+\.json"
CZECH_BOOKS = 220
# Shorter lines, such as exclamations, recur by chance.
_TELLING_LENGTH = 20


def read_dlk(file: SourceFile) -> list[Poem]:
    return [
        Poem(
            stanzas_of((stanza.values() for stanza in record["poem"].values()), "text"),
            id=key,
            title=record["metadata"]["title"],
            author=record["metadata"]["author"]["name"],
            year=int(year) if (year := str(record["metadata"]["pub_year"])).isdecimal() else None,
            language="de",
        )
        for key, record in json.loads(file.data).items()
    ]


def read_czech(file: SourceFile) -> list[Poem]:
    return [
        Poem(
            stanzas_of(record["body"], "text"),
            id=f"{file.name}#{record['poem_id']}",
            author=record["p_author"]["identity"],
            language="cs",
        )
        for record in json.loads(file.data)
    ]


def stanzas_of(stanzas: Iterable[Iterable[dict[str, str]]], key: str) -> list[Stanza]:
    """Make stanzas of lines that have their text under this key."""
    texts = ([text for line in stanza if (text := line[key].strip())] for stanza in stanzas)
    return [Stanza(lines) for lines in texts if lines]


def without_test_poems(poems: Iterable[Poem], test: Sequence[Poem]) -> Iterator[Poem]:
    """Leave out DTR's test poets, whatever the form of their first names, and poems with a line of a test poem."""
    surnames = {_surname(name) for name in TEST_POETS["dtr"]}
    lines = {fingerprint([line]) for poem in test for line in poem.lines if len(line) > _TELLING_LENGTH}
    for poem in poems:
        if _surname(poem.author or "") not in surnames and lines.isdisjoint(fingerprint([line]) for line in poem.lines):
            yield poem


def _surname(name: str) -> str:
    return name.partition(",")[0]
