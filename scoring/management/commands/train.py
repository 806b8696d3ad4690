"""Train or fine-tune a model from files."""

from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from corpora.management.base import FilesCommand
from scoring.srn._pairtable import read_labelled
from scoring.srn.modelfile import SHIPPED_MODEL


class Command(FilesCommand):
    help = "Train a model on poems with schemes and on tables of labelled pairs. After a kill, run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--out", type=Path, default=Path("model.safetensors"), help="default: model.safetensors")
        parser.add_argument("--base", metavar="MODEL", help="fine-tune this model file, or “shipped”")
        parser.add_argument("--seed", type=int, default=0, help="default: 0")
        parser.add_argument("--epochs", type=int, default=10, help="passes over the labelled data (default: 10)")
        parser.add_argument(
            "--pronounce", action="store_true", help="also learn from pronunciations (see the model card)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        documents, tables = read_labelled(options["files"], options["language"])
        # Importing torch takes seconds, which --help and a mistyped name should not cost.
        from scoring.srn import training

        base = options["base"] and (SHIPPED_MODEL if options["base"] == "shipped" else Path(options["base"]))
        learn = partial(training.fine_tune, base) if base else training.train
        with tqdm(unit=" steps", delay=1, mininterval=1 if self.stderr.isatty() else 30) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            info = learn(
                (poem for document in documents for poem in document.poems),
                options["out"],
                pairs=[pair for table in tables.values() for pair in table],
                progress=progress,
                **{name: options[name] for name in ("seed", "epochs", "pronounce")},
            )
        self.stdout.write(f"{options['out']}: model {info.version} for {', '.join(info.languages) or 'no language'}")
