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

_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_WORTH_REPEATING = 200


class Operation(NamedTuple):
    """`shared` is its path item, whose parameters it has too."""

    method: str
    path: str
    own: Object
    shared: Object

    @property
    def name(self) -> str:
        return f"{self.method.upper()} {self.path}"


def operations_in(paths: object, files: Files) -> Iterator[Operation]:
    for path, item in files.entries(paths).items():
        shared = {} if path.startswith("x-") else files.followed(item)
        yield from (Operation(key, path, files.followed(shared[key]), shared) for key in shared if key in _METHODS)


class OperationWriter:
    """Writes the operations of one description."""

    def __init__(self, root: Object, files: Files, schemas: Schemas) -> None:
        self._root, self._files, self._schemas = root, files, schemas
        self._first_uses: dict[Ref, str] = {}
        self._name = ""

    def html(self, operation: Operation, level: int) -> str:
        own, self._name = operation.own, operation.name
        about = [each.get(key) for each in (own, operation.shared) for key in ("summary", "description")]
        parameters, servers = (
            self._parameters(operation),
            as_list(own.get("servers") or operation.shared.get("servers")),
        )
        parts = [
            heading(level, code(operation.name)),
            paragraph("<strong>Deprecated.</strong>" if own.get("deprecated") else ""),
            *(prose(each, level) for each in dict.fromkeys(map(str, filter(None, about)))),
            further_reading(own),
            paragraph(f"Operation ID: {code(own['operationId'])}" if "operationId" in own else ""),
            *(paragraph(f"Server: {code(as_object(each).get('url'))}") for each in servers),
            paragraph(_security(own.get("security", self._root.get("security")))),
            labelled("Parameters", bullets(self._parameter(each) for each in parameters if each.get("in") != "body")),
            self._body(own, parameters),
            labelled("Responses", bullets(self._responses(own))),
            *map(_code_sample, as_list(own.get("x-codeSamples") or own.get("x-code-samples"))),
        ]
        for name, paths in as_object(own.get("callbacks")).items() if level < 6 else ():
            for callback in operations_in(paths, self._files):
                parts += [paragraph(f"Callback {code(name)}:"), self.html(callback, 6)]
        return "".join(parts)

    def _parameters(self, operation: Operation) -> list[Object]:
        listed = (*as_list(operation.shared.get("parameters")), *as_list(operation.own.get("parameters")))
        return list(
            {f"{each.get('in')} {each.get('name')}": each for each in map(self._files.followed, listed)}.values()
        )

    def _parameter(self, parameter: Object) -> str:
        """In Swagger 2, a parameter is its own schema."""
        media = as_object(next(iter(as_object(parameter.get("content")).values()), None))
        schema = as_object(parameter.get("schema") or media.get("schema"))
        stated = {key: parameter[key] for key in ("example", "deprecated") if key in parameter}
        notes = [
            f"in {text(parameter['in'])}" if "in" in parameter else "",
            "required" * bool(parameter.get("required")),
        ]
        examples = [self._files.followed(each).get("value") for each in as_object(parameter.get("examples")).values()]
        return self._schemas.field(
            code(parameter.get("name", "")),
            schema | stated if schema else parameter,
            *notes,
            description=parameter.get("description"),
            more=f"Examples: {codes(examples)}." if examples else "",
        )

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
                details = bullets([*self._contents(response, own, "produces"), *self._headers(response)])
                yield led_by(code(status), prose(response.get("description"))) + self._once(each, details)

    def _headers(self, response: Object) -> Iterator[str]:
        for name, header in as_object(response.get("headers")).items():
            yield self._parameter(self._files.followed(header) | {"name": name, "in": "header"})

    def _once(self, shared: object, html: str) -> str:
        """What is long, and several operations refer to, is written with the first."""
        if (ref := ref_of(shared)) is None or len(html) < _WORTH_REPEATING:
            return html
        if ref in self._first_uses:
            return paragraph(f"As under {code(self._first_uses[ref])}.")
        self._first_uses[ref] = self._name
        return html

    def _contents(self, message: Object, own: Object, swagger_key: str) -> Iterator[str]:
        """Media types that carry the same thing share a line."""
        if "schema" in message or "examples" in message:
            examples = {name: {"value": value} for name, value in as_object(message.get("examples")).items()}
            media = {"schema": message.get("schema"), "examples": examples}
            message = {
                "content": dict.fromkeys(
                    map(str, as_list(own.get(swagger_key) or self._root.get(swagger_key)) or ["*/*"]), media
                )
            }
        content = as_object(message.get("content"))
        for first, each in content.items():
            if (names := [name for name, other in content.items() if other == each])[0] == first:
                media = self._files.followed(each)
                yield self._schemas.field(codes(names), media.get("schema")) + "".join(self._examples_of(media))

    def _examples_of(self, media: Object) -> Iterator[str]:
        if "example" in media:
            yield paragraph("Example:") + code_block(media["example"])
        for name, each in as_object(media.get("examples")).items():
            example = self._files.followed(each)
            title = example.get("summary") or (name if name != "default" else "")
            value = code_block(example["value"]) if "value" in example else prose(example.get("externalValue"))
            label = f"Example ({text(title)})" if title else "Example"
            yield paragraph(f"{label}:") + self._once(each, prose(example.get("description")) + value)


def further_reading(holder: Object) -> str:
    docs = as_object(holder.get("externalDocs"))
    label = text(docs.get("description") or "More documentation")
    return paragraph(f'<a href="{text(docs["url"])}">{label}</a>' if docs.get("url") else "")


def _security(requirements: object) -> str:
    if not isinstance(requirements, list):
        return ""
    ways = (
        " and ".join(
            code(name) + (f" (scopes: {codes(as_list(scopes))})" if scopes else "")
            for name, scopes in as_object(way).items()
        )
        for way in requirements
    )
    return f"Authentication: {' or '.join(way or 'none' for way in ways) or 'none'}"


def _code_sample(value: object) -> str:
    sample = as_object(value)
    source, language = sample.get("source"), str(sample.get("lang", ""))
    return labelled(text(sample.get("label") or language), code_block(source, language.lower())) if source else ""
