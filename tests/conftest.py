import subprocess
from contextlib import closing

import pytest
from hypothesis import settings
from support.command import SITECRAWL, Result, execute
from support.forks import run_fork
from support.offline import OfflineSite, SharedParser, invoke
from support.server import Server

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")

STARTS_PROCESSES = {"server", "sitecrawl", "broker", "bucket", "tab"}


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the expected files of golden tests")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if not STARTS_PROCESSES.isdisjoint(item.fixturenames) and not item.get_closest_marker("smoke"):
            item.add_marker(pytest.mark.slow)
    # The longest test starts first, so that it does not run on alone at the end.
    items.sort(key=lambda item: "twenty_sites" not in item.name)


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def second_server():
    with Server() as running:
        yield running


@pytest.fixture
def sitecrawl(tmp_path, request):
    """Runs the command. With `stdin`, `cwd` or a variable that Python reads as it starts, it is not forked."""
    parsers = 2 if request.node.get_closest_marker("two_parsers") else 1

    def run(*arguments, folder="out", env=None, **how):
        out = tmp_path / folder
        if how or any(name.startswith(("PYTHON", "LC_", "LANG", "TZ")) for name in env or ()):
            return execute([*SITECRAWL, *arguments], out, env=env, **how)
        return Result(*run_fork(arguments, out.parent, env, parsers=parsers), out)

    return run


@pytest.fixture
def crawl(sitecrawl, server):
    def run(*flags, start="/", folder="out", **how):
        return sitecrawl("crawl", server.origin + start, "-o", folder, *flags, folder=folder, **how)

    return run


@pytest.fixture
def start(server, tmp_path):
    command = [*SITECRAWL, server.origin, "-o", tmp_path / "out"]
    return lambda *flags, **how: subprocess.Popen([*command, *flags], stderr=subprocess.PIPE, text=True, **how)


@pytest.fixture(scope="session")
def shared_parser():
    with closing(SharedParser()) as shared:
        yield shared


@pytest.fixture
def offline(tmp_path, shared_parser):
    """A site that is published without a server or a command."""
    return OfflineSite(tmp_path, shared_parser)


@pytest.fixture
def command(tmp_path):
    """Runs a command in this process. It must not get as far as starting a spider."""
    return lambda *arguments: invoke(arguments, tmp_path)
