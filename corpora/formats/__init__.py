"""Read and write poems, one module a format, without Django."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from iso639 import is_language

from corpora.formats import jsonl, limits, own_csv, pgold, poepy, sizes, tei
from corpora.formats.archives import find_files, too_big, unpack
from corpora.formats.base import Document, ReadError, ReadOptions, SourceFile
from corpora.formats.columns import COLUMN_ROLES
from corpora.formats.detect import detect
from corpora.formats.tei import write_back, write_back_with_report
from corpora.verse import InputError, Poem, language
from corpora.verse.source_notation import NOTATIONS

__all__ = [
    "COLUMN_ROLES",
    "FORMATS",
    "NOTATIONS",
    "OUTPUTS",
    "Document",
    "ReadError",
    "ReadOptions",
    "SourceFile",
    "checked",
    "find_files",
    "read",
    "unpack",
    "write",
    "write_back",
    "write_back_with_report",
]

# Each is read by the module of its name, which is imported when needed: some bring large libraries.
FORMATS = {
    "tei": "TEI XML",
    "text": "Plain text or lyrics",
    "html": "Web page",
    "docx": "Word document",
    "odt": "OpenDocument text",
    "epub": "EPUB book",
    "markdown": "Markdown",
    "wiki": "Wikitext",
    "table": "Table: CSV, TSV, Excel or ODS",
    "chicago": "Chicago corpus, raw",
    "pgold": "Chicago corpus, .pgold",
    "poepy": "PoePy table or annotated text",
    "json": "JSON of another project",
    "dlk": "DLK JSON",
    "jsonl": "Abbacus JSONL",
}
_MODULES = {"json": "foreign_json", "dlk": "foreign_json"}
_READ_BY_LINE = ("text", "chicago", "pgold", "poepy")
OUTPUTS = ("jsonl", "tei", "csv", "pgold", "poepy")


def read(file: SourceFile, options: ReadOptions | None = None, *, stored: bool = False) -> Document:
    """Read one file that came out of `unpack` or `find_files`.

    A `stored` TEI file may have any number of elements: an earlier release took it, and its gold is still written back.
    """
    # A source that an earlier release stored may name a language that `checked` refuses, and must still be read.
    options = _well_formed(options or ReadOptions())
    if not file.data[:1000].strip(b" \t\r\n\xef\xbb\xbf\xff\xfe") and len(file.data) <= 1000:
        raise ReadError(file.name, "The file is empty.")
    name = options.format or detect(file, options)
    limit = limits.FILE_BYTES if name == "jsonl" else limits.PARSED_BYTES
    if len(file.data) > limit:
        raise too_big(file.name, limit)
    if name in _READ_BY_LINE:
        sizes.check_lines(file)
    elif name == "tei" and not stored:
        sizes.check_xml(file)
    document = _read_as(name, file, options)
    if options.corrections:
        import_module(f"{__name__}.outline").correct(document, options.corrections)
    return document


def _read_as(name: str, file: SourceFile, options: ReadOptions) -> Document:
    reader = import_module(f"{__name__}.{_MODULES.get(name, name)}")
    # The error is raised afterwards, when the memory that the reader held is free again.
    with suppress(MemoryError):
        document: Document = reader.read(file, options)
        return document
    raise ReadError(file.name, "There is not enough memory to read this file; split it.")


def checked(options: ReadOptions) -> ReadOptions:
    """The options with the language as a code, or an error that names the one that is unknown."""
    if options.language and not is_language(language.normalise(options.language) or ""):
        raise _no_language(options.language)
    return _well_formed(options)


def _well_formed(options: ReadOptions) -> ReadOptions:
    chosen = [("format", options.format, FORMATS), ("notation", options.notation, NOTATIONS)]
    for what, value, known in [*chosen, *(("column role", role, COLUMN_ROLES) for role in options.columns)]:
        if value and value not in known:
            raise InputError(f"“{value}” is not a {what}; choose from {', '.join(known)}.")
    if options.language and not language.normalise(options.language):
        raise _no_language(options.language)
    return replace(options, language=language.normalise(options.language))


def _no_language(name: str) -> InputError:
    return InputError(f"“{name}” is not a language; use a code such as de, en or fr.")


def write(
    poems: Iterable[Poem], to: str, *, title: str = "", notes: Sequence[str] = (), semicolons: bool = False
) -> Iterator[str]:
    """Stream the poems in one of the OUTPUTS. The title and the notes (licence, provenance) go into a TEI header.

    With `semicolons`, CSV suits an Excel whose decimal mark is the comma.
    """
    if to not in OUTPUTS:
        raise InputError(f"Poems cannot be written as “{to}”; choose from {', '.join(OUTPUTS)}.")
    if to == "tei":
        return tei.write(poems, title=title, notes=notes)
    if to == "csv":
        return own_csv.write(poems, semicolons=semicolons)
    return {"jsonl": jsonl.write, "pgold": pgold.write, "poepy": poepy.write}[to](poems)
