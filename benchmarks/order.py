"""The share of neighbours in each site's next-links that keep their order in our files.

    python benchmarks/order.py [FOLDER=PUBLIC_URL ...]

Debian's Python and PostgreSQL manuals are always measured; name other built sites as arguments.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin

import lxml.html
from harness import MANUALS, SITECRAWL

NEXT = "//*[@rel='next' or contains(@class, 'link--next')]/@href"


def plain(url: str) -> str:
    return url.partition("#")[0].removesuffix(".html").removesuffix("/index").rstrip("/")


def kept_order(folder: Path, address: str) -> tuple[int, int]:
    """The pairs come from the site's files, read with another parser than ours."""
    with tempfile.TemporaryDirectory() as out:
        subprocess.run(
            [*SITECRAWL, folder, "--base-url", address, "-o", out, "-q", "--converter", "native"], check=True
        )
        with Path(out, "pages.jsonl").open(encoding="utf-8") as lines:
            places = {plain(page["url"]): n for n, page in enumerate(map(json.loads, lines)) if page["section"]}
    pairs = set()
    for file in (file for file in folder.rglob("*.html") if file.read_bytes().strip()):
        url = urljoin(address, file.relative_to(folder).as_posix())
        for target in lxml.html.parse(file).xpath(NEXT)[:1]:
            pairs.add((plain(url), plain(urljoin(url, target))))
    known = [(page, following) for page, following in pairs if page in places and following in places]
    return sum(places[page] < places[following] for page, following in known), len(known)


def main() -> None:
    sites = [(folder, "https://manual.example/") for folder in MANUALS.values()]
    sites += [(Path(folder), address) for folder, _, address in (site.partition("=") for site in sys.argv[1:])]
    for folder, address in sites:
        kept, pairs = kept_order(folder, address)
        print(f"{folder}: {kept} of {pairs} pairs" + (f", {kept / pairs:.1%}" if pairs else ""))


if __name__ == "__main__":
    main()
