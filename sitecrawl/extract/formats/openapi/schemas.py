"""Schemas as nested lists. One that has a name is written once, so cycles end."""

import re
from collections.abc import Iterator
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

_CHOICES = ("oneOf", "anyOf")
_FLAGS = {"deprecated": "deprecated", "readOnly": "read-only", "writeOnly": "write-only", "uniqueItems": "unique items"}
_FLAGS |= {"nullable": "nullable", "x-nullable": "nullable"}
_LIMITS = (
    *("const", "default", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf", "minLength"),
    *("maxLength", "pattern", "minItems", "maxItems", "minProperties", "maxProperties"),
)
_ENDS_A_SENTENCE = re.compile(r"[.!?:](?:</\w+>|\))*$")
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
        """Several references may lead to one schema. The first gives its name."""
        if isinstance(schema := self._files.definition(ref), dict):
            ref = self._first_refs.setdefault(id(schema), ref)
        if ref not in self._names:
            name = name_of(ref)
            self._names[ref] = f"{name}-{len(self._names)}" if name in self._taken else name
            self._taken.add(name)
        return self._names[ref]

    def sections(self, level: int) -> Iterator[str]:
        """Those named so far, and then those that they name."""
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
        about = _followed_by(about, " ".join(filter(None, [self._limits(schema), _samples(schema), more])))
        return led_by(f"{name} ({facts})" if facts else name, about) + bullets(self._members(schema))

    def _whole(self, ref: Ref, level: int) -> str:
        if not isinstance(found := self._files.definition(ref), dict | bool):
            return prose(missing(ref))
        schema = as_object(found)
        facts = ", ".join([self._type(schema) or "any", *_flags(schema)])
        parts = [prose(schema.get("description"), level), paragraph(f"Type: {facts}. {self._limits(schema)}")]
        examples = (paragraph("Example:") + code_block(each) for each in _examples(schema))
        return "".join([*parts, bullets(self._members(schema)), *examples])

    def _type(self, schema: Object) -> str:
        if ref := ref_of(schema):
            return code(self.name(ref))
        choices = " or ".join(dict.fromkeys(filter(None, map(self._type, _parts(schema, *_CHOICES)))))
        if types := dict.fromkeys(filter(None, [*map(self._type, _parts(schema, "allOf")), choices])):
            return " and ".join(f"({each})" if " or " in each and len(types) > 1 else each for each in types)
        stated = schema.get("type") or ("array" if "items" in schema else "object" if "properties" in schema else "")
        names = [
            self._container("null" if name is None else text(name), schema) for name in as_list(stated) or [stated]
        ]
        return " or ".join(names) + (f", {text(schema['format'])}" if schema.get("format") else "")

    def _container(self, name: str, schema: Object) -> str:
        if name == "array" and (inner := self._type(as_object(schema.get("items")))):
            return f"array of ({inner})" if " or " in inner else f"array of {inner}"
        values = self._type(as_object(schema.get("additionalProperties"))) if name == "object" else ""
        return f"map of {values}" if values and "properties" not in schema else name

    def _limits(self, schema: Object) -> str:
        items = {} if _items_need_a_line(schema) else as_object(schema.get("items"))
        choices = {"Each one of": items.get("enum"), "One of": schema.get("enum")}
        found = [f"{label}: {codes(values)}." for label, values in choices.items() if isinstance(values, list)]
        found += [f"{_in_words(key)}: {code(schema[key])}." for key in _LIMITS if key in schema]
        if discriminator := schema.get("discriminator"):
            found.append(_told_apart(discriminator))
        own_names = _property_names(schema)
        if elsewhere := [name for name in _required(schema) if name not in own_names]:
            found.append(f"Required: {codes(elsewhere)}.")
        if schema.get("additionalProperties") is False or schema.get("unevaluatedProperties") is False:
            found.append("No other properties are allowed.")
        return " ".join(found)

    def _members(self, schema: Object) -> Iterator[str]:
        yield from self._properties(schema)
        yield from self._items(schema)
        for part in _merged(schema):
            for number, choice in enumerate(_parts(part, *_CHOICES), 1):
                if _says_more_than_a_type(choice):
                    yield self.field(f"Option {number}", choice)
        yield from (self.field(key.capitalize(), schema[key]) for key in _CONDITIONS if key in schema)
        for part in _merged(schema)[1:]:
            if note := _followed_by(prose(part.get("description")), self._limits(part | {"required": []})):
                yield note
            yield from self._items(part)

    def _properties(self, schema: Object) -> Iterator[str]:
        """One that several parts of an `allOf` declare has what each of them says."""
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
        """As `_merged`, and then the schemas that those refer to, less what nests in their properties."""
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


def _parts(schema: Object, *keys: str) -> list[Object]:
    return [as_object(part) for key in keys for part in as_list(schema.get(key))]


def _merged(schema: Object) -> list[Object]:
    """It, and the parts of its `allOf`."""
    return [schema, *(inner for part in _parts(schema, "allOf") for inner in _merged(part))]


def _property_names(schema: Object) -> list[str]:
    return list(dict.fromkeys(name for part in _merged(schema) for name in as_object(part.get("properties"))))


def _with_flat_properties(schema: Object) -> Object:
    """What nests in them is written with that schema, and may lead back here."""
    properties = as_object(schema.get("properties"))
    return {
        "properties": {
            name: {key: value for key, value in as_object(member).items() if key not in _NESTING}
            for name, member in properties.items()
        }
    }


def _refined(first: Object, second: Object) -> Object:
    """Both hold. Where they differ, the second is a further part."""
    differing = {key: value for key, value in second.items() if key in first and first[key] != value}
    further = {"allOf": [*as_list(first.get("allOf")), differing]} if differing else {}
    return second | first | further


def _told_apart(discriminator: object) -> str:
    """In Swagger 2, it is only the property's name."""
    name = code(as_object(discriminator).get("propertyName", discriminator))
    cases = []
    for value, target in as_object(as_object(discriminator).get("mapping")).items():
        file, _, pointer = str(target).partition("#")
        cases.append(f"{code(value)} for {code(name_of(Ref(file, pointer)) if '/' in str(target) else target)}")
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
    return [*([schema["example"]] if "example" in schema else []), *as_list(schema.get("examples"))]


def _samples(schema: Object) -> str:
    return f"Example: {codes(examples)}." if (examples := _examples(schema)) else ""


def _in_words(key: str) -> str:
    return re.sub(r"[A-Z]", r" \g<0>", key).capitalize()


def _followed_by(blocks: str, sentences: str) -> str:
    if sentences and blocks.endswith("</p>") and blocks.count("<p>") == 1:
        start = blocks.removesuffix("</p>").rstrip()
        return f"{start}{'' if _ENDS_A_SENTENCE.search(start) else '.'} {sentences}</p>"
    return blocks + paragraph(sentences)
