import json
import os
import signal
import sqlite3
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest
from redis import Redis
from support.command import SITECRAWL, THREE_FILES, target, wait_until
from support.pages import html, pages
from support.server import Server
from support.services import free_port, redis_server, started

from sitecrawl.fleet.app import celery_app

LEASE, DELAY = 4, 0.1


@pytest.fixture
def start(tmp_path):
    """Each command has a cache of its own, as it would on its own machine."""
    with ExitStack() as running:

        def run(name, *arguments, env=None):
            env = os.environ | (env or {}) | {"XDG_CACHE_HOME": str(tmp_path / name)}
            log = tmp_path / f"{name}.log"
            process = running.enter_context(started([*SITECRAWL, *arguments], log, cwd=tmp_path, env=env))
            process.said = log.read_text
            return process

        yield run


def serve_site(server, size, under="/"):
    links = [f"{under}{n}" for n in range(size - 1)]
    server.serve({under: html(f"Site {server.server_port}{under}", links), **pages(*links)})
    return server.origin + under


def runs_in(snapshot, path):
    path.write_bytes(snapshot)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        settled = [target(url) for (url,) in db.execute("SELECT url FROM urls WHERE outcome = 'published'")]
        return [state for (state,) in db.execute("SELECT state FROM runs")], settled


def test_three_workers_publish_twenty_sites_once_though_one_is_killed(sitecrawl, start, broker, bucket, tmp_path):
    with ExitStack() as stack:
        long, shared, *others = servers = [stack.enter_context(Server()) for _ in range(19)]
        urls = [serve_site(long, 60), serve_site(shared, 10, "/a/"), serve_site(shared, 10, "/b/")]
        urls += [serve_site(server, 3) for server in others]
        settings = f'delay = {DELAY}\ncheckpoint = 0.3\nseed = "links"\nsites = {json.dumps(urls)}'
        (tmp_path / "sites.toml").write_text(settings)
        local = sitecrawl("batch", "sites.toml", "-o", "out", "--delay", 0, "--jobs", 3)
        assert "20 published, 0 failed" in local.stdout, local.stderr
        folders = [path.name for path in local.folder.iterdir() if path.is_dir()]
        wanted = {f"{name}/{file}": local.text(f"{name}/{file}").encode() for name in folders for file in THREE_FILES}
        for server in servers:
            server.log.clear()

        # However slow the machine, the long crawl cannot end before the kill.
        is_killed, held = threading.Event(), long.answers["/50"]
        long.serve({"/50": lambda seen: is_killed.wait(120) and held})
        working = ("worker", "--broker", broker, "--jobs", 1, "--lease", LEASE)
        workers = [start(f"worker-{n}", *working, env=bucket.env) for n in range(3)]
        batch = start("batch", "batch", "sites.toml", "--broker", broker, "-o", "s3://sites/all", "-q")

        def checkpointed():
            snapshot = bucket.read(f"all/127.0.0.1_{long.server_port}/.sitecrawl/snapshot.db")
            time.sleep(0.2)
            return runs_in(snapshot, tmp_path / "read.db")[1] if snapshot else []

        wait_until(lambda: len(checkpointed()) >= 10)
        [victim] = [worker for worker in workers if f"{urls[0]}: crawling" in worker.said()]
        victim.kill()
        saved, unread, deadline = checkpointed(), dict(wanted), time.monotonic() + 400
        is_killed.set()
        assert "/50" not in saved
        while batch.poll() is None:
            assert time.monotonic() < deadline
            for key in [key for key in bucket.names() if key.removeprefix("all/") in unread]:
                assert bucket.read(key) == unread.pop(key.removeprefix("all/"))
            time.sleep(1)

    assert batch.returncode == 0, batch.said()
    assert "20 published, 0 failed" in batch.said()
    assert len(wanted) == 60
    assert {name: bucket.read(f"all/{name}") for name in wanted} == wanted
    for name in folders:
        assert bucket.uploads_of(f"all/{name}/sitemap.xml") == 1
        assert runs_in(bucket.read(f"all/{name}/.sitecrawl/snapshot.db"), tmp_path / "read.db")[0] == ["published"]
        assert f"{name}/report.html".encode() in bucket.read("all/index.html")
    assert min(gap for server in servers for gap in server.gaps) >= DELAY
    asked = Counter(long.targets)
    assert asked["/robots.txt"] >= 2
    # A run that goes on asks for the home page, to see that the site is up.
    assert {asked[page] for page in saved if page != "/"} == {1}


