"""Turn a file's bytes into text, and remove the characters that no poem should hold."""

import re
import unicodedata
from html import unescape
from html.entities import html5

import chardet

from corpora.formats.base import ReadError, SourceFile

_BINARY = {
    b"%PDF-": "PDF files cannot be read; copy the text into a text or Word file.",
    b"\xd0\xcf\x11\xe0": "Old Word files and password-protected files cannot be read; save as .docx or .xlsx.",
    b"{\\rtf": "RTF files cannot be read; save as .docx or plain text.",
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"), "This is a picture, not text."),
    **dict.fromkeys((b"Rar!\x1a", b"7z\xbc\xaf", b"BZh9", b"\xfd7zXZ"), "Only ZIP and gzip archives can be read."),
}
_CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|\u00ad(?!\\s*$)")
_LEFT_TAG = re.compile(r"</?(?:[biu]|em|strong|span|font|br|p)(?: [^<>]{0,200})?/?>", re.IGNORECASE)
_LEFT_ENTITY = re.compile(r"&(?:#x?[0-9A-Fa-f]{1,6}|[A-Za-z]{2,8});")
_MOJIBAKE = re.compile("[ÃÅ][\x80-\xbfŸœ“”„–‰€¿]|â€")


def guess_encoding(data: bytes) -> str:
    """Return the encoding that chardet finds, or UTF-8 where control characters keep it from naming one."""
    # The whole file is examined, because its first accent may come late. Like a browser, chardet is to take Latin-1
    # for its Windows superset, which has the curly quotes. Plain ASCII is reported as UTF-8.
    found = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=not data.isascii(), compat_names=False)
    return "utf-8" if found["encoding"] in (None, "ascii") else str(found["encoding"])


def decode(file: SourceFile, encoding: str | None = None) -> tuple[str, str]:
    """Return the file's text, and its encoding: the given one, or else a guess."""
    # A guess marks what it cannot decode, and the reader warns of it. A wrong choice is refused.
    errors = "strict" if encoding else "replace"
    encoding = encoding or guess_encoding(file.data)
    try:
        return file.data.decode(encoding, errors).removeprefix("\ufeff"), encoding
    except UnicodeDecodeError as error:
        line = file.data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise ReadError(file.name, f"This is not {encoding} text; choose another encoding.", line) from error
    except (LookupError, ValueError) as error:
        raise ReadError(file.name, f"“{encoding}” is not a known encoding.") from error


def as_utf8(file: SourceFile, encoding: str | None = None) -> tuple[bytes, str]:
    """Return the bytes for a parser, and the file's encoding. A file in another encoding than UTF-8 is converted.

    lxml knows only some of the encodings that Python does, and would believe a wrong declaration.
    """
    if not encoding and guess_encoding(file.data) == "utf-8":
        return file.data, "utf-8"
    text, encoding = decode(file, encoding)
    return text.encode(errors="ignore"), encoding


def with_newlines(text: str) -> str:
    """Return the text with `\\n` for every kind of line end."""
    return re.sub("\r\r?\n|[\r\x85\u2028\u2029]", "\n", text)


def refuse_binary(file: SourceFile) -> None:
    """Raise ReadError for a file that is not text, and say what to do where its kind is known."""
    for magic, cause in _BINARY.items():
        if file.data.startswith(magic):
            raise ReadError(file.name, cause)
    if file.data[257:262] == b"ustar":
        raise ReadError(file.name, "A tar archive cannot be read; unpack it, or make a ZIP file.")
    sample = file.data[:8000]
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]", sample.rstrip(b"\0")))
    if controls > max(8, len(sample) / 25) and not guess_encoding(sample).startswith(("utf-16", "utf-32")):
        raise ReadError(file.name, "This is not text, nor any format that Abbacus reads.")


def without_controls(text: str) -> str:
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "", text)


def _is_entity(text: str) -> bool:
    return text[1] == "#" or text[1:] in html5


def tidy(text: str) -> str:
    """One line of composed characters and single spaces, without leftover HTML or UTF-8 misread as Latin-1."""
    # An editor's supplied letters, as in `M<i>ld`, come without a closing tag.
    if "</" in text or "<br" in text:
        text = _LEFT_TAG.sub(lambda found: " " if "br" in found[0][:3] else "", text)
    if "&" in text:
        text = _LEFT_ENTITY.sub(lambda found: unescape(found[0]) if _is_entity(found[0]) else found[0], text)
    if not text.isascii():
        if _MOJIBAKE.search(text):
            import ftfy

            text = ftfy.fix_encoding(text)
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(without_controls(text).split())
