"""The base of the commands that write poems, to standard output or to the file after `--out`."""

import shutil
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from corpora import atomic
from corpora.management.base import FilesCommand
from corpora.verse import InputError

_BY_SUFFIX = {".jsonl": "jsonl", ".xml": "tei", ".tei": "tei", ".csv": "csv", ".pgold": "pgold", ".txt": "text"}
_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".docx", ".odt")


class WritingCommand(FilesCommand):
    outputs: Sequence[str]
    files_help = "a file, folder or archive, or - for standard input"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--to", choices=self.outputs, help="default: what the name after --out implies, or jsonl")
        parser.add_argument("--out", type=Path, metavar="FILE", help="write to this file; CSV is then marked for Excel")
        parser.add_argument(
            "--semicolons", action="store_true", help="CSV for an Excel whose decimal mark is the comma, as in German"
        )

    def chosen_output(self, options: dict[str, Any]) -> str:
        """Return the format to write. Refuse flags that do not fit together, before any work is done."""
        out: Path | None = options["out"]
        if out:
            _check_target(out, options["files"])
        implied = _BY_SUFFIX.get(out.suffix.lower()) if out else None
        to: str = options["to"] or implied or "jsonl"
        if to not in self.outputs:
            raise InputError(f"This command does not write {to}; give --to with one of: {', '.join(self.outputs)}.")
        if options["semicolons"] and to != "csv":
            raise InputError("--semicolons works only with --to csv.")
        return to

    def deliver(self, chunks: Iterable[str], to: str, out: Path | None) -> None:
        """Write the result to the file, or else to standard output."""
        if not out:
            self.emit(chunks)
            return
        # Without a byte order mark, Excel reads UTF-8 as a legacy encoding.
        encoding = "utf-8-sig" if to == "csv" else "utf-8"
        with output_file(out) as draft, draft.open("w", encoding=encoding, newline="\n") as file:
            file.writelines(chunks)
            if self.unread and not self.poems_read:
                raise InputError(f"No poem could be read, so {out} was not written.")


@contextmanager
def output_file(out: Path) -> Iterator[Path]:
    """Yield where to write the file that `--out` names. An earlier file stays as it is unless the new one is whole."""
    if out.exists() and not out.is_file():  # a pipe or a device cannot be replaced
        yield out
        return
    try:
        with atomic.replacing(out.resolve()) as draft:
            if out.exists():
                shutil.copymode(out, draft)
            yield draft
    except OSError as error:
        raise InputError(f"{out} could not be written: {error.strerror or error}.") from error


def _check_target(out: Path, inputs: Iterable[Path]) -> None:
    if out.is_dir():
        raise InputError(f"{out} is a folder; give --out the name of a file.")
    if not out.parent.is_dir():
        raise InputError(f"There is no folder {out.parent} to write {out.name} in.")
    if out.suffix.lower() in _OFFICE_SUFFIXES:
        raise InputError(f"This command writes no {out.suffix} files. For Excel, let the name end in .csv.")
    if out.is_file() and any(path.is_file() and path.samefile(out) for path in inputs):
        raise InputError(f"{out} is one of the files to read; give --out another name.")
