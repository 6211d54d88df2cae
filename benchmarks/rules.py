"""What each rule is worth: on how many pages of a corpus it fires, and the results without it."""

import argparse
import json
import os
import re
import subprocess
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from fidelity import Manual, shares
from harness import SITECRAWL

from sitecrawl.extract.cuts import Cut
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.publish.outline.notes import NOTE_RULES
from sitecrawl.publish.outline.structure import GROUPING_RULES
from sitecrawl.publish.outline.without_content import RULES as KIND_RULES
from sitecrawl.publish.site import MAIN, indexed_pages, stored_site
from sitecrawl.rules.skips import Skip
from sitecrawl.snapshot.store import open_for_reading

CORPUS = Path(__file__).with_name("corpus.toml")
# Without its rule, a trap has no end.
MAX_DEPTH = "20"
RULES = [*(cut.rule for cut in Cut), *(skip.rule for skip in Skip), *(rule.name for rule in KIND_RULES)]
RULES += [*GROUPING_RULES, *NOTE_RULES]


class Result(NamedTuple):
    sizes: Counter[str]
    fired: Counter[str]
    """For each rule, on how many pages or URLs."""
    fetched: int
    in_full_text: int
    index: list[str]
    """The lines of llms.txt."""
    text: Counter[str]
    """The lines of llms-full.txt."""


class Site:
    """A build folder with labels, or, given only a `url`, a program that is running on this machine."""

    def __init__(self, labels: dict, relative_to: Path) -> None:
        self._url, self._manual = labels["url"], None
        self._source = [self._url, "--delay", "0", "--max-depth", MAX_DEPTH]
        self._scored = re.compile(labels.get("pages", ""))
        if "folder" in labels:
            folder = relative_to / labels["folder"]
            if not folder.is_dir():
                raise SystemExit(f"There is no folder {folder}; install the site, or take it out of the corpus.")
            self._source = [folder, "--base-url", self._url]
            self._manual = Manual(folder, labels["content"], labels.get("furniture", []))

    def crawl(self, without: str = "") -> Result:
        with tempfile.TemporaryDirectory() as name:
            out, flags = Path(name), ["--no-js", "--converter", "native", "--quiet", "--output", name]
            environment = os.environ | {"SITECRAWL_RULES_OFF": without}
            subprocess.run([*SITECRAWL, "crawl", *self._source, *flags], env=environment, check=True)
            fetched = sum(row["status"] is not None for row in records_in(out / "urls.jsonl"))
            text = (out / "llms-full.txt").read_text()
            index = (out / "llms.txt").read_text().split("\n")
            lines = Counter(filter(None, text.split("\n")))
            return Result(self._sizes(out), fired_in(out), fetched, text.count("\nSource: "), index, lines)

    def _sizes(self, out: Path) -> Counter[str]:
        if self._manual is None:
            return Counter()
        by_path = {row["url"].removeprefix(self._url): row["markdown"] for row in records_in(out / "pages.jsonl")}
        scored = {path: text for path, text in by_path.items() if self._scored.search(f"/{path}")}
        return self._manual.sizes({self._manual.file_at(path): text for path, text in scored.items()})


def records_in(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text().split("\n") if line]


def fired_in(out: Path) -> Counter[str]:
    fired = Counter[str]()
    with open_for_reading(out) as store:
        run = store.kept()
        site = stored_site(run)
        for entry in indexed_pages(site.outlines[MAIN]):
            fired.update(
                {entry.note_rule, *(group.rule for group in entry.group.lineage())}
                if entry.group
                else [entry.note_rule]
            )
        boilerplate = Boilerplate(run.sample())
        for page in run.pages():
            stripped = boilerplate.stripped_from(run.text(page.url, page.document))
            fired.update({*page.facts.cuts, *(cut.rule for cut, _ in stripped), site.kinds.of(page).rule})
    for row in records_in(out / "urls.jsonl"):
        fired.update(re.findall(r"\[([\w-]+)\]$", row["detail"] or ""))
    return fired


def changes_between(usual: dict[Site, Result], without: dict[Site, Result]) -> str:
    """How many lines of llms.txt and of llms-full.txt differ, and on how many sites anything does."""
    in_index = in_text = sites = 0
    for site, after in without.items():
        before = usual[site]
        index_lines = len(set(before.index) ^ set(after.index))
        text_lines = (before.text - after.text).total() + (after.text - before.text).total()
        in_index += index_lines
        in_text += text_lines
        sites += bool(index_lines or text_lines or before.fetched != after.fetched)
    return f"{in_index:15}{in_text:14}{sites:15}"


def print_row(name: str, pages: object, sites: object, results: list[Result], changes: str = "") -> None:
    kept, noise = shares(sum((result.sizes for result in results), Counter()))
    fetched, in_full_text = sum(each.fetched for each in results), sum(each.in_full_text for each in results)
    print(f"{name:24}{pages:>7}{sites:>7}{kept:10.3%}{noise:9.3%}{fetched:9}{in_full_text:11}{changes}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", metavar="RULE", help=f"default: all of {', '.join(RULES)}")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="a file like benchmarks/corpus.toml")
    args = parser.parse_args()
    if unknown := set(args.rules) - set(RULES):
        parser.error(f"There is no rule {min(unknown)!r}; --help lists them.")
    sites = [Site(labels, args.corpus.parent) for labels in tomllib.loads(args.corpus.read_text()).values()]
    print(f"{'without':24}{'pages':>7}{'sites':>7}{'kept':>10}{'noise':>9}", end="")
    print(f"{'fetched':>9}{'full text':>11}{'index changes':>15}{'text changes':>14}{'sites changed':>15}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        usual = dict(zip(sites, pool.map(Site.crawl, sites), strict=True))
        print_row("(all rules on)", "", len(sites), list(usual.values()))
        for rule in args.rules or RULES:
            # Only the sites on which it fires can differ.
            touched = [site for site in sites if usual[site].fired[rule]]
            without = dict(zip(touched, pool.map(Site.crawl, touched, [rule] * len(touched)), strict=True))
            pages = sum(result.fired[rule] for result in usual.values())
            print_row(rule, pages, len(touched), list((usual | without).values()), changes_between(usual, without))
