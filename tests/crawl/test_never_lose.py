import math
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from support.command import THREE_FILES, wait_until
from support.pages import html, pages, prose


@pytest.fixture
def site(server):
    server.serve({"/": html("Home", [f"/{n}" for n in range(40)])})
    server.serve({f"/{n}": html(f"Page {n}", [f"/{n}/leaf"]) for n in range(40)})
    server.serve(pages(*(f"/{n}/leaf" for n in range(40))))


@pytest.mark.two_parsers
def test_stops_at_any_moment_end_with_the_bytes_of_an_unbroken_run(server, site, crawl, start, tmp_path):
    old = crawl("--pages").three_files
    server.serve({f"/{n}": html(f"Page {n}", [f"/{n}/leaf"], main=f"<p>{prose(n)}</p>") for n in range(15)})
    shutil.copytree(tmp_path / "out", tmp_path / "unbroken")
    unbroken = crawl("--pages", folder="unbroken")
    chance, staging = random.Random(7), tmp_path / "out" / ".sitecrawl-staging"
    # After so many requests, or else while the files are being written.
    moments = [*(chance.randint(1, 25) for _ in range(6)), *[math.inf] * 2]
    for moment in moments:
        server.log.clear()
        shutil.rmtree(staging, ignore_errors=True)
        with start("--pages") as process:
            wait_until(lambda at=moment: process.poll() is not None or staging.exists() or len(server.log) >= at)
            time.sleep(chance.random() / 50)
            process.send_signal(chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT, signal.SIGTERM]))
        for name, before, after in zip(THREE_FILES, old, unbroken.three_files, strict=True):
            assert (tmp_path / "out" / name).read_text() in (before, after)
    assert crawl("--pages").three_files == unbroken.three_files


def test_max_time_stops_a_run_that_can_be_exported_and_resumed(server, site, crawl, sitecrawl):
    assert "--max-time" in crawl("--max-time", "2s", "--delay", "0.1").error()
    assert "No crawl has finished" in sitecrawl("export", "out").error()
    assert 1 < len(sitecrawl("export", "out", "--partial").sitemap) < 81
    assert len(crawl().sitemap) == 81
    assert server.targets.count("/0") == 1
    assert "leave out --partial" in sitecrawl("export", "out", "--partial").error(2)


def test_a_second_run_at_the_same_time_or_of_another_site_is_refused(
    server, second_server, site, crawl, sitecrawl, start
):
    with start("--delay", "5") as process:
        wait_until(lambda: server.log)
        assert "already running" in crawl().error()
        process.kill()
    crawl()
    second_server.serve({"/": html("Other")})
    assert "--fresh" in sitecrawl(second_server.origin, "-o", "out").error()
    assert sitecrawl(second_server.origin, "-o", "out", "--fresh").sitemap == ["/"]


def test_a_full_disk_leaves_the_files_whole(server, site, crawl, start, tmp_path):
    before = crawl().three_files
    server.serve({"/1": html("Long", main="".join(f"<p>{prose(n)}</p>" for n in range(3000)))})
    with start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))) as process:
        complaint = process.stderr.read()
    assert process.returncode == 1
    assert "is full" in complaint
    assert "Traceback" not in complaint
    assert [(tmp_path / "out" / name).read_text() for name in THREE_FILES] == before
    assert "# Long" in crawl().text("llms-full.txt")


def test_a_damaged_or_newer_snapshot_is_named(site, crawl, sitecrawl, tmp_path):
    before, path = crawl().three_files, tmp_path / "out" / ".sitecrawl" / "snapshot.db"
    whole = path.read_bytes()
    path.write_bytes(whole[:4096] + b"\xff" * (len(whole) - 4096))
    for result in (crawl(), sitecrawl("changes", "out")):
        assert "damaged" in result.error()
        assert result.three_files == before
    assert crawl("--fresh").status == 0
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    assert "format 99" in crawl("--fresh").error()


def test_git_leaves_the_snapshot_out(offline, tmp_path):
    offline.serve({"/": html("Home")})
    offline.publish()
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    untracked = subprocess.check_output(["git", "ls-files", "--others", "--exclude-standard"], cwd=tmp_path, text=True)
    assert "out/llms.txt" in untracked
    assert ".sitecrawl" not in untracked


def test_the_folder_remembers_how_many_runs_to_keep(server, crawl, sitecrawl):
    server.serve({"/": html("Home")})
    for flags in (["--keep", "2"], [], ["--fresh"]):
        crawl(*flags)
    assert [line[0] for line in sitecrawl("changes", "out", "--runs").stdout.splitlines()] == ["2", "3"]
    assert "from run 2 of " in sitecrawl("export", "out", "--run", "2").stderr


def test_files_that_go_because_a_flag_is_gone_are_named_with_the_flag(offline):
    offline.serve({"/": html("Home", ["/a"]), **pages("/a")})
    options = {"pages": True, "chunks": True, "split_tokens": 1000}
    offline.publish(**options)
    offline.serve({"/": html("Home")})
    assert "Removed" not in offline.publish(**options).stderr
    said = offline.publish().stderr
    for flag, name in (("--pages", "index.md"), ("--chunks", "chunks.jsonl"), ("--split-tokens", "llms-full-1.txt")):
        assert f"Removed, since {flag} was not given" in said
        assert f"  {name}\n" in said
