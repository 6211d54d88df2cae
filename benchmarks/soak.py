"""5,000 pages, with a tenth of the first answers faulty and three kills, must end with the bytes of a clean run."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import SITECRAWL

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.pages import html, plain
from support.server import Answer, Server

PAGES = 5000
FILES = ("sitemap.xml", "llms.txt", "llms-full.txt")
FAULTS = (
    Answer(status=0),
    plain("", 500),
    plain("", 502),
    plain("", 503, headers=[("Retry-After", "0")]),
    Answer([b"<p>Half"], headers=[("Content-Length", "9000")]),
    Answer(b"not gzip", headers=[("Content-Encoding", "gzip")]),
)


def path(n: int) -> str:
    return f"/part-{n % 7}/page-{n}" if n else "/"


def main() -> None:
    chance = random.Random()
    site = {
        path(n): html(f"Page {n}", [path(m) for m in range(8 * n + 1, min(8 * n + 9, PAGES))]) for n in range(PAGES)
    }
    with Server() as server, tempfile.TemporaryDirectory() as clean, tempfile.TemporaryDirectory() as rough:
        command = [*SITECRAWL, server.origin, "-q", "--converter", "native", "-o"]
        server.serve(site)
        subprocess.run([*command, clean], check=True)
        faulty = chance.sample(list(site), PAGES // 10)
        server.serve({target: [chance.choice(FAULTS), site[target]] for target in faulty})
        server.log.clear()
        for moment in sorted(chance.sample(range(PAGES), 3)):
            with subprocess.Popen([*command, rough]) as process:
                while len(server.log) < moment and process.poll() is None:
                    time.sleep(0.01)
                process.kill()
        subprocess.run([*command, rough], check=True)
        differing = [name for name in FILES if Path(clean, name).read_bytes() != Path(rough, name).read_bytes()]
        published = Path(rough, "sitemap.xml").read_text().count("<loc>")
    print(f"{published:,} pages, {len(faulty)} faults, {len(server.log):,} requests; differing: {differing}")
    sys.exit(bool(differing))


if __name__ == "__main__":
    main()
