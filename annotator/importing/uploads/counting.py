"""Count what an upload's files hold as corrected, without the poems that are left out."""

import hashlib
import sqlite3
from collections import Counter, defaultdict
from typing import Any

from annotator.importing.uploads.contents import Contents
from annotator.models.uploads import Upload, UploadFile

_SUMMED = ("stanzas", "schemes", "unusable_schemes", "repairs")
_REPEAT_NAMES = 5
_MOST_LOOKED_UP = 500


def count(book: Contents) -> dict[str, Any]:
    """Return the file's figures, under their names in `FileSummary`."""
    sums = ", ".join(f"total({name} * is_kept)" for name in _SUMMED)
    sql = f"""SELECT total(is_kept), total(verse_at NOT NULL AND NOT is_kept), total(doubts), {sums}
        FROM entries WHERE file = :file"""
    found = dict(zip(("poems", "left_out", "doubts", *_SUMMED), map(int, book.query(sql).fetchone()), strict=True))
    sql = "SELECT language, count(*) FROM entries WHERE file = :file AND is_kept GROUP BY 1 ORDER BY 2 DESC"
    return found | {"languages": dict(book.query(sql)), "layout": layout(book)}


def layout(book: Contents) -> str:
    """Return a hash of the number of stanzas in each poem."""
    rows = book.query("SELECT stanzas FROM entries WHERE file = :file AND verse_at NOT NULL ORDER BY position")
    return hashlib.sha256(b"".join(b"%d," % row for row in rows)).hexdigest()


def count_duplicates(upload: Upload, database: sqlite3.Connection) -> None:
    """Note for each poem whether the corpus, an earlier ticked file or its own has the same text."""
    _look_up_in_corpus(upload, database)
    files = {file.number: file for file in upload.files.filter(error="").defer("options", "undone")}
    first: dict[str, int] = {}
    repeats: dict[int, Counter[str]] = defaultdict(Counter)
    changes = []
    sql = "SELECT file, position, fingerprint, in_corpus, repeats FROM entries WHERE is_kept ORDER BY file, position"
    for number, position, fingerprint, name, noted in database.execute(sql):
        if number not in files:
            continue
        if not name and fingerprint in first:
            name = files[first[fingerprint]].name
        if name:
            repeats[number][name] += 1
        elif files[number].ticked:
            first[fingerprint] = number
        if name != (noted or ""):
            changes.append((name or None, number, position))
    database.executemany("UPDATE entries SET repeats = ? WHERE file = ? AND position = ?", changes)
    for number, file in files.items():
        found = {"duplicates": repeats[number].total(), "repeats": dict(repeats[number].most_common(_REPEAT_NAMES))}
        if file.found | found != file.found:
            UploadFile.objects.filter(pk=file.pk).update(found=file.found | found)


def _look_up_in_corpus(upload: Upload, database: sqlite3.Connection) -> None:
    """Give each new entry the name of the corpus's file that has its poem, or else ""."""
    new = database.execute("SELECT fingerprint, file, position FROM entries WHERE in_corpus IS NULL").fetchall()
    poems = upload.corpus.poems.order_by("-pk")
    if len(new) <= _MOST_LOOKED_UP:
        poems = poems.filter(fingerprint__in=[fingerprint for fingerprint, *_ in new])
    names = {known: name or upload.corpus.name for known, name in poems.values_list("fingerprint", "source__name")}
    rows = ((names.get(fingerprint, ""), file, position) for fingerprint, file, position in new)
    database.executemany("UPDATE entries SET in_corpus = ? WHERE file = ? AND position = ?", rows)
