"""The value of --converter. Each error message continues "Cannot use X as --converter:"."""

import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator


def _name_of(value: object) -> object:
    return f"{value.__module__}:{value.__qualname__}" if isinstance(value, type) else value


def _converter(name: str) -> str:
    if name in ("markdownify", "native"):
        return name
    module, _, class_name = name.partition(":")
    if not (module and class_name):
        raise ValueError("give markdownify, native, or a class of your own as MODULE:CLASS")
    # An installed command lacks the current folder on sys.path. Append it, so that it shadows no library.
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = resolve_name(name)
    except Exception as error:  # noqa: BLE001 - importing runs the user's code
        raise ValueError(f"it cannot be imported ({error}); put its module in this folder or on PYTHONPATH") from None
    from markdownify import MarkdownConverter

    if not (isinstance(found, type) and issubclass(found, MarkdownConverter)):
        raise ValueError("it is not a converter; subclass sitecrawl.MarkdownConverter")
    return name


Converter = Annotated[str, BeforeValidator(_name_of), AfterValidator(_converter)]
