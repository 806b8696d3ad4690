"""How many of DTR's schemes are usable before and after repair, and whether the model agrees with those rescued.

Usage: python -m benchmarks.dtr_repairs [FOLDER]
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import SHARED
from corpora import formats
from corpora.verse import Poem, Stanza

DTR = SHARED / "corpora" / "dtr"


def read(folder: Path, *, repair: bool) -> list[Poem]:
    poems: list[Poem] = []
    for file in formats.find_files([folder]):
        if isinstance(file, formats.ReadError):
            raise file
        poems += formats.read(file, formats.ReadOptions(repair=repair)).poems
    return poems


def labelled(poems: list[Poem]) -> list[Stanza]:
    """Every stanza with a rhyme attribute, even one that says "None"."""
    return [stanza for poem in poems for stanza in poem.stanzas if stanza.source_scheme]


def is_rescued(stanza: Stanza) -> bool:
    return stanza.scheme is not None and sum(len(done.before) - len(done.after) for done in stanza.repairs) != 0


def suggestions(poems: list[Poem]) -> list[list[int]]:
    """The model's groups for every stanza. It is shown the lines only."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "poems.jsonl")
        bare = [Poem([Stanza(stanza.lines) for stanza in poem.stanzas], language=poem.language) for poem in poems]
        path.write_text("".join(formats.write(bare, "jsonl")), encoding="utf-8")
        output = subprocess.run([sys.executable, "-m", "abbacus", "tag", path], stdout=subprocess.PIPE, check=True)
    return [s["suggestion"]["groups"] for line in output.stdout.splitlines() for s in json.loads(line)["stanzas"]]


def report(what: str, hits: list[bool]) -> None:
    print(f"{what}: {sum(hits):,} of {len(hits):,} ({sum(hits) / max(len(hits), 1):.1%})", flush=True)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else DTR
    report("Usable as published", [bool(s.scheme) for s in labelled(read(folder, repair=False))])
    poems = read(folder, repair=True)
    report("Usable after repair", [bool(s.scheme) for s in labelled(poems)])
    print("Repairs:", dict(Counter(done.code for poem in poems for s in poem.stanzas for done in s.repairs)))
    poems = [poem for poem in poems if any(map(is_rescued, poem.stanzas))]
    stanzas = [stanza for poem in poems for stanza in poem.stanzas]
    compared = [
        (stanza, list(stanza.scheme.groups) == groups)
        for stanza, groups in zip(stanzas, suggestions(poems), strict=True)
        if stanza.scheme and is_rescued(stanza)
    ]
    report("The model agrees with those rescued", [same for _, same in compared])
    moved = {"turnover", "turn_up", "two_verses"}
    report("  of them, by a join or a split", [same for s, same in compared if moved & {r.code for r in s.repairs}])


if __name__ == "__main__":
    main()
