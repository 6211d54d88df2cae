"""The crawl's idle workers help to publish, and the files are the same as without them."""

import asyncio
import os
import time
from contextlib import closing
from functools import partial

import pytest
from support.pages import html, items, pages

from sitecrawl.crawler.parsing.pool import LentPool, Pool, WorkerError
from sitecrawl.publish import side_work
from sitecrawl.publish.side_work import FEWEST_PAGES_TO_SHARE, SideWork
from sitecrawl.snapshot.store import open_for_reading


def where_and_what(run):
    return os.getpid(), run.count_pages()


def crashing_away_from(run, home):
    if os.getpid() != home:
        os._exit(1)
    return where_and_what(run)


def on_a_loop(coroutine):
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(coroutine)


def done_aside(run, task, *args):
    async def lend():
        with closing(Pool()) as pool:
            work = SideWork(run, LentPool(pool))
            return await asyncio.to_thread(lambda: work.start(task, *args)())

    return on_a_loop(lend())


@pytest.fixture
def run(offline, tmp_path):
    offline.serve({"/": html("Home", ["/a"]), **pages("/a")})
    offline.publish()
    with open_for_reading(tmp_path / "out") as store:
        yield store.kept()


@pytest.fixture
def large_run(run, monkeypatch):
    monkeypatch.setattr(side_work, "FEWEST_PAGES_TO_SHARE", 2)
    return run


def test_a_worker_reads_the_run_of_a_large_site(large_run):
    process, count = done_aside(large_run, where_and_what)
    assert process != os.getpid()
    assert count == 2


def test_a_small_site_needs_no_worker(run):
    process, _ = done_aside(run, where_and_what)
    assert process == os.getpid()


def test_a_task_that_a_worker_fails_at_is_done_here(large_run):
    process, _ = done_aside(large_run, crashing_away_from, os.getpid())
    assert process == os.getpid()


def test_a_task_sees_what_is_not_committed_yet(large_run):
    large_run.db.execute("DELETE FROM urls WHERE depth > 0")
    _, count = done_aside(large_run, where_and_what)
    assert count == 1


def test_no_thread_waits_on_when_the_crawl_has_stopped():
    async def start_and_stop():
        with closing(Pool()) as pool:
            wait = LentPool(pool).start(partial(time.sleep, 60))
            await asyncio.sleep(0)
        with pytest.raises(WorkerError, match="has stopped"):
            await asyncio.to_thread(wait)

    on_a_loop(start_and_stop())


@pytest.mark.two_parsers
def test_export_writes_the_same_files_without_workers(server, crawl, sitecrawl):
    paths = [f"/guide/{number}" for number in range(FEWEST_PAGES_TO_SHARE)]
    server.serve({"/": html("Home", [*paths, "/tags/x", "/gone"]), **pages(*paths)})
    server.serve({"/tags/x": html("Tag", main=items(*paths[:9]))})
    crawled = crawl("-vvv")
    assert "could not help" not in crawled.stderr
    assert crawled.records("pages.jsonl")["/tags/x"]["kind"] == "listing"

    files = {file: file.read_bytes() for file in crawled.folder.iterdir() if file.is_file()}
    for file in files:
        file.unlink()
    sitecrawl("export", "out")
    assert [file.name for file, content in files.items() if file.read_bytes() != content] == []
