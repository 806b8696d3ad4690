"""Train the pronouncer on pronouncing dictionaries. The poems say which words matter most."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from corpora.verse import InputError
from scoring.srn import processes
from scoring.srn.pronouncing import Pronouncer
from scoring.srn.pronouncing._teaching import PLANS, train_language


def train(files: Sequence[Path], out: Path) -> None:
    with processes.pool(min(processes.cores(), 2)) as pool:
        futures = {language: pool.submit(train_language, language, files) for language in PLANS}
        results = {language: future.result() for language, future in futures.items()}
    Pronouncer({language: network for language, (network, _) in results.items()}).save(out)
    for language, (_, share) in results.items():
        sys.stdout.write(f"{language}: {share:.3f} of the validation words have all sounds and the stress right\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scoring.srn.pronouncing", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="poems in German, English, French and Italian")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    try:
        train(options.files, options.out)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
