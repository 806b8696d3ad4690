"""Download a public corpus."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from corpora import fetch
from corpora.management.base import PlainCommand


class Command(PlainCommand):
    help = "Download a public rhyme corpus, check it and show its terms."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=fetch.CORPORA, help="the corpus")
        parser.add_argument(
            "--to", type=Path, metavar="FOLDER", help="a new or empty folder (default: the corpus's name)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        corpus = fetch.CORPORA[options["name"]]
        folder = options["to"] or Path(corpus.name)
        fetch.check_folder(folder)
        with tqdm(desc=corpus.name, unit="B", unit_scale=True, leave=False, disable=None) as bar:

            def progress(received: int, total: int | None) -> None:
                bar.total = total
                bar.update(received - bar.n)

            fetched = fetch.download(corpus, progress=progress)
        fetch.save(fetched, folder)
        self.stdout.write(corpus.notice)
        self.stdout.write(f"Saved {len(fetched.files)} files in {folder}; {fetched.verified} match a pinned hash.")
        if fetched.verified < len(fetched.files):
            self.stdout.write("The others have no pinned hash, and passed only the archive's own checksums.")
