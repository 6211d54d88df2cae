"""Schemas as nested lists. One that has a name is written once, so cycles end."""

import re
from collections.abc import Iterable, Iterator
from functools import reduce

from sitecrawl.extract.formats.openapi.loading import Object, as_list, as_object
from sitecrawl.extract.formats.openapi.markup import (
    bullets,
    code,
    code_block,
    codes,
    heading,
    led_by,
    paragraph,
    prose,
    text,
)
from sitecrawl.extract.formats.openapi.refs import Files, Ref, missing, name_of, ref_of
from sitecrawl.text.sentences import ends_a_sentence

_CHOICES = ("oneOf", "anyOf")
_FLAGS = {
    "deprecated": "deprecated",
    "readOnly": "read-only",
    "writeOnly": "write-only",
    "uniqueItems": "unique items",
    "nullable": "nullable",
    "x-nullable": "nullable",
}
_LIMITS = {
    "const": "Const",
    "default": "Default",
    "minimum": "Minimum",
    "exclusiveMinimum": "Exclusive minimum",
    "maximum": "Maximum",
    "exclusiveMaximum": "Exclusive maximum",
    "multipleOf": "Multiple of",
    "minLength": "Min length",
    "maxLength": "Max length",
    "pattern": "Pattern",
    "minItems": "Min items",
    "maxItems": "Max items",
    "minProperties": "Min properties",
    "maxProperties": "Max properties",
}
_END_TAG = re.compile(r"</\w+>")
_CONDITIONS = ("not", "if", "then", "else")
_NESTING = ("properties", "patternProperties", "additionalProperties", "allOf", *_CHOICES, *_CONDITIONS)


