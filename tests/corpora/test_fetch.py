"""Every download here comes from a server that the test starts."""

import io
import threading
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.management import CommandError, call_command

from corpora import fetch
from corpora.formats import SourceFile
from corpora.sets import REPOSITORIES
from tests.shared import SHARED, needs_shared

FILES = {"poems/Möwe.txt": b"A gull walks out\nalone.\n", "poems/tide.txt": b"The tide goes out.\n"}
CORPUS = replace(fetch.CORPORA["dtr"], folders=("poems",), hashes=frozenset(map(fetch.content_hash, FILES.values())))


def archive(files=FILES, commit=CORPUS.commit, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as zipped:
        zipped.comment = commit.encode()
        for name, content in {"": b"", "poems/": b"", "README.md": b"About", **files}.items():
            zipped.writestr(f"repository-{commit}/{name}", content)
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.paths.append(self.path)
        # GitHub sends archives on from another address.
        self.send_response(server.status if self.path == "/moved" else 302)
        self.send_header("Location", "/moved")
        if self.path == "/moved" and server.length:
            self.send_header("Content-Length", str(server.length))
        self.end_headers()
        with suppress(OSError):
            for start in range(0, len(server.body) if self.path == "/moved" else 0, server.step):
                self.wfile.write(server.body[start : start + server.step])
                time.sleep(server.pause)

    def log_message(self, *args):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(body=archive(), status=200, length=None, step=1 << 20, pause=0, paths=[])
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ABBACUS_FETCH_URL", server.url)
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def small_dtr(monkeypatch):
    monkeypatch.setitem(fetch.CORPORA, "dtr", CORPUS)


def test_the_pinned_commit_is_downloaded_with_progress(server):
    server.length, calls = len(server.body), []
    fetched = fetch.download(CORPUS, base_url=server.url + "/mirror/", progress=lambda *call: calls.append(call))
    assert server.paths[0] == f"/mirror/{CORPUS.repository}/archive/{CORPUS.commit}.zip"
    assert {f"poems/{file.name}": file.data for file in fetched.files} == FILES
    assert calls[-1] == (server.length, server.length)


def test_other_names_other_line_ends_and_further_files_pass(server):
    files = {f"poems/{n}.txt": data.replace(b"\n", b"\r\n") for n, data in enumerate(FILES.values())}
    server.body = archive(files | {"poems/more/new.txt": b"New"})
    fetched = fetch.download(CORPUS)
    assert (len(fetched.files), fetched.verified) == (3, 2)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"body": archive(commit="0" * 40)}, "not an archive of"),
        ({"body": archive(FILES | {"poems/tide.txt": b"Changed"})}, "1 of its 2 known files"),
        ({"body": archive({"other/" + name: data for name, data in FILES.items()})}, "2 of its 2 known files"),
        ({"body": archive(FILES | {"poems/x": b"sound"}, method=0).replace(b"sound", b"wound")}, "damaged"),
        ({"body": archive()[:-90]}, "damaged"),
        ({"body": b"<html>Please log in</html>"}, "not a ZIP archive"),
        ({"length": len(archive()) + 1}, "broke off"),
        ({"length": 10**10}, "larger than the limit"),
        ({"status": 404}, "404 Not Found"),
    ],
)
def test_a_bad_download_is_refused_and_leaves_nothing(server, small_dtr, tmp_path, change, words):
    vars(server).update(change)
    with pytest.raises(CommandError, match=words):
        call_command("fetch", "dtr", "--to", tmp_path / "new" / "dtr")
    assert list(tmp_path.iterdir()) == []


def test_size_is_bounded_without_a_stated_length_and_after_unpacking(server):
    with pytest.raises(fetch.FetchError, match="larger than the limit"):
        fetch.download(CORPUS, max_bytes=100)
    server.body = archive(FILES | {"poems/long.txt": b"la " * 10_000})
    with pytest.raises(fetch.FetchError, match="unpacks to more"):
        fetch.download(CORPUS, max_bytes=5000)


@pytest.mark.parametrize("pause", [0.02, 0.5])
def test_a_slow_or_silent_server_is_given_up(server, pause):
    server.step, server.pause = 1, pause
    with pytest.raises(fetch.FetchError, match="took too long"):
        fetch.download(CORPUS, max_seconds=0.2)


