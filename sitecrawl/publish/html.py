"""Renders our HTML pages from the Jinja templates in `templates/`. Each page is one self-contained file."""

import base64
import hashlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from sitecrawl.text.plain import format_duration, visible

if TYPE_CHECKING:
    from jinja2 import Environment


def render_html(template: str, *, script: str | None = None, **values: Any) -> Iterator[str]:
    """The page in pieces. `script` names the only script that its Content-Security-Policy lets run."""
    code = _asset(script) if script else ""
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    page = _environment().get_template(template)
    return page.generate(style=_asset("report.css"), script=code, script_digest=digest, **values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined  # Slow to import, and few commands need it.

    environment = Environment(
        loader=FunctionLoader(_asset),
        autoescape=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": "{:,}".format, "duration": format_duration, "minute": _to_the_minute}
    return environment


def _asset(name: str) -> str:
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def _to_the_minute(time: str) -> str:
    return f"{time[:16].replace('T', ' ')} UTC"