class Schemas:
    """Writes the schemas of one description, and remembers the named ones that it meets."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._names: dict[Ref, str] = {}
        self._taken: set[str] = set()
        self._first_refs: dict[int, Ref] = {}

    def name(self, ref: Ref) -> str:
        """Also notes the schema for `sections`. Of several references to one schema, the first gives its name."""
        if isinstance(schema := self._files.definition(ref), dict):
            ref = self._first_refs.setdefault(id(schema), ref)
        if ref not in self._names:
            name = name_of(ref)
            self._names[ref] = f"{name}-{len(self._names)}" if name in self._taken else name
            self._taken.add(name)
        return self._names[ref]

    def sections(self, level: int) -> Iterator[str]:
        """A section for each schema named so far. Writing one may name more, which follow."""
        done = 0
        while refs := list(self._names)[done:]:
            done += len(refs)
            for ref in refs:
                yield heading(level, text(self._names[ref]), f"schema/{self._names[ref]}") + self._whole(ref, level)

    def field(self, name: str, value: object, *notes: str, description: object = None, more: str = "") -> str:
        """A property, a parameter or a body. `more` ends its first paragraph."""
        schema = as_object(value)
        facts = ", ".join(filter(None, [self._type(schema), *notes, *_flags(schema)]))
        about = prose(description or schema.get("description") or schema.get("title"))
        about = _followed_by(about, " ".join(filter(None, [_limits(schema), _example_sentence(schema), more])))
        return led_by(f"{name} ({facts})" if facts else name, about) + bullets(self._members(schema))

    def _whole(self, ref: Ref, level: int) -> str:
        if not isinstance(found := self._files.definition(ref), dict | bool):
            return prose(missing(ref))
        schema = as_object(found)
        facts = ", ".join([self._type(schema) or "any", *_flags(schema)])
        parts = [prose(schema.get("description"), level), paragraph(f"Type: {facts}. {_limits(schema)}")]
        examples = (paragraph("Example:") + code_block(each) for each in _examples(schema))
        return "".join([*parts, bullets(self._members(schema)), *examples])

    def _type(self, schema: Object) -> str:
        """In words, such as "array of string". Empty if the schema does not say."""
        if ref := ref_of(schema):
            return code(self.name(ref))
        return self._combined_type(schema) or self._own_type(schema)

    def _combined_type(self, schema: Object) -> str:
        """The types of its `allOf`, `oneOf` and `anyOf`."""
        choices = " or ".join(_distinct(map(self._type, _parts(schema, *_CHOICES))))
        types = _distinct([*map(self._type, _parts(schema, "allOf")), choices])
        return " and ".join(map(_bracketed, types)) if len(types) > 1 else "".join(types)

    def _own_type(self, schema: Object) -> str:
        stated = schema.get("type") or _implied_type(schema)
        names = ["null" if name is None else text(name) for name in as_list(stated) or [stated]]
        written = " or ".join(self._container(name, schema) for name in names)
        return f"{written}, {text(schema['format'])}" if schema.get("format") else written

    def _container(self, name: str, schema: Object) -> str:
        if name == "array" and (inner := self._type(as_object(schema.get("items")))):
            return f"array of {_bracketed(inner)}"
        values = self._type(as_object(schema.get("additionalProperties"))) if name == "object" else ""
        return f"map of {values}" if values and "properties" not in schema else name

    def _members(self, schema: Object) -> Iterator[str]:
        yield from self._properties(schema)
        yield from self._items(schema)
        for part in _merged(schema):
            for number, choice in enumerate(_parts(part, *_CHOICES), 1):
                if _says_more_than_a_type(choice):
                    yield self.field(f"Option {number}", choice)
        yield from (self.field(key.capitalize(), schema[key]) for key in _CONDITIONS if key in schema)
        for part in _merged(schema)[1:]:
            if note := _followed_by(prose(part.get("description")), _limits(part | {"required": []})):
                yield note
            yield from self._items(part)

    def _properties(self, schema: Object) -> Iterator[str]:
        """A property that several parts of an `allOf` declare is written once, with what all of them say."""
        required, parts = _required(schema), self._with_referred_parts(schema)
        for name in _property_names(schema):
            declared = (as_object(part.get("properties")).get(name) for part in parts)
            member = reduce(_refined, map(as_object, declared))
            yield self.field(code(name), member, "required" if name in required else "")
        for pattern, member in as_object(schema.get("patternProperties")).items():
            yield self.field(f"Names like {code(pattern)}", member)
        others = as_object(schema.get("additionalProperties"))
        if others and ("properties" in schema or _says_more_than_a_type(others)):
            yield self.field("Any other name", others)

    def _items(self, schema: Object) -> Iterator[str]:
        items = as_object(schema.get("items"))
        if _items_need_a_line(schema):
            yield self.field("Each item", items)
        elif items:
            yield from self._members(items)
        for number, item in enumerate(as_list(schema.get("prefixItems")), 1):
            yield self.field(f"Item {number}", item)

    def _with_referred_parts(self, schema: Object) -> list[Object]:
        """The schema, the parts of its `allOf`, and flat copies of the schemas that those refer to."""
        own = _merged(schema)
        referred: list[Object] = []
        waiting, seen = list(own), set[Ref]()
        while waiting:
            if (ref := ref_of(waiting.pop(0))) and ref not in seen:
                seen.add(ref)
                found = _merged(as_object(self._files.definition(ref)))
                waiting += found
                referred += map(_with_flat_properties, found)
        return own + referred


def _distinct(types: Iterable[str]) -> list[str]:
    return [each for each in dict.fromkeys(types) if each]


def _bracketed(written_type: str) -> str:
    return f"({written_type})" if " or " in written_type else written_type


def _implied_type(schema: Object) -> str:
    if "items" in schema:
        return "array"
    return "object" if "properties" in schema else ""


def _limits(schema: Object) -> str:
    """What it allows, in sentences."""
    return " ".join([*_limits_on_values(schema), *_limits_on_properties(schema)])


def _limits_on_values(schema: Object) -> Iterator[str]:
    items = {} if _items_need_a_line(schema) else as_object(schema.get("items"))
    if isinstance(items.get("enum"), list):
        yield f"Each one of: {codes(items['enum'])}."
    if isinstance(schema.get("enum"), list):
        yield f"One of: {codes(schema['enum'])}."
    for key, label in _LIMITS.items():
        if key in schema:
            yield f"{label}: {code(schema[key])}."


def _limits_on_properties(schema: Object) -> Iterator[str]:
    if discriminator := schema.get("discriminator"):
        yield _told_apart(discriminator)
    own_names = _property_names(schema)
    if declared_elsewhere := [name for name in _required(schema) if name not in own_names]:
        yield f"Required: {codes(declared_elsewhere)}."
    if schema.get("additionalProperties") is False or schema.get("unevaluatedProperties") is False:
        yield "No other properties are allowed."


def _parts(schema: Object, *keys: str) -> list[Object]:
    return [as_object(part) for key in keys for part in as_list(schema.get(key))]


def _merged(schema: Object) -> list[Object]:
    """The schema, and the parts of its `allOf` at any depth."""
    return [schema, *(inner for part in _parts(schema, "allOf") for inner in _merged(part))]


def _property_names(schema: Object) -> list[str]:
    return list(dict.fromkeys(name for part in _merged(schema) for name in as_object(part.get("properties"))))


def _with_flat_properties(schema: Object) -> Object:
    """Only its properties, without nested schemas: those are written in its own section, and may form a cycle."""
    properties = as_object(schema.get("properties"))
    return {
        "properties": {
            name: {key: value for key, value in as_object(member).items() if key not in _NESTING}
            for name, member in properties.items()
        }
    }


def _refined(first: Object, second: Object) -> Object:
    """One schema that says what both do. Where they differ, the second's keywords become a part of its `allOf`."""
    differing = {key: value for key, value in second.items() if key in first and first[key] != value}
    further = {"allOf": [*as_list(first.get("allOf")), differing]} if differing else {}
    return second | first | further


