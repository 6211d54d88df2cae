"""References within an API description, and among its files."""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from sitecrawl.extract.formats.openapi.loading import Object, as_list, as_object, load_file
from sitecrawl.web.urls import resolve

# Keys whose value is a map from the author's own names, plain data, or text.
_HOLD_NAMES = ("properties", "schemas", "definitions", "$defs", "parameters", "headers", "examples")
_HOLD_DATA = ("example", "value", "dataValue", "enum", "const")
_HOLD_TEXT = ("description", "summary", "source")
_MAX_HOPS = 100


class Ref(NamedTuple):
    """A `$ref`, made absolute."""

    file: str
    pointer: str

    def to_member(self, name: str) -> "Ref":
        step = name.replace("~", "~0").replace("/", "~1")
        return Ref(self.file, f"{self.pointer}/{step}")


def link_refs(root: Any, url: str, redirects: Mapping[str, str]) -> list[str]:
    """Turn each `$ref` of a file into a Ref. Returns the other files that they name."""
    files = set()
    for value, _ in _objects_in(root):
        if isinstance(reference := value.get("$ref"), str):
            address, _, pointer = reference.partition("#")
            file = (resolve(address, url) or address) if address else url
            value["$ref"] = Ref(redirects.get(file, file), unquote(pointer))
            files.add(file)
    return sorted(files - {url})


def _objects_in(root: Any) -> Iterator[tuple[Object, bool]]:
    """Each object outside examples, and whether its keys are the author's names rather than keywords."""
    waiting = [(root, False)]
    while waiting:
        value, has_names = waiting.pop()
        if isinstance(value, list):
            waiting += [(each, False) for each in value]
        elif isinstance(value, dict):
            yield value, has_names
            if has_names:
                waiting += [(each, False) for each in value.values()]
            else:
                waiting += [(each, key in _HOLD_NAMES) for key, each in value.items() if not _is_data(key, each)]


def _is_data(keyword: str, value: object) -> bool:
    """A `$ref` in an example is part of the example, and leads nowhere."""
    return keyword in _HOLD_DATA or (keyword == "examples" and isinstance(value, list))


class Files:
    """Follows references among the files of one reference page."""

    def __init__(self, texts: Mapping[str, str], redirects: Mapping[str, str]) -> None:
        self.roots = {url: load_file(text, url) for url, text in texts.items()}
        for url, root in self.roots.items():
            link_refs(root, url, redirects)
        for value, has_names in _objects_in(list(self.roots.values())):
            if not has_names:
                self._fill_in_texts(value)

    def _fill_in_texts(self, holder: Object) -> None:
        """Replaces a description that is a `$ref` with the text that it names."""
        for key in _HOLD_TEXT:
            if (ref := ref_of(holder.get(key))) and not isinstance(found := self.at(ref), dict):
                holder[key] = missing(ref) if found is None else found

    def at(self, ref: Ref) -> Any:
        """The value that `ref` points to, or None if it is missing. The way there may lead through other references."""
        value = self.roots.get(ref.file)
        steps = deque(steps_of(ref))
        hops = 0
        while steps:
            # A key beside a `$ref` wins over it, and the limit on hops ends a cycle.
            if (inner := ref_of(value)) and steps[0] not in as_object(value) and hops < _MAX_HOPS:
                steps.extendleft(reversed(steps_of(inner)))
                value, hops = self.roots.get(inner.file), hops + 1
                continue
            step = steps.popleft()
            is_an_index = step.isdecimal() and int(step) < len(as_list(value))
            value = as_list(value)[int(step)] if is_an_index else as_object(value).get(step)
        return value

    def definition(self, ref: Ref) -> Any:
        """As `at`, but an entry that is only a `$ref` to another file is followed."""
        value = self.at(ref)
        for _ in range(_MAX_HOPS):
            if not (inner := ref_of(value)) or len(value) > 1 or inner.file == ref.file:
                break
            if not isinstance(target := self.at(inner), dict):
                break
            ref, value = inner, target
        return value

    def followed(self, value: object) -> Object:
        """The object that `value` is or refers to. A broken `$ref` gives a stub whose description says so."""
        found, seen = as_object(value), set()
        while ref := ref_of(found):
            if ref in seen or not isinstance(target := self.at(ref), dict):
                return {"name": name_of(ref), "description": missing(ref)}
            seen.add(ref)
            found = target | {key: each for key, each in found.items() if key != "$ref"}
        return found

    def entries(self, value: object) -> Object:
        """The entries of a map from names to objects. The map may be a `$ref`."""
        return {name: each for name, each in self.followed(value).items() if isinstance(each, dict | bool)}


def ref_of(value: object) -> Ref | None:
    ref = as_object(value).get("$ref")
    return ref if isinstance(ref, Ref) else None


def steps_of(ref: Ref) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in ref.pointer.split("/") if step]


def name_of(ref: Ref) -> str:
    """The last step of the pointer, or else the file's name without the extension."""
    if steps := steps_of(ref):
        return steps[-1]
    return ref.file.rpartition("/")[2].partition(".")[0]


def missing(ref: Ref) -> str:
    return f"Its definition, `{ref.file}#{ref.pointer}`, could not be read."
