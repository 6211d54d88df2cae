"""A whole API description as HTML: what the API is, how to reach it, its operations by tag, and its schemas."""

from collections.abc import Iterator

from sitecrawl.extract.formats.openapi.loading import Object, as_list, as_object
from sitecrawl.extract.formats.openapi.markup import (
    bullets,
    code,
    codes,
    heading,
    labelled,
    led_by,
    paragraph,
    prose,
    text,
)
from sitecrawl.extract.formats.openapi.operations import Operation, OperationWriter, further_reading, operations_in
from sitecrawl.extract.formats.openapi.refs import Files, Ref
from sitecrawl.extract.formats.openapi.schemas import Schemas
from sitecrawl.models.pages import TAG_PREFIX

_UNTAGGED, _WEBHOOKS = "Operations", "Webhooks"
_SCHEME_LABELS = {"scheme": "scheme", "bearerFormat": "format", "in": "in", "name": "named", "flow": "flow"}
_FLOW_LABELS = {
    "authorizationUrl": "Authorization",
    "tokenUrl": "Tokens",
    "refreshUrl": "Refresh",
    "openIdConnectUrl": "Discovery",
}


def reference_html(url: str, files: Files, level: int) -> Iterator[str]:
    """`level` is the heading level of the API's title."""
    root = as_object(files.roots[url])
    components = files.followed(root.get("components"))
    schemas = Schemas(files)
    # The declared schemas come first, and are written even if nothing refers to them.
    for place, named in (("/components/schemas", components.get("schemas")), ("/definitions", root.get("definitions"))):
        for name in files.entries(named):
            schemas.name(Ref(url, place).to_member(name))
    yield from _introduction(root, files, level)
    if schemes := files.entries(components.get("securitySchemes") or root.get("securityDefinitions")):
        yield heading(level + 1, "Authentication")
        yield bullets(_scheme(name, files.followed(scheme)) for name, scheme in schemes.items())
    yield from _tag_sections(root, files, schemas, level + 1)
    if sections := list(schemas.sections(level + 2)):
        yield heading(level + 1, "Schemas")
        yield from sections


def _introduction(root: Object, files: Files, level: int) -> Iterator[str]:
    info = files.followed(root.get("info"))
    yield heading(level, text(info.get("title") or "API reference"))
    yield paragraph(text(info.get("summary")))
    yield prose(info.get("description"), level)
    if "version" in info:
        yield paragraph(f"Version: {code(info['version'])}")
    yield further_reading(root)
    yield labelled("Servers", bullets(_servers(root)))


def _tag_sections(root: Object, files: Files, schemas: Schemas, level: int) -> Iterator[str]:
    writer = OperationWriter(root, files, schemas)
    tags = {str(tag.get("name")): tag for tag in map(as_object, as_list(root.get("tags")))}
    for name, operations in _by_tag(root, files, list(tags)).items():
        tag = tags.get(name, {})
        if not operations and not tag.get("description"):
            continue
        yield heading(level, text(tag.get("x-displayName") or name), f"{TAG_PREFIX}{name}")
        yield prose(tag.get("description"), level) + further_reading(tag)
        for operation in operations:
            yield writer.html(operation, level + 1)


def _by_tag(root: Object, files: Files, order: list[str]) -> dict[str, list[Operation]]:
    """Each operation once, under its first tag."""
    groups: dict[str, list[Operation]] = {name: [] for name in order}
    for operation in operations_in(root.get("paths"), files):
        tags = as_list(operation.own.get("tags")) or [_UNTAGGED]
        groups.setdefault(str(tags[0]), []).append(operation)
    groups.setdefault(_WEBHOOKS, []).extend(operations_in(root.get("webhooks") or root.get("x-webhooks"), files))
    return groups


def _servers(root: Object) -> Iterator[str]:
    # Swagger 2 has one server, in three parts.
    base_path = root.get("basePath", "")
    if "host" in root:
        schemes = as_list(root.get("schemes")) or ["https"]
        yield codes(f"{scheme}://{root['host']}{base_path}" for scheme in schemes)
    elif "basePath" in root:
        yield code(str(base_path))
    for server in map(as_object, as_list(root.get("servers"))):
        variables = (
            led_by(f"{code(name)} ({codes(_values(variable))})", prose(as_object(variable).get("description")))
            for name, variable in as_object(server.get("variables")).items()
        )
        yield led_by(code(server.get("url", "")), prose(server.get("description"))) + bullets(variables)


def _values(variable: object) -> list[object]:
    """The values that a server's variable may have, the default first."""
    default = as_object(variable).get("default", "")
    return [default, *(each for each in as_list(as_object(variable).get("enum")) if each != default)]


def _scheme(name: str, scheme: Object) -> str:
    facts = [f"{word} {code(scheme[key])}" for key, word in _SCHEME_LABELS.items() if key in scheme]
    lead = f"{code(name)} ({', '.join([text(scheme.get('type')), *facts])})"
    flows = (
        f"<p>Flow {code(name)}</p>{bullets(_flow(as_object(flow)))}"
        for name, flow in as_object(scheme.get("flows")).items()
    )
    return led_by(lead, prose(scheme.get("description"))) + bullets([*_flow(scheme), *flows])


def _flow(flow: Object) -> Iterator[str]:
    yield from (f"{word}: {code(flow[key])}" for key, word in _FLOW_LABELS.items() if key in flow)
    yield from (led_by(f"Scope {code(name)}", prose(about)) for name, about in as_object(flow.get("scopes")).items())
