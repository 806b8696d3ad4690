"""Run the paper's experiments and write their report."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from corpora.management.base import PlainCommand
from corpora.verse import InputError
from scoring.reproduction.presets import PRESETS


class Command(PlainCommand):
    help = "Repeat the experiments of Haider and Kuhn (2018) and write a report. After a kill, run it again to resume."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="holds what fetch dtr, antik and chicago give")
        parser.add_argument("--out", type=Path, default=Path("reproduction"), help="a folder (default: reproduction)")
        parser.add_argument("--seed", type=int, default=0, help="default: 0")
        efforts = parser.add_mutually_exclusive_group()
        efforts.add_argument("--quick", action="store_true", help="stop training early: about an hour on two cores")
        efforts.add_argument("--tiny", action="store_true", help="only try the command out; the figures mean nothing")
        parser.add_argument(
            "--preset",
            action="append",
            choices=PRESETS,
            metavar="NAME",
            help=f"train only this model and print its figures: {', '.join(PRESETS)}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        # Importing torch takes seconds, which --help should not cost.
        from scoring.reproduction import report, running, tables
        from scoring.reproduction.study import Study

        effort = running.TINY if options["tiny"] else running.QUICK if options["quick"] else running.FULL
        if not options["preset"]:
            report.check_folder(options["out"])
        study = Study(options["folder"], options["out"], effort, options["seed"])
        presets = [PRESETS[name] for name in dict.fromkeys(options["preset"] or ())] or study.presets
        if lacking := [preset.name for preset in presets if preset not in study.presets]:
            raise InputError(f"{lacking[0]} needs train-hiphop.csv and dev-hiphop.csv in {options['folder']}.")
        with tqdm(total=len(presets), unit=" models", delay=1, smoothing=0) as bar:
            outcome = study.train(presets, lambda name: bar.update())
        if options["preset"]:
            self.stdout.write(tables.models(outcome.results))
        else:
            self.stdout.write(str(report.write(study.findings(outcome), options["out"])))
