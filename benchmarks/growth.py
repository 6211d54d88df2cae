"""Time and memory for very large pages, and ten times smaller ones. Each crawl runs under a cap of 2 GB and 120 s."""

import tempfile
from pathlib import Path

from harness import SITECRAWL, measure

SHAPES = {
    "paragraphs (5 MB)": (
        30_000,
        lambda n: "".join(f"<p>Line {i} {'of some <b>plain</b> text ' * 6}</p>" for i in range(n)),
    ),
    "table rows": (
        20_000,
        lambda n: "<table><tr><th>A<th>B" + "".join(f"<tr><td>{i}<td>x" for i in range(n)) + "</table>",
    ),
    "links": (
        50_000,
        lambda n: "<ol>" + "".join(f'<li><a href="//b.example/{i}">Link {i}</a>' for i in range(n)) + "</ol>",
    ),
    "boxes": (
        20_000,
        lambda n: "".join(f"<div class=box><h3>Box {i}</h3><p>Some text in a box.</p></div>" for i in range(n)),
    ),
    "nesting": (50_000, lambda n: "<div>" * n + "The bottom."),
}
CAPPED = ["prlimit", f"--data={2 * 2**30}", "timeout", "120"]


def main() -> None:
    for name, (count, make) in SHAPES.items():
        for size in (count // 10, count):
            with tempfile.TemporaryDirectory() as site, tempfile.TemporaryDirectory() as out:
                Path(site, "index.html").write_text('<h1>Home</h1><p>See <a href="big">this</a>.')
                Path(site, "big.html").write_text(f"<main><h1>Big</h1>{make(size)}</main>")
                cost = measure([*CAPPED, *SITECRAWL, site, "-q", "-o", out])
                outcome = "published" if "/big<" in Path(out, "sitemap.xml").read_text() else "refused"
            print(f"{size:7,} {name:18}{cost}  {outcome}", flush=True)


if __name__ == "__main__":
    main()
