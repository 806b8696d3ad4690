"""Tell a file's format from its content."""

import re

from corpora.formats.base import ReadOptions, SourceFile
from corpora.formats.decoding import unicode_encoding


def detect(file: SourceFile, options: ReadOptions) -> str:
    start = file.data[:65536].decode(unicode_encoding(file.data) or "utf-8", "replace").lstrip("\ufeff \t\r\n")
    if re.match(r"""(\[\s*)?\{\s*["'}]""", start):
        return "jsonl"
    return "tei" if start.startswith("<") else "text"
