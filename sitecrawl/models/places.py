"""Where files go."""

from pathlib import Path

Place = Path | str
"""A folder on this machine, or the URL of one behind fsspec."""


def place_of(given: object) -> Place:
    return text.rstrip("/") if "://" in (text := str(given)) else Path(text).expanduser()