def _told_apart(discriminator: object) -> str:
    """In Swagger 2, a discriminator is only a property's name."""
    name = code(as_object(discriminator).get("propertyName", discriminator))
    cases = []
    for value, target in as_object(as_object(discriminator).get("mapping")).items():
        file, _, pointer = str(target).partition("#")
        schema_name = name_of(Ref(file, pointer)) if "/" in str(target) else target
        cases.append(f"{code(value)} for {code(schema_name)}")
    return f"Told apart by {name}: {', '.join(cases)}." if cases else f"Told apart by {name}."


def _required(schema: Object) -> list[str]:
    return [str(name) for part in _merged(schema) for name in as_list(part.get("required"))]


def _says_more_than_a_type(schema: Object) -> bool:
    items = as_object(schema.get("items"))
    return not schema.keys() <= {"$ref", "type", "format", "items"} or bool(items and _says_more_than_a_type(items))


def _items_need_a_line(schema: Object) -> bool:
    items = as_object(schema.get("items"))
    return not items.keys().isdisjoint(_LIMITS) or items.get("description") not in (None, schema.get("description"))


def _flags(schema: Object) -> list[str]:
    return [word for key, word in _FLAGS.items() if schema.get(key) is True]


def _examples(schema: Object) -> list[object]:
    single = [schema["example"]] if "example" in schema else []
    return single + as_list(schema.get("examples"))


def _example_sentence(schema: Object) -> str:
    return f"Example: {codes(examples)}." if (examples := _examples(schema)) else ""


def _followed_by(blocks: str, sentences: str) -> str:
    """The sentences join a single paragraph. After anything longer, they are a paragraph of their own."""
    if sentences and blocks.endswith("</p>") and blocks.count("<p>") == 1:
        start = blocks.removesuffix("</p>").rstrip()
        text = _END_TAG.sub("", start)
        full_stop = "" if ends_a_sentence(text) or text.endswith(":") else "."
        return f"{start}{full_stop} {sentences}</p>"
    return blocks + paragraph(sentences)
