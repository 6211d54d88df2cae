"""What the benchmarks share: nginx, the peers' own environment, and measuring a whole process tree."""

import contextlib
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

SITECRAWL = [sys.executable, "-m", "sitecrawl"]
WORK = Path(__file__).parents[1] / "output" / "benchmarks"
MANUALS = {
    "Python": Path("/usr/share/doc/python3.11/html"),
    "PostgreSQL": Path("/usr/share/doc/postgresql-doc-15/html"),
}

_NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    types {{ text/html html; text/css css; text/javascript js; application/xml xml; text/plain txt md; }}
    default_type application/octet-stream; log_not_found off;
    log_format sizes '$status $bytes_sent $request_uri'; access_log access.log sizes;
    client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
    server {{ listen 127.0.0.1:{port}; root {root}; {extra} }}
}}"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float
    main_megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:7.1f} s wall {self.cpu:7.1f} s CPU {self.megabytes:6.0f} MB"


@dataclass(frozen=True)
class Served:
    origin: str
    log: Path


@contextlib.contextmanager
def nginx(root: Path, extra: str = "") -> Iterator[Served]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(_NGINX.format(port=port, root=root, extra=extra))
        with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
            try:
                while server.poll() is None and not Path(folder, "nginx.pid").exists():
                    time.sleep(0.05)
                yield Served(f"http://127.0.0.1:{port}", Path(folder, "access.log"))
            finally:
                server.terminate()


def peer_python(name: str, *packages: str) -> str:
    """Each peer gets an environment of its own, apart from the project's."""
    folder = WORK / "peers" / name
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
        (folder / "ready").touch()
    return str(folder / "bin" / "python")


def measure(command: Sequence[object], stdout: Path | None = None, allowed: Sequence[int] = (0,)) -> Cost:
    """Memory is the peak of the tree's proportional set size, sampled twice a second: sampling itself takes a core.

    That of the main process is the kernel's own mark of its highest resident size.
    """
    before, began, peak, main_peak = os.times(), time.monotonic(), 0, 0
    with (stdout or Path(os.devnull)).open("w") as out:
        process = subprocess.Popen([str(part) for part in command], stdout=out)
        root = psutil.Process(process.pid)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_full_info().pss for each in [root, *root.children(recursive=True)]))
            if mark := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                main_peak = int(mark[1]) * 1024
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
    if process.returncode not in allowed:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.monotonic() - began, cpu, peak / 2**20, main_peak / 2**20)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*map(astuple, costs), strict=True)))