def test_a_server_that_hangs_up_is_reported(server, monkeypatch):
    monkeypatch.setattr(Handler, "do_GET", lambda handler: None)
    with pytest.raises(fetch.FetchError, match="could not be downloaded"):
        fetch.download(CORPUS)


def test_an_address_needs_its_scheme(server):
    with pytest.raises(fetch.FetchError, match="must start with"):
        fetch.download(CORPUS, base_url=server.url.removeprefix("http://"))


def test_the_callback_can_cancel():
    def cancel(received, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        fetch.download(CORPUS, progress=cancel)


def test_names_stay_inside_the_folder_and_apart(server):
    server.body = archive(FILES | {"poems/../up.txt": b"1", "poems/Tide.txt": b"2", "poems/why?.txt": b"3"})
    assert [file.name for file in fetch.download(CORPUS).files] == ["Möwe.txt", "Tide.txt", "tide-2.txt", "why_.txt"]


@pytest.mark.parametrize(("flags", "folder"), [([], "dtr"), (["--to", "."], ".")])
def test_the_command_saves_the_files_and_shows_the_terms(small_dtr, tmp_path, monkeypatch, capsys, flags, folder):
    monkeypatch.chdir(tmp_path)
    call_command("fetch", "dtr", *flags)
    assert {path.name for path in (tmp_path / folder).iterdir()} == {"Möwe.txt", "tide.txt", "README.txt"}
    for text in (capsys.readouterr().out, (tmp_path / folder / "README.txt").read_text()):
        assert CORPUS.credit in text
        assert CORPUS.terms in text


def test_a_folder_in_use_is_refused_before_the_download(server, tmp_path):
    (tmp_path / "mine.txt").write_text("Mine")
    with pytest.raises(CommandError, match="not an empty folder"):
        call_command("fetch", "dtr", "--to", tmp_path)
    assert server.paths == []


def test_several_corpora_get_a_folder_each_and_a_repository_stays_an_archive(server, small_dtr, tmp_path, monkeypatch):
    monkeypatch.setitem(REPOSITORIES, "dlk", replace(REPOSITORIES["dlk"], commit=CORPUS.commit))
    call_command("fetch", "dtr", "dlk", "--into", tmp_path)
    assert (tmp_path / "dtr" / "tide.txt").read_bytes() == FILES["poems/tide.txt"]
    assert (tmp_path / "dlk" / "dlk.zip").read_bytes() == server.body
    assert REPOSITORIES["dlk"].terms in (tmp_path / "dlk" / "README.txt").read_text(encoding="utf-8")
    assert f"/tnhaider/DLK/archive/{CORPUS.commit}.zip" in server.paths


@pytest.mark.parametrize(
    ("change", "words"),
    [({}, "not an archive of"), ({"body": b"Please log in"}, "not a ZIP"), ({"length": 10**11}, "larger than")],
)
def test_a_bad_repository_is_refused_and_leaves_nothing(server, tmp_path, change, words):
    vars(server).update(change)
    with pytest.raises(CommandError, match=f"czech: .*{words}"):
        call_command("fetch", "czech", "--into", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_failure_among_several_corpora_says_how_to_go_on(small_dtr, tmp_path):
    with pytest.raises(CommandError, match=r"czech: .*fetch only these: czech dlk$"):
        call_command("fetch", "dtr", "czech", "dlk", "--into", tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["dtr"]


def test_several_corpora_cannot_share_one_folder(server, tmp_path):
    with pytest.raises(CommandError, match="use --into"):
        call_command("fetch", "dtr", "antik", "--to", tmp_path)
    assert server.paths == []


def test_a_failure_to_write_leaves_nothing(tmp_path):
    files = [SourceFile("first.txt", b"1"), SourceFile("n" * 300, b"2")]
    with pytest.raises(OSError, match="too long"):
        fetch.save(fetch.Download(CORPUS, files, 0), tmp_path / "dtr")
    assert list(tmp_path.iterdir()) == []


@needs_shared
@pytest.mark.parametrize("name", fetch.CORPORA)
def test_the_published_files_are_exactly_the_pinned_ones(server, name):
    corpus = fetch.CORPORA[name]
    folders = zip(corpus.folders, sorted((SHARED / "corpora").glob(f"{name}*")), strict=True)
    files = {f"{folder}/{path.name}": path.read_bytes() for folder, local in folders for path in local.iterdir()}
    server.body = archive(files, corpus.commit, zipfile.ZIP_STORED)
    assert fetch.download(corpus).verified == len(files) == len(corpus.hashes)
