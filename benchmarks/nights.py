"""A hundred nights of edits, outages, bad deploys and kills, for each of twenty seeds."""

import argparse
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.nights import TROUBLES, Nights


def simulate(seed: int, nights: int) -> Counter[tuple[str, int]]:
    troubles = random.Random(seed).choices(["calm", "calm", *TROUBLES], k=nights - 1)
    with tempfile.TemporaryDirectory() as folder:
        try:
            counts = Nights(seed, Path(folder)).run(troubles)
        except AssertionError as error:
            print(f"wrong files: {error}", flush=True)
            return Counter({("wrong files", 0): 1})
    print(f"seed {seed} holds", flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=int, default=100)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 21))
    parser.add_argument("--jobs", type=int, default=4, help="outages are mostly waiting, so more than the cores")
    asked = parser.parse_args()
    # Not threads: one that starts a crawl can take the exit status that another is waiting for.
    with ProcessPoolExecutor(asked.jobs) as processes:
        counts = sum(processes.map(partial(simulate, nights=asked.nights), asked.seeds), Counter())
    for (trouble, status), count in sorted(counts.items()):
        print(f"{trouble:14} exit {status:2} {count:5} nights")
    sys.exit(("wrong files", 0) in counts)


if __name__ == "__main__":
    main()
