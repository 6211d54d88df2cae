"""Running the real command, and reading what it leaves."""

import json
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

ROOT = Path(__file__).parents[2]
SITECRAWL = [sys.executable, "-m", "sitecrawl"]
TIMEOUT = 180
THREE_FILES = ("sitemap.xml", "llms.txt", "llms-full.txt")


def target(url):
    return re.sub(r"^https?://[^/]+", "", url)


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    folder: Path

    def text(self, name):
        assert (self.folder / name).exists(), f"{name} is missing after exit {self.status}:\n{self.stderr}"
        return (self.folder / name).read_text(encoding="utf-8")

    def records(self, name):
        return {target(row["url"]): row for row in map(json.loads, self.text(name).splitlines())}

    @property
    def sitemap(self):
        return [target(loc.text) for loc in etree.fromstring(self.text("sitemap.xml").encode()).iter("{*}loc")]

    @property
    def outcomes(self):
        return {url: row["outcome"] for url, row in self.records("urls.jsonl").items()}

    @property
    def sections(self):
        return self.sections_in("llms.txt")

    def sections_in(self, name):
        """Each section of an index, with the targets of its links."""
        sections = re.findall(r"^## (.+)\n\n((?:- .+\n)+)", self.text(name), re.MULTILINE)
        return {title: [target(url) for url in re.findall(r"\]\((\S+?)\)", lines)] for title, lines in sections}

    def sources_in(self, name):
        """The pages of a full file, in order."""
        return [*map(target, re.findall("^Source: (.+)", self.text(name), re.MULTILINE))]

    @property
    def three_files(self):
        return [self.text(name) for name in THREE_FILES]

    def error(self, status=1):
        """The one line that explains a failure."""
        assert self.status == status, self.stderr
        assert "Traceback" not in self.stderr
        [line] = [line for line in self.stderr.splitlines() if line.startswith("Error: ")]
        return line


def execute(command, folder, cwd=None, env=None, stdin=None):
    done = subprocess.run(
        [str(part) for part in command],
        cwd=cwd or folder.parent,
        env=os.environ | (env or {}),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT,
    )
    return Result(done.returncode, done.stdout, done.stderr, folder)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
