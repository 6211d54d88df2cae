"""An API description's files, from JSON or YAML to plain values."""

import json
import re
from contextlib import suppress
from typing import Any

import yaml

from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.file_formats import DATA, MARKDOWN, format_of
from sitecrawl.models import Outcome
from sitecrawl.web.urls import path_of

Object = dict[str, Any]

_MAJOR_VERSIONS = ("2", "3")
_INTEGER = re.compile(r"0|-?[1-9]\d{0,19}")
_FRACTION = re.compile(r"-?(?:0|[1-9]\d{0,19})\.\d{1,15}")
_KEYWORDS = {
    spelling: value
    for word, value in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelling in (word, word.title(), word.upper())
}
# YAML forbids control characters, but text pasted into a description often has them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
# Limits on expanding YAML aliases: characters added per character of the file, and in total.
_MOST_GROWTH, _MOST_ADDED_BY_ALIASES = 500, 20_000_000
# What each value costs against those limits, in characters, on top of its own text.
_SIZE_OF_A_VALUE = 10


class WrittenFloat(float):
    """A number that prints as it was written: version 1.10 is not 1.1."""

    def __init__(self, written: str) -> None:
        self._written = written

    def __str__(self) -> str:
        return self._written


def load_file(text: str, url: str) -> Any:
    """A file that a `$ref` names may also be prose or a code sample, which stays text. Raises UnreadableError."""
    found = format_of(url)
    has_an_extension = "." in path_of(url).rpartition("/")[2]
    if found is DATA or not has_an_extension:
        if text.lstrip().startswith("<"):
            raise UnreadableError(Outcome.FAILED, "it is not JSON or YAML, but HTML or XML")
        return load(text)
    with suppress(UnreadableError):
        value = load(text)
        if is_a_description(value) or (isinstance(value, dict) and found is not MARKDOWN):
            return value
    return text


def load(text: str) -> Any:
    """Raises UnreadableError."""
    with suppress(ValueError):
        return json.loads(text)
    try:
        root = yaml.compose(_CONTROL_CHARACTERS.sub("", text), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        room = len(text) * _SIZE_OF_A_VALUE + min(len(text) * _MOST_GROWTH, _MOST_ADDED_BY_ALIASES)
        return root and _YamlValues(room).of(root)
    except yaml.YAMLError as error:
        raise UnreadableError(Outcome.FAILED, f"it is not JSON or YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise UnreadableError(Outcome.TOO_LARGE, "its YAML aliases never end") from None


class _YamlValues:
    """Builds values by YAML 1.2, as OpenAPI asks: `NO` and `2024-01-31` are strings. Tags are ignored."""

    def __init__(self, room: int) -> None:
        self._room = room

    def of(self, node: yaml.Node) -> Any:
        self._room -= _SIZE_OF_A_VALUE + len(node.value)
        if self._room < 0:
            raise UnreadableError(Outcome.TOO_LARGE, "its YAML aliases make it too large")
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else _plain_scalar(node.value)
        if isinstance(node, yaml.SequenceNode):
            return [self.of(each) for each in node.value]
        return _with_merges(
            {key.value: self.of(value) for key, value in node.value if isinstance(key, yaml.ScalarNode)}
        )


def _with_merges(mapping: Object) -> Object:
    """The merge key, `<<`, names mappings whose entries are defaults."""
    merged = mapping.pop("<<", [])
    for defaults in as_list(merged) or [merged]:
        for key, value in as_object(defaults).items():
            mapping.setdefault(key, value)
    return mapping


def _plain_scalar(text: str) -> object:
    if _INTEGER.fullmatch(text):
        return int(text)
    return WrittenFloat(text) if _FRACTION.fullmatch(text) else _KEYWORDS.get(text, text)


def as_object(value: object) -> Object:
    """Real descriptions have values of the wrong type, which are ignored so that the rest can be read."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def is_a_description(value: object) -> bool:
    root = as_object(value)
    major = str(root.get("openapi") or root.get("swagger")).partition(".")[0]
    return major in _MAJOR_VERSIONS and "info" in root
