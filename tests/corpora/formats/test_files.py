import gzip
import io
import json
import zipfile
from contextlib import suppress

import pytest
from django.core.management import CommandError, call_command, load_command_class
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora import formats
from corpora.formats import ReadError, SourceFile, limits
from tests.corpora.formats.support import EBB, FLOOD, MILL, lg, poems, tei, text


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unpacked(data):
    return list(formats.unpack(SourceFile("upload", data)))


def test_a_folder_and_its_zip_give_the_same_files(tmp_path):
    files = {"a.txt.gz": gzip.compress(b"Ebb"), "more/b.txt": b"Flood", "__MACOSX/._a.txt": b"\0", "README.md": b"Hi"}
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    expected = [SourceFile("a.txt", b"Ebb"), SourceFile("more/b.txt", b"Flood")]
    assert list(formats.find_files([tmp_path])) == expected
    assert unpacked(zipped({f"sea/{name}": data for name, data in files.items()})) == expected


def test_a_damaged_member_does_not_stop_the_others():
    bad, good = unpacked(zipped({"a.gz": gzip.compress(b"Ebb" * 99)[:-9], "b.txt": b"Flood"}))
    assert (bad.name, "damaged" in bad.cause, good.data) == ("a.gz", True, b"Flood")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"a" * 3_000_000), "limit of 1 MB"),
        (zipped({f"{n}.txt": b"a" * 900_000 for n in range(3)}), "limit of 2 MB"),
        (b"a" * 1_000_001, "limit of 1 MB"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"Ebb")))), "nested"),
    ],
    ids=range(4),
)
def test_archives_are_held_to_the_limits(data, cause, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 2 * limits.MB)
    (error,) = unpacked(data)
    assert cause in error.cause


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (" \n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (bytes(range(256)) * 9, "not text"),
        ("* * *", "No verse"),
        ("<html><body></body></html>", "No verse"),
        (text(["tide " * 1001, "side"]), "5,005 characters"),
        (text(["The tide", "The side"] * 2501), "5,002 lines"),
        (json.dumps({"stanzas": [{"lines": ["tide"] * 5001}]}), "5,001 lines"),
        (tei("<div>" * 210 + lg(EBB) + "</div>" * 210), "nested"),
        (tei("<div>" * 2000 + lg(EBB) + "</div>" * 2000), "nested"),
        ("<html>" + "<div>" * 2000 + "The tide<br>The side", "nested"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_refused_with_its_cause(data, cause):
    with pytest.raises(ReadError, match=cause.replace("5,005", "5,00[45]")):
        poems(data)


PIECES = [
    *EBB, "\n", "\n\n", "\t", ",", '"', "-", "(", "[Hook]", "1.", "by", "by Ann Page", "EBB", "# ", "\0", "1900", "II",
    "RHYME a a *", "TITLE", "POEM0 a\n1", "text,rhyme\n", "<p>", "<br>", "<h1>", "<l>", "</l>", "{", "}", "Title: ",
]  # fmt: skip


@pytest.mark.parametrize("name", [None, *formats.FORMATS])
@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_text_gives_whole_poems_or_a_message(name, pieces):
    with suppress(ReadError):
        for poem in poems("".join(pieces), format=name):
            assert poem.id and poem.stanzas and all(stanza.lines for stanza in poem.stanzas)
            assert "\0" not in "".join(poem.lines)


def test_convert_names_a_bad_file_and_reads_the_others(tmp_path):
    for name, data in {"a.txt": text(EBB), "b.xml": "<TEI>\n<l></TEI>", "c.txt": text(MILL)}.items():
        (tmp_path / name).write_text(data, encoding="utf-8")
    out, err = io.StringIO(), io.StringIO()
    with pytest.raises(SystemExit, match="1"):
        call_command("convert", tmp_path, tmp_path / "gone.txt", "--to", "tei", stdout=out, stderr=err)
    assert [(poem.id, poem.language) for poem in poems(out.getvalue())] == [("a.txt#1", "en"), ("c.txt#1", "de")]
    assert "b.xml, line 2" in err.getvalue() and "gone.txt: No such file" in err.getvalue()


def test_convert_takes_corrections(tmp_path):
    path, out = tmp_path / "sea", io.StringIO()
    path.write_text("one\ttwo\n" + "".join(f"{a}\t{b}\n" for a, b in zip(EBB, FLOOD, strict=True)))
    call_command("convert", path, "--column", "text=two", "--language", "deu", stdout=out)
    assert [(poem.lines, poem.language) for poem in poems(out.getvalue())] == [(FLOOD, "de")]
    with pytest.raises(CommandError, match="not a column role"):
        call_command("convert", path, "--column", "verse=two")


def test_flags_may_stand_between_files(tmp_path):
    for name, verses in (("a.txt", EBB), ("b.txt", FLOOD)):
        (tmp_path / name).write_text(text(verses))
    call_command("convert", tmp_path / "a.txt", "--language", "de.", tmp_path / "b.txt", stdout=(out := io.StringIO()))
    assert [(poem.lines, poem.language) for poem in poems(out.getvalue())] == [(EBB, "de"), (FLOOD, "de")]


def test_a_wrong_flag_gets_one_sentence(capsys):
    with pytest.raises(SystemExit, match="2"):
        load_command_class("corpora", "convert").run_from_argv(["abbacus", "convert", "a.txt", "--to", "xml"])
    (message,) = capsys.readouterr().err.splitlines()
    assert "xml" in message and "jsonl" in message


def test_convert_writes_no_empty_document_when_nothing_was_read(tmp_path):
    with pytest.raises(SystemExit, match="1"):
        call_command("convert", tmp_path / "gone", "--to", "tei", stdout=(out := io.StringIO()), stderr=io.StringIO())
    assert out.getvalue() == ""


def test_convert_counts_the_stanzas_that_pgold_cannot_hold(tmp_path):
    (tmp_path / "a.txt").write_text(text(EBB, FLOOD))
    call_command("convert", tmp_path, "--to", "pgold", stdout=io.StringIO(), stderr=(err := io.StringIO()))
    assert "left out: 2" in err.getvalue()
