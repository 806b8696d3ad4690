"""Have a simulated co-author correct 8,000 stanzas in a sheet and in pairs.csv, and count what is flagged."""

import csv
import io
import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

import openpyxl

from benchmarks.common import temporary_site
from benchmarks.export_speed import labelled_corpus

CHANGED = 400
Place = tuple[str, int]


@contextmanager
def _timed(what: str) -> Iterator[None]:
    start = time.process_time()
    yield
    print(f"  {what:10} {time.process_time() - start:6.1f} s of CPU")


def _corrected_sheet(corpus: Any, random: Random) -> tuple[bytes, set[Place]]:
    """Part the first line of some stanzas from its rhyme, in capitals, and shuffle the rows."""
    from annotator.sheets import writing

    with _timed("download"):
        data = writing.write(corpus, writing.Layout())
    headings, *cells = openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets[0].values
    rows = [dict(zip(headings, row, strict=True)) for row in cells]
    random.shuffle(rows)
    changed = [row for row in rows if row["scheme"].count("a") > 1 and row["lines"] < 20][:CHANGED]
    for row in changed:
        row["scheme"] = f"-{row['scheme'][1:].upper()}"
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [headings, *(list(row.values()) for row in rows)]:
        book.worksheets[0].append(row)
    book.save(file)
    return file.getvalue(), {(row["poem"], row["stanza"]) for row in changed}


def _corrected_pairs(corpus: Any, random: Random) -> tuple[bytes, set[Place]]:
    """Turn some labels round, whether or not a scheme then fits, and shuffle the rows."""
    from annotator.releases import exports

    rows = list(csv.DictReader(io.StringIO("".join(exports.write(exports.current(corpus), "pairs")))))
    random.shuffle(rows)
    changed = [row for row in rows if row["stanza1"] == row["stanza2"]][:CHANGED]
    for row in changed:
        row["label"] = "rhyme" if row["label"] == "none" else "none"
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    print(f"  {len(rows):,} rows")
    return text.getvalue().encode(), {(row["poem"], int(row["stanza1"])) for row in changed}


def _flagged(corpus: Any) -> set[Place]:
    """Run the checks on sheets alone: the model's part of the worker's check is measured elsewhere."""
    from annotator.review import checks, records
    from corpora.texts import batches

    found = set()
    for batch in batches(corpus.poems.all()):
        for poem in records.load(text.poem for text in batch):
            for number, record in enumerate(poem.stanzas, 1):
                if any(checks.CHECKS[flag.code].about_coauthor for flag in checks.run(checks.Evidence(record))):
                    found.add((poem.text.poem.key, number))
    return found


def main() -> None:
    with temporary_site():
        from annotator.sheets import drafts, saving
        from annotator.sheets.findings import Options
        from corpora.formats import SourceFile

        corpus = labelled_corpus()
        for name, correct in (("sheet.xlsx", _corrected_sheet), ("pairs.csv", _corrected_pairs)):
            print(name)
            data, changed = correct(corpus, Random(0))
            with _timed("preview"):
                sheet = drafts.receive(corpus, SourceFile(name, data), by=None)
            with _timed("save"):
                drafts.save(sheet, Options(), drafts.person_named(name), seen=sheet.report["stamp"], by=None)
            flagged, left_out = _flagged(corpus), len(sheet.report["left_out"])
            print(f"  stanzas changed: {len(changed)}, of them flagged: {len(changed & flagged)}")
            print(f"  other stanzas flagged: {len(flagged - changed)}, rows left out: {left_out}")
            with _timed("undo"):
                saving.undo(sheet, None)
            print(f"  flagged after the undo: {len(_flagged(corpus))}")


if __name__ == "__main__":
    main()
