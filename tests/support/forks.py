"""The command, forked from a process that has done its imports. They take more time than a small crawl does."""

import multiprocessing
import os
import pkgutil
import socket
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

from scrapy import cmdline

from sitecrawl import cli, crawler
from sitecrawl.crawler.parsing import pool, worker
from support.command import TIMEOUT

_PRELOADED = [
    *(each.name for each in pkgutil.walk_packages(crawler.__path__, "sitecrawl.crawler.")),
    *(f"sitecrawl.cli.{command}" for command in ("crawl", "changes", "check", "explain", "export", "urls")),
    "sitecrawl.extract.markdown.converter",
    "sitecrawl.extract.markdown.soup",
    "scrapy.cmdline",
    "jinja2",
]
if sys.platform == "win32":
    _FORKS = multiprocessing.get_context("spawn")
else:
    _FORKS = multiprocessing.get_context("forkserver")
    _FORKS.set_forkserver_preload(_PRELOADED)


def _serve(ours, theirs):
    ours.close()
    worker.serve(theirs, pool._DEADLINE)


def _fork_the_first_parser():
    """Its imports take a third of a small crawl's time. Call this before any thread starts or any file is opened."""
    ours, theirs = socket.socketpair()
    process = multiprocessing.get_context("fork").Process(target=_serve, args=(ours, theirs), daemon=True)
    process.start()
    theirs.close()
    forked, start = [(SimpleNamespace(kill=process.kill, wait=process.join), ours)], pool._start
    pool._start = lambda deadline: forked.pop() if forked else start(deadline)


def _run(program, arguments, logs, cwd, environment, parsers):
    pool.count_cores = lambda: parsers
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, name in enumerate(("stdout", "stderr"), 1):
        with (logs / name).open("w") as file:
            os.dup2(file.fileno(), descriptor)
    sys.argv = [program, *map(str, arguments)]
    if program == "scrapy":
        sys.path.insert(0, str(cwd))
        sys.dont_write_bytecode = True  # A test may rewrite its settings within the second.
    # The command adds a converter's folder to `sys.path`, which a parser forked now would lack.
    if parsers == 1 and sys.platform != "win32" and "--converter" not in arguments:
        _fork_the_first_parser()
    if program == "scrapy":
        cmdline.execute()
    else:
        cli.main()


def start_fork(arguments, logs, cwd, env=None, program="sitecrawl", parsers=2):
    """It writes the files `stdout` and `stderr` in the folder `logs`."""
    environment = {**os.environ, **(env or {})}
    process = _FORKS.Process(target=_run, args=(program, arguments, logs, cwd, environment, parsers))
    process.start()
    return process


def run_fork(arguments, cwd, env=None, program="sitecrawl", parsers=1):
    """Its exit status, standard output and standard error. A second parser adds much to a small crawl's time."""
    with tempfile.TemporaryDirectory() as logs:
        process = start_fork(arguments, Path(logs), cwd, env, program, parsers)
        process.join(TIMEOUT)
        status = process.exitcode
        process.kill()
        assert status is not None, f"{arguments} did not end within {TIMEOUT} s"
        return status, *(Path(logs, name).read_text(encoding="utf-8") for name in ("stdout", "stderr"))
