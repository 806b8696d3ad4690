"""Time `abbacus tag` on a whole corpus, and RhymeTagger on a sample of it, one after the other.

    python -m benchmarks.tag_speed data/corpora/dlk.jsonl.gz --rhymetagger PYTHON

Abbacus is timed as a whole process; RhymeTagger, as in `rhyme_tagger.py`, without its start-up. Exits 1 on a miss.
"""

import argparse
import gzip
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks import rhyme_tagger

TARGET_RATIO = 200
TARGET_MEGABYTES = 1000


def time_rhymetagger(python: str, corpus: Path, size: int) -> tuple[int, float]:
    """Stanzas and seconds for a seeded sample of poems."""
    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        records = file.readlines()
    sample = random.Random(0).sample(records, min(size, len(records)))
    poems = [[stanza["lines"] for stanza in json.loads(record)["stanzas"]] for record in sample]
    return sum(map(len, poems)), rhyme_tagger.seconds_to_tag(python, poems)


def peak_kilobytes(pid: int) -> Iterator[tuple[int, int]]:
    """For a process and each of its descendants. Needs Linux."""
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            yield pid, int(found[1])
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            yield from peak_kilobytes(int(child))


def time_abbacus(corpus: Path) -> tuple[int, float, float, float]:
    """Stanzas, seconds, CPU seconds and the sum of its processes' peak megabytes."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "abbacus", "tag", corpus], stdout=output)
        peaks: dict[int, int] = {}
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peaks |= dict(peak_kilobytes(process.pid))
            time.sleep(0.1)
        _, status, usage = ended
        seconds = time.perf_counter() - start
        if status:
            sys.exit("abbacus tag failed")
        output.seek(0)
        stanzas = sum("suggestion" in stanza for line in output for stanza in json.loads(line)["stanzas"])
    return stanzas, seconds, usage.ru_utime + usage.ru_stime, sum(peaks.values()) * 1024 / 1e6


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="German poems as .jsonl.gz")
    parser.add_argument("--rhymetagger", metavar="PYTHON", help="a Python that has it; without, time Abbacus alone")
    parser.add_argument("--sample", type=int, default=200, help="poems for RhymeTagger (default: 200)")
    args = parser.parse_args()
    stanzas, seconds, cpu, megabytes = time_abbacus(args.corpus)
    print(f"Abbacus      {stanzas} stanzas in {seconds:.1f} s ({cpu:.1f} s of CPU): {stanzas / seconds:.0f} a second")
    print(f"Peak memory  {megabytes:.0f} MB, target under {TARGET_MEGABYTES}")
    if not args.rhymetagger:
        return megabytes >= TARGET_MEGABYTES
    theirs, their_seconds = time_rhymetagger(args.rhymetagger, args.corpus, args.sample)
    ratio = stanzas / seconds / (theirs / their_seconds)
    print(f"RhymeTagger  {theirs} stanzas in {their_seconds:.1f} s: {theirs / their_seconds:.1f} a second")
    print(f"Ratio        {ratio:.0f}, target {TARGET_RATIO}")
    return megabytes >= TARGET_MEGABYTES or ratio < TARGET_RATIO


if __name__ == "__main__":
    sys.exit(main())
