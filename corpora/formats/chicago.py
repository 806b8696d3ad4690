"""Read the Chicago Rhyming Poetry Corpus's raw files: verse under AUTHOR, TITLE, RHYME and RHYME-POEM lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.decoding import decode, guess_encoding, refuse_binary, with_newlines, without_controls
from corpora.formats.raw_poems import Block, RawPoem, build_poems
from corpora.verse import Problem, source_notation
from corpora.verse.poem import UNUSABLE_SCHEME

_KEYWORD = re.compile(r"\s*(AUTHOR|TITLE|RHYME-POEM|RHYME)(?:[\s:]+(.*?))?\s*")


@dataclass(slots=True)
class _Run:
    """RHYME lines in a row, each with its RHYME-POEM, and the stanzas under them."""

    schemes: list[list[str]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def read(file: SourceFile, options: ReadOptions) -> Document:
    refuse_binary(file)
    text, encoding = decode(file, options.encoding) if options.encoding else _decode_mixed(file)
    raw_poems = [_labelled(raw_poem, runs) for raw_poem, runs in _poems(with_newlines(text))]
    return build_poems(Document(file.name, "chicago", [], encoding, "letters"), raw_poems, options)


def _decode_mixed(file: SourceFile) -> tuple[str, str]:
    """Decode a file that may have UTF-8 in some lines and an older encoding in others, as some in this corpus do."""
    lines = file.data.splitlines(keepends=True)
    older = [line for line in lines if line.decode(errors="ignore").encode() != line]
    if not older or b"\0" in file.data:  # UTF-16 cannot be divided into lines as bytes.
        return decode(file)
    encoding, not_utf8 = guess_encoding(b"".join(older)), set(older)
    text = "".join(line.decode(encoding if line in not_utf8 else "utf-8", "replace") for line in lines)
    return text.removeprefix("\ufeff"), encoding


def _poems(text: str) -> Iterator[tuple[RawPoem, list[_Run]]]:
    raw_poem, runs, apart = RawPoem(), [_Run()], True
    for number, line in enumerate(map(without_controls, text.split("\n")), 1):
        found = _KEYWORD.fullmatch(line.rstrip()) if len(line) < 20_000 else None
        keyword, value = (found[1], found[2] or "") if found else ("", "")
        if keyword in ("AUTHOR", "TITLE"):
            yield raw_poem, runs
            title = value if keyword == "TITLE" else None if runs[-1].blocks else raw_poem.title
            raw_poem, runs = RawPoem(title=title, author=value if keyword == "AUTHOR" else raw_poem.author), [_Run()]
        elif keyword:
            if runs[-1].blocks:
                runs.append(_Run())
            if keyword == "RHYME" or not runs[-1].schemes:
                runs[-1].schemes.append(["", ""])
            runs[-1].schemes[-1][keyword == "RHYME-POEM"] = value
        elif line.strip():
            if apart:
                runs[-1].blocks.append(Block([], at=number))
            runs[-1].blocks[-1].lines.append(line)
        apart = bool(keyword) or not line.strip()
    yield raw_poem, runs


def _labelled(raw_poem: RawPoem, runs: list[_Run]) -> RawPoem:
    across: list[str] = []
    for run in runs:
        across += _label(run)
        raw_poem.blocks += run.blocks
    fits = [
        len(source_notation.labels(text)) == len(block.lines)
        for text, block in zip(across, raw_poem.blocks, strict=True)
    ]
    if all(fits):
        raw_poem.scheme = " ".join(across)
    elif any(across):
        message = f"RHYME-POEM is missing or does not fit in stanza {fits.index(False) + 1}."
        raw_poem.problems.append(Problem(UNUSABLE_SCHEME, message))
    return raw_poem


def _label(run: _Run) -> list[str]:
    """Give each stanza its scheme, and return each one's RHYME-POEM."""
    sizes = [len(block.lines) for block in run.blocks]
    schemes = run.schemes[-len(sizes) :] if sizes and run.schemes else [["", ""]]
    last, across = schemes[-1]
    if len(sizes) > len(schemes) == 1 and "*" not in last and len(source_notation.labels(last)) == sum(sizes):
        # One scheme over a stanza that has blank lines in it.
        run.blocks[:] = [Block([line for block in run.blocks for line in block.lines], last, run.blocks[0].at)]
        return [across]
    # Headers in a row go to the stanzas in turn, and the last one holds until the next.
    schemes = schemes + [[last, ""]] * len(sizes)
    for block, (scheme, _) in zip(run.blocks, schemes, strict=False):
        block.scheme = scheme
    return [text for _, text in schemes[: len(sizes)]]
