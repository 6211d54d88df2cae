"""The options of search, the MCP server and language models."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from sitecrawl.models import PageKind, at_home
from sitecrawl.options.base import MAIN, MODEL, Flag, Options
from sitecrawl.options.values import OutputFolder, RunName, Text


def data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share", "sitecrawl")


class ModelOptions(Options):
    """What every command that may ask a language model takes."""

    intent: Annotated[Text | None, Flag(MODEL, "TEXT")] = None
    """Keep only the URLs that a language model finds to fit this description, like 'pricing and plans'."""
    llm_calls: Annotated[int, Field(ge=1), Flag(MODEL, "N")] = 200
    """The most calls that each use of a language model may make in one run."""


class SearchOptions(Options):
    """The options of `sitecrawl search`."""

    directory: OutputFolder
    query: str
    limit: Annotated[int, Field(ge=1), Flag(MAIN, "N")] = 10
    """Show this many hits at most."""
    route: Annotated[Text | None, Flag(MAIN, "PATH")] = None
    """Search only the pages under this path."""
    kind: Annotated[PageKind | None, Flag(MAIN, "KIND")] = None
    """Search only pages of this kind, such as reference or release-notes."""
    format: Annotated[Literal["text", "json"], Flag(MAIN)] = "text"
    """How to write the hits."""


class ReadOptions(Options):
    """The options of `sitecrawl read`."""

    directory: OutputFolder
    url: str
    run: Annotated[RunName | None, Flag(MAIN, "RUN")] = None
    """The run to read, by its number, its id or a date. Default: the latest."""


class McpOptions(Options):
    """The options of `sitecrawl mcp`."""

    root: Annotated[Path | None, Flag(MAIN, "DIR")] = None
    """The only folder that the server reads and writes. Default: ~/.local/share/sitecrawl."""
    allow_private: Annotated[bool, Flag(MAIN)] = False
    """Let the agent reach loopback and private addresses."""
    read_only: Annotated[bool, Flag(MAIN)] = False
    """Offer only the tools that search and read crawled sites."""

    @property
    def folder(self) -> Path:
        return at_home(self.root or data_folder()).absolute()
