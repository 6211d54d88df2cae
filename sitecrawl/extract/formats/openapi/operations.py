"""One operation of OpenAPI 3 or Swagger 2: what it takes, and what it gives."""

from collections.abc import Iterator
from typing import NamedTuple

from sitecrawl.extract.formats.openapi.loading import Object, as_list, as_object
from sitecrawl.extract.formats.openapi.markup import (
    bullets,
    code,
    code_block,
    codes,
    heading,
    labelled,
    led_by,
    paragraph,
    prose,
    text,
)
from sitecrawl.extract.formats.openapi.refs import Files, Ref, ref_of
from sitecrawl.extract.formats.openapi.schemas import Schemas
from sitecrawl.extract.formats.openapi.styles import how_it_is_sent
from sitecrawl.text.markdown import DEEPEST_HEADING

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_SHORTEST_WRITTEN_ONCE = 200  # characters of HTML
_LEVEL_OF_A_CALLBACK = DEEPEST_HEADING
_HOLD_AN_EXAMPLE = ("value", "dataValue", "serializedValue")


class Operation(NamedTuple):
    """`own` is the Operation Object. `shared` is its Path Item, whose parameters it inherits."""

    method: str
    path: str
    own: Object
    shared: Object

    @property
    def name(self) -> str:
        return f"{self.method} {self.path}"


def operations_in(paths: object, files: Files) -> Iterator[Operation]:
    for path, item in files.entries(paths).items():
        if path.startswith("x-"):
            continue
        shared = files.followed(item)
        standard = {key.upper(): each for key, each in shared.items() if key in _METHODS}
        for method, own in (standard | as_object(shared.get("additionalOperations"))).items():
            yield Operation(method, path, files.followed(own), shared)


class OperationWriter:
    """Writes the operations of one description."""

    def __init__(self, root: Object, files: Files, schemas: Schemas) -> None:
        self._root, self._files, self._schemas = root, files, schemas
        self._first_uses: dict[Ref, str] = {}
        self._name = ""

    def html(self, operation: Operation, level: int) -> str:
        own, self._name = operation.own, operation.name
        parameters = self._parameters(operation)
        parts = [
            heading(level, code(operation.name), own.get("operationId")),
            *_introduction(operation, level),
            paragraph(_security(own.get("security", self._root.get("security")))),
            labelled("Parameters", bullets(self._parameter(each) for each in parameters if each.get("in") != "body")),
            paragraph(self._form_encoding(own, parameters)),
            self._body(own, parameters),
            labelled("Responses", bullets(self._responses(own))),
            *map(_code_sample, as_list(own.get("x-codeSamples") or own.get("x-code-samples"))),
        ]
        if level < _LEVEL_OF_A_CALLBACK:
            parts += self._callbacks(own)
        return "".join(parts)

    def _callbacks(self, own: Object) -> Iterator[str]:
        for name, paths in as_object(own.get("callbacks")).items():
            for callback in operations_in(paths, self._files):
                yield paragraph(f"Callback {code(name)}:")
                yield self.html(callback, _LEVEL_OF_A_CALLBACK)

    def _form_encoding(self, own: Object, parameters: list[Object]) -> str:
        """Swagger 2 has a form's fields among the parameters, and its media type elsewhere."""
        media_types = self._swagger_media_types(own, "consumes")
        is_a_form = any(each.get("in") == "formData" for each in parameters)
        return f"The form is sent as {codes(media_types)}." if is_a_form and media_types else ""

    def _parameters(self, operation: Operation) -> list[Object]:
        """The path's parameters and the operation's. The operation's win where `in` and `name` are the same."""
        listed = (*as_list(operation.shared.get("parameters")), *as_list(operation.own.get("parameters")))
        by_place_and_name = {f"{each.get('in')} {each.get('name')}": each for each in map(self._files.followed, listed)}
        return list(by_place_and_name.values())

    def _parameter(self, parameter: Object) -> str:
        """In Swagger 2, a parameter is its own schema."""
        media = as_object(next(iter(as_object(parameter.get("content")).values()), None))
        schema = as_object(parameter.get("schema") or media.get("schema"))
        stated = {key: parameter[key] for key in ("example", "deprecated") if key in parameter}
        notes = [
            f"in {text(parameter['in'])}" if "in" in parameter else "",
            "required" if parameter.get("required") else "",
        ]
        return self._schemas.field(
            code(parameter.get("name", "")),
            schema | stated if schema else parameter,
            *notes,
            description=parameter.get("description"),
            more=self._usage(parameter, schema),
        )

    def _usage(self, parameter: Object, schema: Object) -> str:
        """How the parameter is sent, and its named examples."""
        sent = how_it_is_sent(parameter, self._files.followed(schema) if schema else parameter)
        named = map(self._files.followed, as_object(parameter.get("examples")).values())
        examples = [value for each in named for value in _values_of(each)]
        return f"{sent} Examples: {codes(examples)}.".lstrip() if examples else sent

    def _body(self, own: Object, parameters: list[Object]) -> str:
        in_swagger = next((each for each in parameters if each.get("in") == "body"), None)
        body = in_swagger or self._files.followed(own.get("requestBody"))
        content = self._once(own.get("requestBody"), bullets(self._contents(body, own, "consumes")))
        label = "Request body (required)" if body.get("required") else "Request body"
        return labelled(label, prose(body.get("description")) + content)

    def _responses(self, own: Object) -> Iterator[str]:
        for status, each in as_object(own.get("responses")).items():
            if not status.startswith("x-"):
                response = self._files.followed(each)
                contents = self._contents(response, own, "produces")
                details = bullets([*contents, *self._headers(response), *self._links(response)])
                yield led_by(code(status), prose(response.get("description"))) + self._once(each, details)

    def _headers(self, response: Object) -> Iterator[str]:
        for name, header in as_object(response.get("headers")).items():
            yield self._parameter(self._files.followed(header) | {"name": name, "in": "header"})

    def _links(self, response: Object) -> Iterator[str]:
        """The operations that can be called next, with values from this response."""
        for name, each in as_object(response.get("links")).items():
            link = self._files.followed(each)
            target = link.get("operationId") or link.get("operationRef")
            values = [f"{code(key)} = {code(value)}" for key, value in as_object(link.get("parameters")).items()]
            if "requestBody" in link:
                values.append(f"the body {code(link['requestBody'])}")
            label = f"Link {code(name)} to {code(target)}" if target else f"Link {code(name)}"
            if values:
                label += f", with {', '.join(values)}"
            yield led_by(label, prose(link.get("description")))

    def _once(self, shared: object, html: str) -> str:
        """A long part that several operations refer to is written under the first. The others point there."""
        if (ref := ref_of(shared)) is None or len(html) < _SHORTEST_WRITTEN_ONCE:
            return html
        if ref in self._first_uses:
            return paragraph(f"As under {code(self._first_uses[ref])}.")
        self._first_uses[ref] = self._name
        return html

    def _contents(self, message: Object, own: Object, swagger_key: str) -> Iterator[str]:
        """Media types that carry the same thing share a line."""
        content = self._by_media_type(message, own, swagger_key)
        for name, each in content.items():
            alike = [other for other in content if content[other] == each]
            if name == alike[0]:
                media = self._files.followed(each)
                field = self._schemas.field(codes(alike), media.get("schema"))
                yield field + bullets(self._parts_of(media)) + "".join(self._examples_of(media))

    def _by_media_type(self, message: Object, own: Object, swagger_key: str) -> Object:
        """The `content` of a body or response. Swagger 2 has none, so one is made."""
        if "schema" not in message and "examples" not in message:
            return as_object(message.get("content"))
        examples = {name: {"value": value} for name, value in as_object(message.get("examples")).items()}
        media = {"schema": message.get("schema"), "examples": examples}
        return {str(name): media for name in self._swagger_media_types(own, swagger_key) or ["*/*"]}

    def _swagger_media_types(self, own: Object, key: str) -> list[object]:
        """`key` is "consumes" or "produces"."""
        return as_list(own.get(key) or self._root.get(key))

    def _parts_of(self, media: Object) -> Iterator[str]:
        """The items of a stream, and the media types of a form's fields."""
        if "itemSchema" in media:
            yield self._schemas.field("Each item of the stream", media["itemSchema"])
        for name, encoding in as_object(media.get("encoding")).items():
            if media_type := as_object(encoding).get("contentType"):
                yield paragraph(f"{code(name)} is sent as {code(media_type)}.")

    def _examples_of(self, media: Object) -> Iterator[str]:
        if "example" in media:
            yield paragraph("Example:") + code_block(media["example"])
        for name, each in as_object(media.get("examples")).items():
            example = self._files.followed(each)
            title = example.get("summary") or (name if name != "default" else "")
            value = "".join(map(code_block, _values_of(example))) or prose(example.get("externalValue"))
            label = f"Example ({text(title)})" if title else "Example"
            yield paragraph(f"{label}:") + self._once(each, prose(example.get("description")) + value)


