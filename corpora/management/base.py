"""What all commands share: results on standard output, and one sentence for a user's mistake."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser

from corpora import formats
from corpora.formats import limits
from corpora.verse import InputError, Poem

STANDARD_INPUT = Path("-")


class Error(CommandError):
    """Django prints the class's name before the sentence."""


class _Parser(CommandParser):
    def error(self, message: str) -> NoReturn:
        """One sentence, where argparse would print the whole usage first."""
        if not self.called_from_command_line:
            raise CommandError(f"Error: {message}")
        self.exit(2, f"{self.prog}: {message}; see --help.\n")


class _FilesParser(_Parser):
    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Flags may stand between the files."""
        words = sys.argv[1:] if args is None else args
        # Intermixed parsing loses track of the "--" that ends the flags.
        return super().parse_args(args, namespace) if "--" in words else self.parse_intermixed_args(args, namespace)


class PlainCommand(BaseCommand):
    """A command that needs no database."""

    requires_system_checks = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip
    _parser: type[_Parser] = _Parser

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        # Django has no setting for the parser's class.
        parser.__class__ = self._parser
        return parser

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            super().execute(*args, **options)
        except InputError as error:
            raise Error(str(error)) from error
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            raise Error(": ".join(str(part) for part in (error.filename, error.strerror or error) if part)) from error

    def emit(self, chunks: Iterable[str]) -> None:
        for chunk in chunks:
            self.stdout.write(chunk, ending="")

    def warn(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def files(self, paths: Iterable[Path]) -> Iterator[formats.SourceFile | formats.ReadError]:
        """Yield every file at these paths, out of folders and archives. The path `-` is standard input."""
        for path in paths:
            yield from self._standard_input() if path == STANDARD_INPUT else formats.find_files([path])

    def _standard_input(self) -> Iterator[formats.SourceFile | formats.ReadError]:
        if sys.stdin is None:
            raise InputError("Standard input is closed, so there is nothing to read for “-”.")
        if sys.stdin.isatty():
            self.warn("Type or paste, then press Ctrl-D on a line of its own (on Windows, Ctrl-Z and Enter).")
        return formats.unpack(formats.SourceFile("stdin", sys.stdin.buffer.read(limits.FILE_BYTES + 1)))


class FilesCommand(PlainCommand):
    """A command that reads poems. A bad file is reported, the others are read, and the exit status is 1."""

    unread = 0
    poems_read = 0
    files_help = "a file, folder or archive"
    _parser = _FilesParser

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=self.files_help)
        parser.add_argument("--language", help="the poems' language, such as de, in place of the file's or a guess")
        guesses = parser.add_argument_group("to correct the reader's guesses")
        guesses.add_argument("--format", choices=formats.FORMATS, help="the files' format")
        guesses.add_argument("--encoding", help="the files' encoding, such as cp1252 or mac-roman")
        guesses.add_argument("--notation", choices=formats.NOTATIONS, help="what x and capitals mean in schemes")
        guesses.add_argument(
            "--column",
            action="append",
            metavar="ROLE=HEADING",
            help=f"a table's column or a JSON key for one of: {', '.join(formats.COLUMN_ROLES)}; with no heading, none",
        )
        guesses.add_argument("--no-repair", action="store_true", help="keep the lines as the files have them")

    def execute(self, *args: Any, **options: Any) -> None:
        super().execute(*args, **options)
        if self.unread:
            raise SystemExit(1)

    def read_options(self, options: dict[str, Any]) -> formats.ReadOptions:
        pairs = [text.partition("=") for text in options.get("column") or ()]
        if not all(sign for _, sign, _ in pairs):
            raise InputError("Give --column as ROLE=HEADING, such as text=Verse.")
        return formats.checked(
            formats.ReadOptions(
                language=options["language"],
                encoding=options.get("encoding"),
                format=options.get("format"),
                notation=options.get("notation"),
                columns={role: heading for role, _, heading in pairs},
                repair=not options.get("no_repair"),
            )
        )

    def poems(self, paths: Iterable[Path], options: formats.ReadOptions) -> Iterator[Poem]:
        for file in self.files(paths):
            try:
                if isinstance(file, formats.ReadError):
                    raise file
                document = formats.read(file, options)
                for poem in document.poems:
                    self.poems_read += 1
                    yield poem
            except formats.ReadError as error:
                self.unread += 1
                self.warn(str(error))
            else:
                for warning in document.warnings:
                    self.warn(f"{file.name}: {warning}")
