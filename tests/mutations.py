"""Seeded damage to files, for fuzzing the readers."""

import io
import re
import zipfile

PIECES = [
    *(bytes([byte]) for byte in b"\0\n\r\t\x0b\x0c \"',;|-*#=<>[]{}()&\\/@~+.:_\xff"),
    *(b"\n\n", b"<br/>", b"<l/>", b"<lg/>", b"<!-- -->", b"<?a b?>", b"{{", b"}}", b"[[", b"&#0;", b"&#xD83D;"),
    *(rb"\ud83d", rb"\u0000", b"\xed\xa0\xbd", b"_xD83D_", "²".encode(), "٣".encode(), "İ\u0301\u2028".encode()),
]
NUMBERS = [b"0", b"-1", b"99999", b"9" * 30, b"9" * 5000, b"1e999", b"NaN", b"1.5", b"", "²".encode()]
VALUES = [
    b"null",
    b"true",
    b"[]",
    b"{}",
    b'""',
    b"[[]]",
    b"[{}]",
    b"[null]",
    b'{"a": 1}',
    b"1e999",
    rb'"\ud83d"',
    b'" "',
]
_VALUE = rb'"(?:[^"\\]|\\.)*"(?!\s*:)|\[[^\[\]]*\]|\{[^{}]*\}|null'
_ELEMENT = rb"(?s)<([\w:]+)[^<>]*>.*?</\1>|<[^<>]*/>"


def mutated(data, random):
    """Return the file with a few faults. Most go into a part of a ZIP file, where no checksum stops them early."""
    if data.startswith(b"PK\x03\x04") and zipfile.is_zipfile(io.BytesIO(data)) and random.random() < 0.85:
        return _with_mutated_part(data, random)
    for _ in range(random.choice([1, 1, 2, 3])):
        data = _change(data, random)
    return data


def _with_mutated_part(data, random):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        names = old.namelist()
        main = [name for name in names if re.search(r"document\.xml$|content|sheet\d|manifest\.json", name)]
        chosen = random.choice(main if main and random.random() < 0.6 else names)
        for name in names:
            new.writestr(name, mutated(old.read(name), random) if name == chosen else old.read(name))
    return buffer.getvalue()


def _change(data, random):
    def some(pattern):
        return random.choice([found.span() for found in re.finditer(pattern, data)] or [(0, 0)])

    def emptied_or_moved(pattern):
        start, end = some(pattern)
        return (start, end), random.choice([b"", data[start:end] * 2, data[slice(*some(pattern))]])

    at = random.randrange(len(data) + 1)
    (start, end), new = random.choice(
        [
            lambda: ((at, at + random.choice([0, 1])), random.choice(PIECES)),
            lambda: ((at, at + random.choice([1, 5, 50, len(data)])), b""),
            lambda: ((at, at + 1), random.randbytes(1)),
            lambda: (some(rb"\d+"), random.choice(NUMBERS)),
            lambda: (some(_VALUE), random.choice(VALUES)),
            lambda: (some(rb'(?<==")[^"]*|[^<>\n\t,"]+'), random.choice(PIECES + NUMBERS)),
            lambda: emptied_or_moved(rb".*\n"),
            lambda: emptied_or_moved(rb'[^<>\n\t,"]+'),
            lambda: emptied_or_moved(_ELEMENT),
        ]
    )()
    return data[:start] + new + data[end:]
