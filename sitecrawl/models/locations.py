"""Where files go."""

import os
import re
from pathlib import Path

Location = Path | str
"""A folder on this machine, or the URL of one behind fsspec."""


def location_of(given: object) -> Location:
    text = str(given)
    return text.rstrip("/") if "://" in text else at_home(text)


def is_written_as_path(text: str) -> bool:
    """Whether `text` starts as only a path can: with a dot, a slash, `~`, or a Windows drive."""
    return bool(re.match(r"[./~\\]|[A-Za-z]:(?:\\|/(?!/))", text))


def at_home(path: str | Path) -> Path:
    """The path with `~` expanded. `Path.expanduser` would raise for `~nobody`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
