"""What sitecrawl adds to a polite crawl's waiting, and how soon --help answers."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import MANUALS, SITECRAWL, measure

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.server import Answer, Server

DELAY, LATENCY, PAGES, ROUNDS = 1.0, 0.1, 100, 20


def polite_crawl() -> None:
    manual = MANUALS["Python"]

    def answer(seen):
        file = manual / (seen.target[1:] or "index.html")
        return Answer(file.read_bytes(), after=LATENCY) if file.is_file() else Answer(status=404, after=LATENCY)

    with Server() as server, tempfile.TemporaryDirectory() as out:
        server.otherwise = answer
        command = [*SITECRAWL, server.origin, "-q", "--fresh", "-o", out, "--max-pages"]
        smallest = measure([*command, 1])
        server.log.clear()
        cost = measure([*command, PAGES, "--delay", DELAY])
    floor = len(server.log) * (DELAY + LATENCY)
    print(f"{len(server.log)} requests in {cost.wall:.1f} s: {cost.wall / floor - 1:+.1%} on {floor:.1f} s of waiting")
    print(f"that crawl {cost}\none page   {smallest}")


def help_time(program: str) -> float:
    began = time.monotonic()
    command = [Path(sys.executable).with_name(program), "--help"]
    subprocess.run(command, cwd=tempfile.gettempdir(), stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - began


def main() -> None:
    rounds = [(help_time("sitecrawl"), help_time("scrapy")) for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"sitecrawl --help takes {ours:.2f} s, {ours / theirs:.2f} of scrapy --help's {theirs:.2f} s", flush=True)
    polite_crawl()


if __name__ == "__main__":
    main()
