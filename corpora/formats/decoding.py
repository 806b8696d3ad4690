"""Bytes to text, and text without the characters that no poem should hold."""

import codecs
import re
import unicodedata
from html import unescape
from html.entities import html5

import regex

from corpora.formats.base import ReadError, SourceFile

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY = {
    b"%PDF-": "PDF files cannot be read; copy the text into a text or Word file.",
    b"\xd0\xcf\x11\xe0": "Old or password-protected Word and Excel files cannot be read; save as .docx or .xlsx.",
    b"{\\rtf": "RTF files cannot be read; save as .docx or plain text.",
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*"), "This is a picture, not text."),
    **dict.fromkeys((b"Rar!\x1a", b"7z\xbc\xaf", b"BZh9", b"\xfd7zXZ"), "Only ZIP and gzip archives can be read."),
}
_MIXED = "utf-8 and "
_DECLARED = re.compile(rb"""(?:<\?xml[^>]*encoding|<meta[^>]*charset)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_LEGACY = ("cp1252", "mac-roman", "cp850", "cp1250", "iso8859-2", "cp1251", "koi8-r", "cp1253", "iso8859-15")
_CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|\u00ad(?!\\s*$)")
_LEFT_TAG = re.compile(r"</?(?:[biu]|em|strong|span|font|br|p)(?: [^<>]{0,200})?/?>", re.IGNORECASE)
_LEFT_ENTITY = re.compile(r"&(?:#x?[0-9A-Fa-f]{1,6}|[A-Za-z]{2,8});")
_MOJIBAKE = re.compile("[ÃÅ][\x80-\xbfŸœ“”„–‰€¿]|â€")
# What a wrong encoding makes of accents and quotes: symbols, capitals inside words, scripts mixed in a word.
_IMPLAUSIBLE = regex.compile(
    r"[\p{Cc}\p{S}\p{No}†‡‰¶§•ªºµƒˆˇ\ufffd--\p{ASCII}]|\p{Ll}[\p{Lu}--\p{ASCII}]|[\p{Ll}--\p{ASCII}]\p{Lu}"
    r"|\p{L}[„‚“”«»‹›¿¡…·\xa0]\p{Ll}|\p{Latin}[\p{Cyrillic}\p{Greek}]|[\p{Cyrillic}\p{Greek}]\p{Latin}"
    r"|[\p{Latin}--\p{ASCII}]{4}|\b[ÒÔÕ]\p{Lu}\p{Ll}|[.,!?][ÓÕ]",
    regex.V1,
)


def decode(file: SourceFile, encoding: str | None = None, *, separators: bool = True) -> tuple[str, str]:
    """The text, with `\\n` between lines, and its encoding. With `separators`, Unicode's own end a line too."""
    text, encoding = decode_exactly(file, encoding)
    breaks = "\r\r?\n|[\r\x85\u2028\u2029]" if separators else "\r\r?\n|\r"
    return re.sub(breaks, "\n", text), encoding


def decode_exactly(file: SourceFile, encoding: str | None = None) -> tuple[str, str]:
    """The text with its line ends as they are, and its encoding."""
    # A form may send back the name that was reported for a mixed file.
    older = encoding.removeprefix(_MIXED) if encoding and encoding.startswith(_MIXED) else None
    if not older and (encoding := encoding or unicode_encoding(file.data)):
        text = _strictly(file, encoding)
    else:
        if older:
            _strictly(SourceFile(file.name, b" "), older)
        text, encoding = _guess(file.data, older)
    return text.removeprefix("\ufeff"), encoding


def refuse_binary(file: SourceFile) -> None:
    for magic, cause in _BINARY.items():
        if file.data.startswith(magic):
            raise ReadError(file.name, cause)
    if file.data[257:262] == b"ustar":
        raise ReadError(file.name, "A tar archive cannot be read; unpack it, or make a ZIP file.")
    sample = file.data[:8000]
    controls = len(re.findall(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]", sample.rstrip(b"\0")))
    if controls > max(8, len(sample) / 25) and not unicode_encoding(file.data):
        raise ReadError(file.name, "This is not text, nor any format that Abbacus reads.")


def is_utf8(data: bytes) -> bool:
    """Checked piece by piece, so that a large file is never in memory as text."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), 1 << 20):
            decoder.decode(data[start : start + (1 << 20)])
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return unicode_encoding(data) is None


def unicode_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, where the first bytes show it."""
    for bom, name in _BOMS.items():
        if data.startswith(bom):
            return None if name == "utf-8" else name
    even, odd = data[0:2000:2].count(0), data[1:2000:2].count(0)
    if max(even, odd) > max(min(len(data), 2000) / 20, 10 * min(even, odd), 3):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _strictly(file: SourceFile, encoding: str) -> str:
    try:
        return file.data.decode(encoding)
    except UnicodeDecodeError as error:
        line = file.data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise ReadError(file.name, f"This is not {encoding} text; choose another encoding.", line) from error
    except (LookupError, ValueError) as error:
        raise ReadError(file.name, f"“{encoding}” is not a known encoding.") from error


def _guess(data: bytes, older: str | None) -> tuple[str, str]:
    data = data.removeprefix(codecs.BOM_UTF8)
    if (text := _utf8(data)) is not None:
        return text, "utf-8"
    # A file pasted together from several sources has UTF-8 in some lines and an older encoding in others.
    lines = data.splitlines(keepends=True)
    texts = [_utf8(line) for line in lines]
    old = [line for line, text in zip(lines, texts, strict=True) if text is None]
    mixed = sum(text is not None and not text.isascii() for text in texts) * 20 > len(old)
    encoding = older or _declared(data) or _legacy(b"".join(old)[:200_000])
    if not mixed:
        return data.decode(encoding, "replace"), encoding
    parts = [_mixed(line, encoding) if text is None else text for line, text in zip(lines, texts, strict=True)]
    return "".join(parts), _MIXED + encoding


def _utf8(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _mixed(line: bytes, encoding: str) -> str:
    return "".join(_utf8(word) or word.decode(encoding, "replace") for word in re.split(rb"( )", line))


def _declared(data: bytes) -> str | None:
    if not (found := _DECLARED.search(data, 0, 4000)):
        return None
    try:
        name = codecs.lookup(found[1].decode()).name
        data.decode("cp1252" if name == "iso8859-1" else name)
    except (LookupError, ValueError):
        return None
    # Like browsers, take Latin-1 for its Windows superset.
    return None if name.startswith("utf") else "cp1252" if name == "iso8859-1" else name


def _legacy(sample: bytes) -> str:
    """chardet's ranking, unless another encoding gives more plausible words: a few accents are little to go on."""
    import chardet

    ranked = [codecs.lookup(guess["encoding"]).name for guess in chardet.detect_all(sample) if guess["encoding"]]
    candidates = [name for name in ranked if name in _LEGACY or len(sample) > 1000] + list(_LEGACY)
    faults = {name: len(_IMPLAUSIBLE.findall(sample.decode(name, "replace"))) for name in candidates}
    best = min(faults, key=faults.__getitem__)
    return "cp1252" if sample.decode(best, "replace") == sample.decode("cp1252", "replace") else best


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
