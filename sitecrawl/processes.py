"""Starting a module of ours in a process of its own."""

import os
import struct
import subprocess
import sys

LENGTH = struct.Struct("!Q")
"""Comes before a message, for a reader that must not wait."""


def start_module(*command: str, streams: int = subprocess.PIPE, close_fds: bool = True) -> subprocess.Popen[bytes]:
    """It imports from where we do, and leaves Ctrl-C to its parent."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *command],
        stdin=streams,
        stdout=streams,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        close_fds=close_fds,
        start_new_session=True,
    )


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
