"""The requests that sitecrawl, wget and Crawlee send to real MediaWiki and WordPress, by the server's own log."""

import argparse
import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from cms_sites import Site, mediawiki, wordpress
from harness import SITECRAWL, peer_python
from speed import NO_TELEMETRY, PEERS


def requests_of(command: Sequence[object], site: Site, cap: int | None = None) -> list[str]:
    """The lines that a command adds to the log. It is stopped at `cap` of them."""
    before = len(site.served.log.read_text().splitlines())

    def added() -> list[str]:
        return site.served.log.read_text().splitlines()[before:][:cap]

    errors = subprocess.DEVNULL if cap else None  # Crawlee prints a traceback for each 404.
    with subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=errors) as process:
        while process.poll() is None and len(added()) != cap:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
        # wget's status 8 is a broken link.
        if process.returncode not in (None, 0, 8):
            raise subprocess.CalledProcessError(process.returncode, process.args)
        process.kill()
    # Apache logs a request once it has answered, so wait for those under way.
    size = -1
    while size != (size := site.served.log.stat().st_size):
        time.sleep(3)
    return added()


def judge(lines: list[str], site: Site) -> str:
    """An article is reached if its own URL was answered with 200 or 304."""
    fields = (line.split() for line in lines)
    answered = {each[2] for each in fields if each[0] in ("200", "304")}
    reached = len(answered & site.articles)
    return f"{len(lines):6,} requests {reached:6,} articles {len(lines) / max(reached, 1):6.2f} for each"


def compare(site: Site, cap: int) -> None:
    start = f"{site.served.origin}/"
    crawlee = peer_python("crawlee", "crawlee[parsel]==1.11.0", "html-to-markdown==3.21.2")
    with tempfile.TemporaryDirectory() as out:
        for name in ("sitecrawl", "sitecrawl again"):
            lines = requests_of([*SITECRAWL, start, "-q", "--no-js", "-o", out], site)
            pages = Path(out, "pages.jsonl").read_text().count("\n")
            print(f"{name:16}{judge(lines, site)} {pages:6,} published {len(lines) / pages:5.2f} for each", flush=True)
    with tempfile.TemporaryDirectory() as out:
        peers = {
            "wget": ["wget", "-q", "-r", "-l", "inf", "--follow-tags=a", "-E", "-P", out, start],
            "crawlee": [crawlee, PEERS / "with_crawlee.py", start, "a"],
        }
        for name, command in peers.items():
            lines = requests_of(command, site, cap)
            print(f"{name:16}{judge(lines, site)}{', stopped at the cap' if len(lines) == cap else ''}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=1000, help="in the wiki; 0 leaves it out")
    parser.add_argument("--posts", type=int, default=200, help="in the blog; 0 leaves it out")
    parser.add_argument("--cap", type=int, default=3, help="a peer's requests for each article or post")
    asked = parser.parse_args()
    os.environ.update(NO_TELEMETRY)
    for name, serve, count in (("MediaWiki", mediawiki, asked.articles), ("WordPress", wordpress, asked.posts)):
        if count:
            print(f"{name}, {count:,} articles", flush=True)
            with serve(count) as site:
                compare(site, asked.cap * count)


if __name__ == "__main__":
    main()
