"""sitecrawl and its peers, in turn, on the two manuals behind one nginx."""

import argparse
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from harness import MANUALS, SITECRAWL, Cost, measure, median, nginx, peer_python
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

PEERS = Path(__file__).parent / "peers"
TEXT = "llms-full.txt"
PAGE_START = r"(?m)^Source: http://127\S+$"
NO_TELEMETRY = {
    "CRAWL4AI_NO_CLOUD_NOTICE": "1",
    "DO_NOT_TRACK": "1",
    "ANONYMIZED_TELEMETRY": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "OTEL_SDK_DISABLED": "true",
}
RATIOS = {"native": ["crawlee"], "markdownify": ["crawl4ai", "trafilatura"]}


def ours(converter: str) -> Callable[[str, Path], Cost]:
    return lambda url, out: measure([*SITECRAWL, url, "-q", "--converter", converter, "-o", out])


def peer(name: str, *packages: str) -> Callable[[str, Path], Cost]:
    return lambda url, out: measure([peer_python(name, *packages), PEERS / f"with_{name}.py", url], out / TEXT)


def llms_generator(url: str, out: Path) -> Cost:
    """It sleeps for 0.1 s or more after each page, whatever --delay says."""
    command = Path(peer_python("llms-generator", "llms-generator==0.3.2")).with_name("llms-gen")
    return measure([command, url, "--depth=50", "--delay=0", "--full", "--no-js", "--output", out / "llms.txt"])


def wget(url: str, out: Path) -> Cost:
    # Status 8 is a broken link.
    return measure(["wget", "-q", "-r", "-l", "inf", "--accept-regex", r"\.html$", "-P", out, url], allowed=(0, 8))


TOOLS = {
    "native": ours("native"),
    "markdownify": ours("markdownify"),
    "crawlee": peer("crawlee", "crawlee[parsel]==1.11.0", "html-to-markdown==3.21.2"),
    "trafilatura": peer("trafilatura", "trafilatura==2.4.0"),
    "crawl4ai": peer("crawl4ai", "crawl4ai==0.9.5"),
    "llms-generator": llms_generator,
    "wget": wget,
}


def lines_of(code: str) -> str:
    return "\n".join(line.rstrip() for line in code.replace("\xa0", " ").split("\n")).strip("\n")


def code_in_manual(root: Path) -> set[str]:
    blocks = (pre.text() for page in root.rglob("*.html") for pre in LexborHTMLParser(page.read_bytes()).css("pre"))
    return set(filter(None, map(lines_of, blocks)))


def judge(out: Path, wanted: set[str]) -> str:
    """A code block is kept if a CommonMark parser finds it as a block, with its lines and their indents."""
    if not (out / TEXT).exists():
        return f"{sum(1 for _ in out.rglob('*.html')):6,} pages"
    pages = re.split(PAGE_START, (out / TEXT).read_text())[1:]
    found = len(pages)
    if (out / "pages.jsonl").exists():  # Ours leaves indexes of other pages out of llms-full.txt.
        found = (out / "pages.jsonl").read_text().count("\n")
    elif (out / "llms.txt").exists():  # llms-generator's pages follow their lines of the index.
        found = len(pages := re.split(r"(?m)^- \[.*\]\(http://127.*$", (out / TEXT).read_text())[1:])
    parser = MarkdownIt().disable("inline")
    code = {lines_of(token.content) for page in pages for token in parser.parse(page) if token.tag == "code"}
    return f"{found:6,} pages {len(code & wanted) / len(wanted):7.1%} of code blocks"


def compare(root: Path, tools: list[str], rounds: int) -> None:
    costs: dict[str, list[Cost]] = {name: [] for name in tools}
    wanted = code_in_manual(root)
    with nginx(root) as served:
        for left in reversed(range(rounds)):
            for name in tools:
                with tempfile.TemporaryDirectory() as out:
                    costs[name].append(TOOLS[name](f"{served.origin}/index.html", Path(out)))
                    if not left:
                        print(f"{name:16}{median(costs[name])}{judge(Path(out), wanted)}", flush=True)
    for name, rivals in RATIOS.items():
        if costs.keys() >= {name, *rivals}:
            best = min(rivals, key=lambda rival: median(costs[rival]).wall)
            print(f"{name} takes {median(costs[name]).wall / median(costs[best]).wall:.2f} of {best}'s wall time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--rounds", type=int, default=3)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(NO_TELEMETRY, CRAWL4_AI_BASE_DIRECTORY=home)
        for manual, root in MANUALS.items():
            print(f"The {manual} manual, median of {asked.rounds}", flush=True)
            compare(root, asked.tools, asked.rounds)


if __name__ == "__main__":
    main()
