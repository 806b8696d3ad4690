"""Add the five further languages to a model that was trained on German, English and French."""

import argparse
import sys
from pathlib import Path

from corpora.verse import InputError
from scoring.srn import processes
from scoring.srn._pairtable import read_labelled
from scoring.srn.further import LANGUAGES, add_languages
from scoring.srn.modelfile import SHIPPED_MODEL


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scoring.srn.further", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="poems in these languages; Russian ones need schemes")
    parser.add_argument("--base", type=Path, default=SHIPPED_MODEL, help="default: the shipped model")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--only", nargs="+", choices=LANGUAGES, default=LANGUAGES, help="default: all five")
    parser.add_argument("--workers", type=int, default=min(processes.cores(), 2), help="processes; default: up to 2")
    options = parser.parse_args()
    try:
        poems = [poem for document in read_labelled(options.files, None)[0] for poem in document.poems]
        info = add_languages(options.base, poems, options.out, languages=options.only, workers=options.workers)
    except InputError as error:
        sys.exit(str(error))
    sys.stdout.write(f"{options.out}: model {info.version} for {', '.join(info.languages)}\n")


if __name__ == "__main__":
    main()