def _introduction(operation: Operation, level: int) -> Iterator[str]:
    own = operation.own
    if own.get("deprecated"):
        yield paragraph("<strong>Deprecated.</strong>")
    about = (each.get(key) for each in (own, operation.shared) for key in ("summary", "description"))
    yield from (prose(each, level) for each in dict.fromkeys(map(str, filter(None, about))))
    yield further_reading(own)
    if "operationId" in own:
        yield paragraph(f"Operation ID: {code(own['operationId'])}")
    for server in as_list(own.get("servers") or operation.shared.get("servers")):
        yield paragraph(f"Server: {code(as_object(server).get('url'))}")


def _values_of(example: Object) -> list[object]:
    return [example[key] for key in _HOLD_AN_EXAMPLE if key in example]


def further_reading(holder: Object) -> str:
    docs = as_object(holder.get("externalDocs"))
    label = text(docs.get("description") or "More documentation")
    return paragraph(f'<a href="{text(docs["url"])}">{label}</a>' if docs.get("url") else "")


def _security(requirements: object) -> str:
    """Any one of the requirements is enough. An empty one, or an empty list, means that none is needed."""
    if not isinstance(requirements, list):
        return ""
    return f"Authentication: {' or '.join(map(_requirement, requirements)) or 'none'}"


def _requirement(requirement: object) -> str:
    schemes = [
        f"{code(name)} (scopes: {codes(as_list(scopes))})" if scopes else code(name)
        for name, scopes in as_object(requirement).items()
    ]
    return " and ".join(schemes) or "none"


def _code_sample(value: object) -> str:
    sample = as_object(value)
    source, language = sample.get("source"), str(sample.get("lang", ""))
    return labelled(text(sample.get("label") or language), code_block(source, language.lower())) if source else ""
