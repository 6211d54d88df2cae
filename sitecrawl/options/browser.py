"""The options of the browser."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from sitecrawl.options.base import BROWSER, Flag, Options
from sitecrawl.options.values import Patterns, Program, Selector


def _from_switch(value: object) -> object:
    return ("auto" if value else "never") if isinstance(value, bool) else value


class BrowserOptions(Options):
    """What every command that may render a page takes."""

    js: Annotated[Literal["auto", "always", "never"], BeforeValidator(_from_switch), Flag(BROWSER, off="--no-js")] = (
        "auto"
    )
    """When to render a page in a browser. auto renders only pages whose text needs their scripts."""
    wait_for: Annotated[Selector | None, Flag(BROWSER, "CSS")] = None
    """A rendered page is not ready until something matches this."""
    allow_post: Annotated[Patterns, Flag(BROWSER, "REGEX")] = []
    """A page's scripts may POST to URLs that match. GraphQL queries need no such leave. Repeatable."""
    browser: Annotated[Program | None, Flag(BROWSER, "PATH")] = None
    """The Chromium, Chrome or Edge to use. Default: Playwright's own, else one on this machine."""
