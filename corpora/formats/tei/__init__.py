"""TEI P5: a reader for its many dialects, a writer, and schemes written back into a source file."""

from corpora.formats.tei.reader import read
from corpora.formats.tei.writeback import LeftOut, WrittenBack, write_back, write_back_with_report
from corpora.formats.tei.writer import write

__all__ = ["LeftOut", "WrittenBack", "read", "write", "write_back", "write_back_with_report"]