@pytest.fixture
def worker(start, broker, server, tmp_path):
    """A worker that is in the middle of a long crawl."""
    (tmp_path / "sites.txt").write_text(serve_site(server, 2000))
    running = start("worker", "worker", "--broker", broker, "--lease", LEASE)
    start("batch", "batch", "sites.txt", "--broker", broker, "--delay", DELAY, "--no-wait", "--seed", "links")
    wait_until(lambda: len(server.log) > 5)
    return running


def is_crawled(server):
    count = len(server.log)
    time.sleep(1)
    return len(server.log) > count


def tasks_in(broker):
    queued, held = Redis.from_url(broker).pipeline().llen("sitecrawl:celery").hlen("sitecrawl:unacked").execute()
    return {"queued": queued, "held by workers": held}


def test_a_task_that_outlasts_the_visibility_timeout_is_not_delivered_again(worker, broker, server):
    wait_until(lambda: len(server.log) * DELAY > 1.5 * LEASE)
    assert tasks_in(broker) == {"queued": 0, "held by workers": 1}
    assert b"redelivered" not in Redis.from_url(broker).hvals("sitecrawl:unacked")[0]


def test_a_worker_that_loses_its_lease_stops_until_the_host_is_free(worker, broker, server):
    redis, key = Redis.from_url(broker), f"sitecrawl:lease:127.0.0.1:{server.server_port}"
    redis.set(key, "another worker")
    wait_until(lambda: "the lease is lost" in worker.said() and not is_crawled(server))
    assert len(server.log) < 1000
    redis.delete(key)
    wait_until(lambda: is_crawled(server))


def test_a_frozen_worker_stops_and_its_site_stays_one_task(worker, broker, server, tmp_path):
    worker.send_signal(signal.SIGSTOP)
    wait_until(lambda: not is_crawled(server))
    assert len(server.log) < 1000
    given_back = {"queued": 1, "held by workers": 0}
    # As any worker does once the visibility timeout has passed.
    with celery_app(broker, LEASE).connection() as connection:
        wait_until(lambda: connection.default_channel.qos.restore_visible(interval=1) or tasks_in(broker) == given_back)
    worker.send_signal(signal.SIGCONT)
    wait_until(lambda: is_crawled(server))

    worker.terminate()
    assert worker.wait(60) == 0
    assert not is_crawled(server)
    assert tasks_in(broker) == given_back
    assert (tmp_path / "output" / f"127.0.0.1_{server.server_port}" / ".sitecrawl" / "snapshot.db").exists()


def test_a_scheduled_batch_waits_for_its_host_through_a_restart_of_redis(start, server, tmp_path):
    (tmp_path / "sites.txt").write_text(serve_site(server, 2))
    port, key = free_port(), f"sitecrawl:lease:127.0.0.1:{server.server_port}"
    with redis_server(tmp_path, port) as broker:
        (redis := Redis.from_url(broker)).set(key, "another worker")
        worker = start("worker", "worker", "--broker", broker, "--lease", LEASE)
        start("beat", "batch", "sites.txt", "--broker", broker, "--schedule", "1s")
        wait_until(lambda: "skipped, since the one before has not ended" in worker.said())
    with redis_server(tmp_path, port):
        assert not server.log
        assert redis.delete(key)
        wait_until(lambda: worker.said().count("published 2 pages") >= 2)
    changes = tmp_path / "output" / f"127.0.0.1_{server.server_port}" / "changes.json"
    assert json.loads(changes.read_text())["unchanged"] == 2
