"""Download public corpora."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from corpora import fetch
from corpora.management.base import PlainCommand
from corpora.sets import REPOSITORIES
from corpora.verse import InputError


class Command(PlainCommand):
    help = "Download public rhyme corpora, check them and show their terms."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = [*fetch.CORPORA, *REPOSITORIES]
        parser.add_argument("name", nargs="+", choices=names, metavar="NAME", help=", ".join(names))
        places = parser.add_mutually_exclusive_group()
        places.add_argument(
            "--to", type=Path, metavar="FOLDER", help="a new or empty folder for one corpus (default: its name)"
        )
        places.add_argument(
            "--into", type=Path, default=Path(), metavar="FOLDER", help="where each corpus gets a folder of its name"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        folders = {name: options["to"] or options["into"] / name for name in options["name"]}
        if options["to"] and len(folders) > 1:
            raise InputError("--to is for one corpus; use --into for several.")
        for folder in folders.values():
            fetch.check_folder(folder)
        for saved, (name, folder) in enumerate(folders.items()):
            try:
                self._save(name, folder)
            except fetch.FetchError as error:
                # The same command again would be refused, since it replaces no folder.
                advice = f" To go on, fetch only these: {' '.join(list(folders)[saved:])}" if saved else ""
                raise fetch.FetchError(f"{name}: {error}{advice}") from error

    def _save(self, name: str, folder: Path) -> None:
        if name in fetch.CORPORA:
            self._save_files(fetch.CORPORA[name], folder)
        else:
            self._save_archive(REPOSITORIES[name], folder)

    def _save_files(self, corpus: fetch.PublicCorpus, folder: Path) -> None:
        with _downloading(corpus) as progress:
            fetched = fetch.download(corpus, progress=progress)
        fetch.save(fetched, folder)
        self.stdout.write(corpus.notice)
        self.stdout.write(f"Saved {len(fetched.files)} files in {folder}; {fetched.verified} match a pinned hash.")
        if fetched.verified < len(fetched.files):
            self.stdout.write("The others have no pinned hash, and passed only the archive's own checksums.")

    def _save_archive(self, corpus: fetch.PublicCorpus, folder: Path) -> None:
        with _downloading(corpus) as progress:
            path = fetch.save_archive(corpus, folder, progress=progress)
        self.stdout.write(corpus.notice)
        self.stdout.write(f"Saved the whole repository as {path}. It names the pinned commit, and has no pinned hash.")


@contextmanager
def _downloading(corpus: fetch.PublicCorpus) -> Iterator[fetch.Progress]:
    """Show a progress bar."""
    with tqdm(desc=corpus.name, unit="B", unit_scale=True, leave=False, disable=None) as bar:

        def progress(received: int, total: int | None) -> None:
            bar.total = total
            bar.update(received - bar.n)

        yield progress
