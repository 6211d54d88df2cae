"""Libraries that come with an extra."""

from importlib import import_module
from typing import Any

from sitecrawl.errors import UsageError


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise UsageError(
            f"This needs {error.name}, which comes with the {extra} extra; in a clone, run: pip install '.[{extra}]'"
        ) from None
