"""Starting a module of ours in a process of its own."""

import os
import socket
import struct
import subprocess
import sys

LENGTH = struct.Struct("!Q")
"""The length that precedes a message, so that a non-blocking reader knows when it has all of it."""
STOP = "stop"
"""Asks a crawl's process to stop. It is a message, since Windows has no signal that a process could answer."""


def start_module(*command: str, stdin: int = subprocess.PIPE, stdout: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
    """Run a module in a new process. It gets our `sys.path`, and Ctrl-C reaches only us."""
    python, flags = sys.executable, 0
    env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts the real one, under another process id. As multiprocessing
        # does, we start that one ourselves.
        env["__PYVENV_LAUNCHER__"], python = python, getattr(sys, "_base_executable", python)
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        [python, "-P", "-m", *command], stdin=stdin, stdout=stdout, env=env, start_new_session=True, creationflags=flags
    )


def start_with_socket(*command: str) -> tuple[subprocess.Popen[bytes], socket.socket]:
    """The module gets the other end from `socket_to_parent`."""
    ours, theirs = socket.socketpair()
    with theirs:
        if sys.platform == "win32":
            # Here the pair is TCP, which would hold small messages back, and a socket cannot safely be inherited.
            for end in (ours, theirs):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            process = start_module(*command, stdout=subprocess.DEVNULL)
            assert process.stdin
            with process.stdin:
                process.stdin.write(theirs.share(process.pid))
        else:
            process = start_module(*command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL)
    return process, ours


def socket_to_parent() -> socket.socket:
    if sys.platform == "win32":
        return socket.fromshare(sys.stdin.buffer.read())
    return socket.socket(fileno=0)


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
