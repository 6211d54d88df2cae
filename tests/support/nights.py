"""A seeded simulation of a scheduled crawl: a site that is edited, fails in each part, and is deployed badly."""

import difflib
import json
import random
import re
import time
from collections import Counter

from sitecrawl.snapshot.store import open_for_reading
from support.command import THREE_FILES, target, wait_until
from support.forks import start_fork
from support.pages import moved, plain, prose, sitemap, tagged
from support.server import Answer, Server

TDM = "/.well-known/tdmrep.json"
GUTTED = ("<p>Something went wrong.</p>", "<p>Hello.</p>", "")


class Site:
    """A fifth of its pages are only in the sitemap, and one opts out of AI use."""

    def __init__(self, chance, origin):
        self.chance, self.origin = chance, origin
        self.texts, self.redirects, self.orphans, self.serial = {}, {}, set(), 0
        for _ in range(14):
            self.add()

    def add(self):
        self.serial += 1
        path = f"/{self.chance.choice(['guide', 'notes'])}/page-{self.serial}"
        self.texts[path] = prose(path)
        self.orphans |= {path} if self.serial % 5 == 0 else set()
        return path

    def change(self):
        path = self.chance.choice(sorted(self.texts))
        match self.chance.choice(["edit", "edit", "add", "remove", "move", "nothing"]):
            case "edit":
                self.texts[path] = prose(self.chance.random())
            case "add" if len(self.texts) < 20:
                self.add()
            case "remove" if len(self.texts) > 12:
                del self.texts[path]
            case "move":
                self.redirects[path] = self.add()
                self.texts[self.redirects[path]] = self.texts.pop(path)

    def answers(self):
        linked = sorted(self.texts.keys() - self.orphans)
        return {
            "/robots.txt": plain(f"User-agent: *\nDisallow: /private\nSitemap: {self.origin}/map.xml"),
            "/map.xml": sitemap(*(self.origin + path for path in sorted(self.texts))),
            TDM: plain(json.dumps([{"location": "/reserved", "tdm-reservation": 1}])),
            "/": tagged("Home", [*linked, "/private", "/reserved"]),
            **{path: tagged(path) for path in ("/private", "/reserved")},
            **{path: moved(goal) for path, goal in self.redirects.items()},
            **{path: tagged(f"Page {path[12:]}", main=f"<p>{text}</p>") for path, text in self.texts.items()},
        }


class Nights:
    """`run` raises AssertionError on the first night that leaves wrong files."""

    def __init__(self, seed, folder):
        self.chance, self.folder, self.seed = random.Random(seed), folder, seed
        self.counts = Counter()
        self.files, self.published, self.served = None, {}, {}

    def run(self, troubles):
        with Server() as self.server:
            self.site = Site(self.chance, self.server.origin)
            for night, trouble in enumerate(["calm", *troubles]):
                self.site.change()
                self.server.answers, self.server.otherwise = self.site.answers(), Answer("No such page", 404)
                self.server.log.clear()
                status = getattr(self, trouble)() or self.crawl("out")
                self.counts[trouble, status] += 1
                self.check(f"seed {self.seed}, night {night}, {trouble}", status, is_calm=trouble == "calm")
        return self.counts

    def start(self, folder, *flags):
        arguments = [self.server.origin, "-q", "--no-js", "--converter", "native", "-o", str(self.folder / folder)]
        return start_fork(["crawl", *arguments, *flags], logs=self.folder, cwd=self.folder)

    def crawl(self, folder, *flags):
        (process := self.start(folder, *flags)).join()
        assert "Traceback" not in (errors := (self.folder / "stderr").read_text()), errors
        return process.exitcode

    def check(self, when, status, *, is_calm):
        files = three_files(self.folder / "out")
        assert status == 0 or not is_calm, f"{when}: {(self.folder / 'stderr').read_text()}"
        if status == 1:
            assert files == self.files, f"{when}: a failed run changed the files"
        pairs = re.findall(r"^Source: (\S+)\n\n(.*)", files[2], re.MULTILINE)
        pages = {target(url): text for url, text in pairs if target(url) != "/"}
        right, known = self.site.texts, self.published
        # A stopped run goes on the next night, so a page may be as it was on any night since the last good one.
        self.served = {path: {*self.served.get(path, ()), right.get(path)} for path in [*right, *self.served]}
        wrong = [path for path, text in pages.items() if text not in {known.get(path), *self.served.get(path, ())}]
        assert not wrong, f"{when}: wrong text in {wrong}"
        self.served = {} if status == 0 else self.served
        lost = (right.keys() & known.keys()) - pages.keys()
        assert files == self.files or not lost, f"{when}: lost {lost}"
        if is_calm:
            self.crawl("first", "--fresh")
            ours, first = ("".join(each).splitlines() for each in (files, three_files(self.folder / "first")))
            assert ours == first, "\n".join([when, *difflib.unified_diff(first, ours, lineterm="", n=1)])
        self.files, self.published = files, pages

    def calm(self):
        """A run that was stopped holds what it read. So after one, a calm night has two crawls."""
        if self.counts and self.is_unfinished():
            self.crawl("out")

    def is_unfinished(self):
        with open_for_reading(self.folder / "out") as store:
            return store.unfinished() is not None

    def robots_down(self):
        self.server.serve({"/robots.txt": self.chance.choice([plain("", 500), plain("", 403), tagged("Maintenance")])})

    def sitemap_down(self):
        failures = [plain("", 500), plain("", 403), plain(""), tagged("Maintenance"), sitemap()]
        self.server.serve({"/map.xml": self.chance.choice(failures)})

    def tdmrep_down(self):
        self.server.serve({TDM: self.chance.choice([plain("", 500), plain("", 403), tagged("Maintenance")])})

    def page_down(self):
        failure = self.chance.choice([plain("", 502), plain("", 403), Answer(status=0), tagged("Oh", main=GUTTED[0])])
        self.server.serve({self.chance.choice(sorted(self.published.keys() & self.site.texts.keys())): failure})

    def bad_deploy(self):
        main = self.chance.choice([*GUTTED, None])
        self.server.serve(
            {path: Answer("", 404) if main is None else tagged(path, main=main) for path in self.site.texts}
        )

    def server_dies(self):
        answers, moment = self.server.answers, self.chance.randrange(20)
        self.server.answers = {}
        self.server.otherwise = lambda seen: (
            plain("", 502) if len(self.server.log) > moment else answers.get(seen.target, Answer("", 404))
        )

    def kill(self):
        moment, delay = self.chance.randrange(1, 22), self.chance.choice([0, 0, 0.05, 0.1, 0.2])
        process = self.start("out")
        wait_until(lambda: len(self.server.log) >= moment or not process.is_alive())
        time.sleep(delay)
        process.kill()
        process.join()
        return -9


TROUBLES = ("robots_down", "sitemap_down", "tdmrep_down", "page_down", "bad_deploy", "server_dies", "kill")


def three_files(folder):
    """But for dates."""
    return [re.sub(r"\s*<lastmod>.*?</lastmod>", "", (folder / name).read_text()) for name in THREE_FILES]
