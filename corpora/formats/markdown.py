"""Read Markdown, with front matter in YAML or TOML."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from corpora.formats import sizes
from corpora.formats.base import Document, ReadOptions, SourceFile
from corpora.formats.book import markup, read_book
from corpora.formats.book.blocks import Book
from corpora.formats.book.metadata import add_fields, keep_other_fields
from corpora.formats.decoding import decode, refuse_binary, with_newlines

_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+) *\n(?=\s*(?:#.*\n)*[\w\"' -]+[:=]|---)((?:.*\n)*?)(?:\1|\.\.\.) *(?:\n|$)")
# Footnotes, Pandoc's line blocks and attributes, and the tags of site generators.
_NOTE = re.compile(r"(?m)^\[\^[^\]\n]{1,40}\]:(.*)")
_EXTENSIONS = re.compile(
    r"(?m)\[\^[^\]\n]{1,40}\]|^\|(?: (?!.*\| *$)|$)|^:::.*|\{[:.#][^{}\n]{1,80}\}"
    r"|\{%.{0,200}?%\}|\{\{<.{0,200}?>\}\}|!\[\[.{1,200}?\]\]"
)


def read(file: SourceFile, options: ReadOptions) -> Document:
    refuse_binary(file)
    text, encoding = decode(file, options.encoding)
    text, book, document = with_newlines(text).replace("\0", ""), Book(), Document(file.name, "markdown", [], encoding)
    sizes.check_light_markup(file.name, text, "*_[<|`")
    if found := _FRONT_MATTER.match(text):
        text = text[found.end() :]
        try:
            data = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], yaml.BaseLoader)
            add_fields(book, _fields(data))
            keep_other_fields(book, data if isinstance(data, dict) else {})
        except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError):
            document.warnings.append(
                "The front matter is not valid YAML or TOML, so its title and author were not read."
            )
    markup.add_page(book, file.name, markup.parse(_as_html(text).encode(errors="ignore")))
    return read_book(document, book, options)


def _fields(data: Any) -> dict[str, str]:
    """Return the values that are text. An author may be given as a list of one, or with a `name`."""
    fields = {}
    for key, value in data.items() if isinstance(data, dict) else ():
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        value = value.get("name") if isinstance(value, dict) else value
        if value is not None and not isinstance(value, list | dict):
            fields[key] = str(value)
    return fields


def _as_html(text: str) -> str:
    """Render the text with its line breaks. Numbers, dashes and indentation are the verse's, not lists or code."""
    text = _EXTENSIONS.sub("", _NOTE.sub(r'\n<p class="footnote">\1</p>\n', text))
    lines = re.sub(r"(?m)(?<=.)(?:<br */?>|\\) *$", "", text).split("\n")
    for i in range(2, len(lines)):
        # Dashes under a stanza are a rule, though Markdown would make a heading of the stanza.
        if re.fullmatch("-{3,} *", lines[i]) and lines[i - 1].strip() and lines[i - 2].strip():
            lines[i] = "***"
    parser = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["list", "code"])
    return str(parser.renderer.render(list(_with_gaps(parser.parse("\n".join(lines)))), parser.options, {}))


def _with_gaps(tokens: list[Token]) -> Iterator[Token]:
    """Add the blank lines that rendering would lose."""
    end = 0
    for token in tokens:
        if token.map and not token.level:
            if (blank := token.map[0] - end) > 1:
                yield Token("html_block", "", 0, content="<br>" * blank)
            end = token.map[1]
        yield token
