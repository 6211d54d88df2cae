"""List 1,000,000 URLs from 20 gzipped sitemaps, beside ultimate-sitemap-parser."""

import gzip
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import SITECRAWL, measure, median, nginx, peer_python

FILES, URLS_EACH, ROUNDS = 20, 50_000, 3
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
PEER = """import sys
from usp.tree import sitemap_tree_for_homepage
for page in sitemap_tree_for_homepage(sys.argv[1], use_known_paths=False).all_pages():
    print(page.url)"""


def write_site(root: Path, origin: str) -> None:
    first = datetime(2020, 1, 1, tzinfo=UTC)
    for part in range(FILES):
        rows = "".join(
            f"<url><loc>{origin}/shop/aisle-{n % 97}/item-{n}</loc>"
            f"<lastmod>{(first + timedelta(seconds=n * 97)).isoformat()}</lastmod>"
            "<changefreq>weekly</changefreq><priority>0.5</priority></url>\n"
            for n in range(part * URLS_EACH, (part + 1) * URLS_EACH)
        )
        (root / f"{part}.xml.gz").write_bytes(gzip.compress(f"<urlset {NAMESPACE}>{rows}</urlset>".encode()))
    parts = "".join(f"<sitemap><loc>{origin}/{part}.xml.gz</loc></sitemap>" for part in range(FILES))
    (root / "index.xml").write_text(f"<sitemapindex {NAMESPACE}>{parts}</sitemapindex>")
    (root / "robots.txt").write_text(f"Sitemap: {origin}/index.xml\n")
    (root / "index.html").write_text("<h1>Shop</h1>")


def main() -> None:
    peer = peer_python("usp", "ultimate-sitemap-parser")
    with tempfile.TemporaryDirectory() as folder, nginx(Path(folder)) as served:
        write_site(Path(folder), served.origin)
        commands = {
            "sitecrawl": [*SITECRAWL, "urls", "-q", served.origin],
            "ultimate-sitemap-parser": [peer, "-c", PEER, served.origin],
        }
        rounds = [{name: measure(run, Path(folder, name)) for name, run in commands.items()} for _ in range(ROUNDS)]
        for name in commands:
            found = len(set(Path(folder, name).read_text().split()))
            print(f"{name:24}{median([costs[name] for costs in rounds])} {found:10,} URLs")


if __name__ == "__main__":
    main()
