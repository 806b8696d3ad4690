"""Plain text and lyrics."""

import re

from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.decoding import decode
from corpora.formats.drafts import Block, Draft, finish


def read(file: SourceFile, options: ReadOptions) -> Document:
    text, encoding = decode(file, options.encoding)
    blocks = [Block(part.split("\n")) for part in re.split(r"\n\s*\n", text.strip())]
    title = blocks.pop(0).lines[0] if len(blocks) > 1 and len(blocks[0].lines) == 1 else None
    return finish(Document(file.name, "text", [], encoding), [Draft(blocks, title=title)], options)
