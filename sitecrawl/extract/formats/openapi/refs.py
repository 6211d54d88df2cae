"""References within an API description, and among its files."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from sitecrawl.extract.formats.openapi.loading import Object, as_list, as_object, load_file
from sitecrawl.web.urls import resolve

_HOLD_NAMES = ("properties", "schemas", "definitions", "$defs", "parameters", "headers", "examples")
_HOLD_DATA = ("example", "value", "dataValue", "enum", "const")
_HOLD_TEXT = ("description", "summary", "source")
_MAX_HOPS = 100


class Ref(NamedTuple):
    """A `$ref`, made absolute."""

    file: str
    pointer: str


def link_refs(root: Any, url: str, redirects: Mapping[str, str]) -> list[str]:
    """Turn each `$ref` of a file into a Ref. Returns the other files that they name."""
    files = set()
    for value, _ in _objects_in(root):
        if isinstance(reference := value.get("$ref"), str):
            address, _, pointer = reference.partition("#")
            file = resolve(address, url) or address if address else url
            value["$ref"] = Ref(redirects.get(file, file), unquote(pointer))
            files.add(file)
    return sorted(files - {url})


def _objects_in(root: Any) -> Iterator[tuple[Object, bool]]:
    """Each, and whether its keys are the author's names. Examples are data, so a `$ref` in one leads nowhere."""
    waiting = [(root, False)]
    while waiting:
        value, has_names = waiting.pop()
        if isinstance(value, list):
            waiting += [(each, False) for each in value]
        elif isinstance(value, dict):
            yield value, has_names
            waiting += [
                (each, not has_names and key in _HOLD_NAMES)
                for key, each in value.items()
                if has_names or not (key in _HOLD_DATA or (key == "examples" and isinstance(each, list)))
            ]


class Files:
    """Follows references among the files of one reference page."""

    def __init__(self, texts: Mapping[str, str], redirects: Mapping[str, str]) -> None:
        self.roots = {url: load_file(text, url) for url, text in texts.items()}
        for url, root in self.roots.items():
            link_refs(root, url, redirects)
        for value, has_names in _objects_in(list(self.roots.values())):
            for key in () if has_names else _HOLD_TEXT:
                if (ref := ref_of(value.get(key))) and not isinstance(found := self.at(ref), dict):
                    value[key] = missing(ref) if found is None else found

    def at(self, ref: Ref) -> Any:
        """None if the file or the place is missing. The way there may lead through other references."""
        value, steps, hops = self.roots.get(ref.file), deque(steps_of(ref)), 0
        while steps:
            if (inner := ref_of(value)) and steps[0] not in as_object(value) and hops < _MAX_HOPS:
                steps.extendleft(reversed(steps_of(inner)))
                value, hops = self.roots.get(inner.file), hops + 1
                continue
            step = steps.popleft()
            is_an_index = step.isdecimal() and int(step) < len(as_list(value))
            value = as_list(value)[int(step)] if is_an_index else as_object(value).get(step)
        return value

    def definition(self, ref: Ref) -> Any:
        """As `at`, but it goes on from an entry that only says which file has the definition."""
        value = self.at(ref)
        for _ in range(_MAX_HOPS):
            if not (inner := ref_of(value)) or len(value) > 1 or inner.file == ref.file:
                break
            if not isinstance(target := self.at(inner), dict):
                break
            ref, value = inner, target
        return value

    def followed(self, value: object) -> Object:
        """The object that `value` is or refers to. If that is missing, its description says so."""
        found, seen = as_object(value), set()
        while ref := ref_of(found):
            if ref in seen or not isinstance(target := self.at(ref), dict):
                return {"name": name_of(ref), "description": missing(ref)}
            seen.add(ref)
            found = target | {key: each for key, each in found.items() if key != "$ref"}
        return found

    def entries(self, value: object) -> Object:
        """Of a map from names to objects, which may be in another file."""
        return {name: each for name, each in self.followed(value).items() if isinstance(each, dict | bool)}


def ref_of(value: object) -> Ref | None:
    ref = as_object(value).get("$ref")
    return ref if isinstance(ref, Ref) else None


def steps_of(ref: Ref) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in ref.pointer.split("/") if step]


def name_of(ref: Ref) -> str:
    return (steps_of(ref) or [ref.file.rpartition("/")[2].partition(".")[0]])[-1]


def missing(ref: Ref) -> str:
    return f"Its definition, `{ref.file}#{ref.pointer}`, could not be read."
