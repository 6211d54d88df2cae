"""Runs and commands in the test's own process, for the tests that are not about requests.

The crawler's own callback and pipelines read the pages, but nothing is requested and no middleware runs. A test of
robots.txt, noindex, sitemaps, style sheets, the browser, the sampler, the cache or last good copies needs `crawl`.
"""

import asyncio
import gc
import io
import time
from contextlib import chdir, contextmanager, redirect_stderr
from email.utils import formatdate
from types import SimpleNamespace

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.statscollectors import MemoryStatsCollector
from typer.testing import CliRunner

from sitecrawl.cli import build_app
from sitecrawl.crawler import signals
from sitecrawl.crawler.frontier.session_ids import SessionIdDetector
from sitecrawl.crawler.parsing.parser import Parser
from sitecrawl.crawler.parsing.responses import ResponseReader, page_meta
from sitecrawl.crawler.pipelines.actions import ActionsPipeline
from sitecrawl.crawler.pipelines.dedupe import DedupePipeline
from sitecrawl.crawler.pipelines.layouts import LayoutsPipeline
from sitecrawl.crawler.pipelines.login_forms import LoginFormsPipeline
from sitecrawl.crawler.pipelines.normalize import NormalizePipeline
from sitecrawl.crawler.pipelines.scope import ScopePipeline
from sitecrawl.crawler.pipelines.traps import TrapsPipeline
from sitecrawl.crawler.scheduler import FrontierScheduler
from sitecrawl.crawler.state import CrawlState
from sitecrawl.models import Wave
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.publication import Publication
from sitecrawl.snapshot.finalize import finalize_run
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.storage.workspace import open_workspace
from sitecrawl.terminal.display import Display
from support.command import Result, target
from support.items import ORIGIN, found
from support.server import Answer

# The pipelines that send no request, in the add-on's order.
_PIPELINES = (
    LoginFormsPipeline,
    ScopePipeline,
    NormalizePipeline,
    ActionsPipeline,
    TrapsPipeline,
    LayoutsPipeline,
    DedupePipeline,
)


@contextmanager
def _heap_frozen():
    """Publishing collects garbage, and would walk through all of pytest's objects each time."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def invoke(arguments, cwd):
    with chdir(cwd), _heap_frozen():
        done = CliRunner().invoke(build_app(arguments[0]), [*map(str, arguments)], catch_exceptions=False)
    return Result(done.exit_code, done.stdout, done.stderr, cwd / "out")


class SharedParser:
    """One parser for all tests, so that its worker process starts only once."""

    def __init__(self):
        self.parser = Parser(CrawlOptions.parse({"url": ORIGIN, "config": False}))
        self.loop = asyncio.SelectorEventLoop()

    def close(self):
        self.parser.close()
        self.loop.close()


class OfflineSite:
    """`answers` maps a path to an Answer. Any other path is not found."""

    origin = ORIGIN

    def __init__(self, cwd, shared):
        self.answers = {}
        self._cwd, self._shared = cwd, shared

    def serve(self, answers):
        self.answers |= answers

    def publish(self, start="/", folder="out", **given):
        """Follows the links from `start` and writes the files. `given` are crawl options. Each call is a new run."""
        stderr = io.StringIO()
        with chdir(self._cwd), redirect_stderr(stderr), _heap_frozen():
            options = CrawlOptions.parse({"url": ORIGIN + start, "output": folder, **given})
            with open_workspace(options.folder) as workspace, Display(options) as display:
                store = workspace.store
                previous = store.kept() if store.published_runs() else None
                run = store.begin(options.stored(), options.resume_options(), previous)
                self._shared.loop.run_until_complete(self._read_pages(run, options, start))
                finalize_run(run, options.max_pages, options.docs_version)
                publication = Publication(workspace, run, options, None, display)
                publication.write_files()
                display.summarize(publication.complete(time.monotonic()))
        return Result(0, "", stderr.getvalue(), self._cwd / folder)

    async def _read_pages(self, run, options, start):
        crawler, frontier, parser = Crawler(Spider), Frontier(run), self._shared.parser
        crawler.stats = MemoryStatsCollector(crawler)
        crawler.engine = SimpleNamespace(scheduler=FrontierScheduler(crawler))
        parser.extraction = options.extraction
        reader, pipelines = ResponseReader(crawler), [each(crawler) for each in _PIPELINES]
        state = CrawlState(options, run, frontier, SessionIdDetector(frontier, options.allow_trap), parser, None)
        await signals.send_or_raise(crawler, signals.run_started, state=state)
        frontier.add([found(start, depth=0)])
        while wave := frontier.next_wave(Wave(-1)):
            for url in frontier.queued(wave):
                item = await reader.read(self._response_to(url, parser))
                for pipeline in pipelines:
                    await pipeline.process_item(item)
                frontier.store(item)
            frontier.commit()
            await signals.send_or_raise(crawler, signals.batch_fetched)
        for signal in (signals.all_fetched, signals.pages_read_again):
            await signals.send_or_raise(crawler, signal)

    def _response_to(self, url, parser):
        answer = self.answers.get(target(url.url), Answer("No such page", 404))
        request = Request(url.url, meta=page_meta(url, parser.formats))
        headers = [("Content-Type", answer.kind), ("Date", formatdate(usegmt=True)), *answer.headers]
        return Response(url.url, answer.status, headers, answer.body.encode(), request=request)
