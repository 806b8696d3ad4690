"""Train or fine-tune a model from files."""

from argparse import ArgumentParser
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from more_itertools import takewhile_inclusive
from tqdm import tqdm

from corpora.management.base import FilesCommand
from corpora.verse import InputError
from scoring.srn._pairtable import read_labelled
from scoring.srn.modelfile import SHIPPED_MODEL, read_info


class Command(FilesCommand):
    help = "Train a model on poems with schemes and on tables of labelled pairs, or with --base on poems without any."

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
        from scoring.srn import training, unlabelled

        base = options["base"] and (SHIPPED_MODEL if options["base"] == "shipped" else Path(options["base"]))
        poems = (poem for document in documents for poem in document.poems)
        pairs = [pair for table in tables.values() for pair in table]
        # A labelled poem is mostly among the first, so a large corpus need not be held in memory.
        first = list(takewhile_inclusive(lambda poem: not poem.has_scheme, poems))
        has_labels = pairs or any(poem.has_scheme for poem in first[-1:])
        if not has_labels and not base:
            raise InputError(
                "There is nothing to train on: no poem has a scheme. To learn without, add --base shipped."
            )
        learn = partial(training.fine_tune, base) if base else training.train
        with tqdm(unit=" steps", delay=1, mininterval=1 if self.stderr.isatty() else 30) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            if has_labels:
                settings = {name: options[name] for name in ("seed", "epochs", "pronounce")}
                learn(chain(first, poems), options["out"], pairs=pairs, progress=progress, **settings)
                outcomes = []
            else:
                outcomes = unlabelled.learn(base, first, options["out"], seed=options["seed"], progress=progress)
        for outcome in outcomes:
            self.stderr.write(str(outcome), style_func=str)
        info = read_info(options["out"])
        self.stdout.write(f"{options['out']}: model {info.version} for {', '.join(info.languages) or 'no language'}")
