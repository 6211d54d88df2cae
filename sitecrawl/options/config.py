"""Finds and reads sitecrawl.toml."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sitecrawl.errors import UsageError
from sitecrawl.models import at_home, is_written_as_path
from sitecrawl.web.encodings import decode_utf8
from sitecrawl.web.urls import without_login

DEFAULT_CONFIG = Path("sitecrawl.toml")


def find_config(named: object) -> Path | None:
    """The config file to read: `named`, or ./sitecrawl.toml if `named` is None. False means read none."""
    if named is not None:
        return at_home(str(named)) if named else None
    return DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None


def read_text(path: Path) -> str:
    """Raises UsageError."""
    try:
        text = decode_utf8(path.read_bytes())
    except OSError as error:
        # The user may have given a URL, which Path has turned from https://host into https:/host.
        if url := re.search(r"\bhttps?:/(?=[^/]).*", path.as_posix()):
            address = without_login(url[0].replace(":/", "://", 1))
            raise UsageError(f"Cannot read {address}, which is a web address; give the path of a file.") from None
        raise UsageError(f"Cannot read {path} ({error.strerror}); check the path.") from None
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise UsageError(f"{path} is not UTF-8; save it as that.")
    return text


def read_toml(path: Path) -> dict[str, Any]:
    """Raises UsageError."""
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        remedy = "mend that line" + (", and put a pattern or path in 'single quotes'" if "\\" in text else "")
        raise UsageError(f"{path} is not valid TOML: {error}; {remedy}.") from None


def with_paths_from(folder: Path, values: dict[str, Any]) -> dict[str, Any]:
    """Resolve a config file's paths against its `folder`, so that they do not depend on where the command runs."""
    paths = {}
    for name in ("output", "urls", "url", "cookie_file", "ca_file"):
        value = values.get(name)
        if isinstance(value, str) and "://" not in value and value.strip() not in ("", "-"):
            path = folder / at_home(value)
            if name != "url" or is_written_as_path(value) or path.is_dir():
                paths[name] = str(path if name == "output" else path.absolute())
    return values | paths


def needs_trust(name: str, value: object) -> bool:
    """Whether a key would run code, change a site, or show the user's secrets or private pages to someone else."""
    if name == "converter":
        return ":" in str(value)
    if name == "output":
        return "://" in str(value)
    return name in ("browser", "proxy", "webhook", "ca_file", "insecure", "allow_post") and bool(value)
