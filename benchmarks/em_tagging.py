"""`tag --model em`: its time and memory on all of DLK, and its exact schemes in two languages."""

import json
import os
import subprocess
import sys
import time

from benchmarks.common import SHARED

TAG = [sys.executable, "-m", "abbacus", "tag"]
MODELS = {f"EM, {start}": ["--model", "em", "--start", start] for start in ("endings", "orthographic", "uniform")}


def main() -> None:
    for language in ("cs", "ru"):
        for name, flags in MODELS.items():
            command = [*TAG, SHARED / f"bench/two-annotators/{language}-a.jsonl", *flags]
            poems = map(json.loads, subprocess.run(command, capture_output=True, check=True).stdout.splitlines())
            stanzas = [stanza for poem in poems for stanza in poem["stanzas"] if len(stanza.get("groups", ())) > 1]
            right = sum(stanza["groups"] == stanza["suggestion"]["groups"] for stanza in stanzas)
            print(f"{language}, {name}: {right / len(stanzas):.3f} of {len(stanzas)} stanzas")
    start = time.perf_counter()
    process = subprocess.Popen([*TAG, SHARED / "corpora/dlk.jsonl.gz", "--model", "em"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    print(f"DLK: status {status}, {time.perf_counter() - start:.0f} s, {usage.ru_maxrss / 1000:.0f} MB")


if __name__ == "__main__":
    main()
