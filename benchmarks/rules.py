"""What each rule is worth: on how many pages of a corpus it fires, and the text kept and the noise without it."""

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
from sitecrawl.snapshot.store import open_for_reading

CORPUS = Path(__file__).with_name("corpus.toml")
RULES = [cut.rule for cut in Cut]


class Result(NamedTuple):
    sizes: Counter[str]
    fired: Counter[str]
    """For each rule, on how many pages."""


class Site:
    def __init__(self, labels: dict, relative_to: Path) -> None:
        self._folder, self._url = relative_to / labels["folder"], labels["url"]
        if not self._folder.is_dir():
            raise SystemExit(f"There is no folder {self._folder}; install the site, or take it out of the corpus.")
        self._scored = re.compile(labels.get("pages", ""))
        self._manual = Manual(self._folder, labels["content"], labels.get("furniture", []))

    def crawl(self, without: str = "") -> Result:
        with tempfile.TemporaryDirectory() as out:
            flags = ["--base-url", self._url, "--no-js", "--converter", "native", "--quiet", "--output", out]
            environment = os.environ | {"SITECRAWL_RULES_OFF": without}
            subprocess.run([*SITECRAWL, "crawl", self._folder, *flags], env=environment, check=True)
            return Result(self._manual.sizes(self._markdown(Path(out))), fired_in(Path(out)))

    def _markdown(self, out: Path) -> dict[str, str]:
        rows = map(json.loads, (out / "pages.jsonl").read_text().splitlines())
        by_path = {row["url"].removeprefix(self._url): row["markdown"] for row in rows}
        return {self._manual.file_at(path): text for path, text in by_path.items() if self._scored.search(f"/{path}")}


def fired_in(out: Path) -> Counter[str]:
    fired = Counter[str]()
    with open_for_reading(out) as store:
        run = store.kept()
        boilerplate = Boilerplate(run.sample())
        for page in run.pages():
            stripped = boilerplate.stripped_from(run.text(page.url, page.document))
            fired.update({*page.facts.cuts, *(cut.rule for cut, _ in stripped)})
    return fired


def print_row(name: str, pages: object, sites: object, results: list[Result]) -> None:
    kept, noise = shares(sum((result.sizes for result in results), Counter()))
    print(f"{name:24}{pages:>7}{sites:>7}{kept:10.3%}{noise:9.3%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="*", metavar="RULE", help=f"default: all of {', '.join(RULES)}")
    parser.add_argument("--corpus", type=Path, default=CORPUS, help="a file like benchmarks/corpus.toml")
    args = parser.parse_args()
    if unknown := set(args.rules) - set(RULES):
        parser.error(f"There is no rule {min(unknown)!r}; --help lists them.")
    sites = [Site(labels, args.corpus.parent) for labels in tomllib.loads(args.corpus.read_text()).values()]
    print(f"{'without':24}{'pages':>7}{'sites':>7}{'kept':>10}{'noise':>9}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        usual = dict(zip(sites, pool.map(Site.crawl, sites), strict=True))
        print_row("(all rules on)", "", len(sites), list(usual.values()))
        for rule in args.rules or RULES:
            # Only the sites on which it fires can differ.
            touched = [site for site in sites if usual[site].fired[rule]]
            without = dict(zip(touched, pool.map(Site.crawl, touched, [rule] * len(touched)), strict=True))
            pages = sum(result.fired[rule] for result in usual.values())
            print_row(rule, pages, len(touched), list((usual | without).values()))
