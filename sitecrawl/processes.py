"""Starting a module of ours in a process of its own."""

import os
import subprocess
import sys


def start_module(name: str) -> subprocess.Popen[bytes]:
    """It imports from where we do, is spoken to through pipes, and leaves Ctrl-C to its parent."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", name],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
    )
