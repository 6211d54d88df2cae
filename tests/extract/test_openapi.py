"""From an API description to its reference, and from a viewer to its description. Nothing is fetched."""

import json
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.api_viewer import has_a_viewer
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.openapi.bundle import Bundle
from sitecrawl.extract.formats.openapi.leads import describes_an_api, files_named_by, leads_of_file, leads_of_viewer
from sitecrawl.extract.formats.openapi.loading import load
from sitecrawl.extract.formats.openapi.page import read_bundle
from sitecrawl.models import Extraction, Outcome

SITE = "https://a.example"
URL = f"{SITE}/openapi.yaml"
HEAD = "openapi: 3.1.0\ninfo: {title: Harbour}\n"
TINY = {"openapi": "3.1.0", "info": {"title": "Harbour"}, "paths": {"/boats": {"get": {"summary": "List boats"}}}}

OPENAPI_3 = """
openapi: 3.0.3
info: {title: Harbour, version: 1.10, description: "# Limits\\n\\nSend `Bearer` <token> with each call."}
servers: [{url: "https://api.a.example/v1"}]
security: [{key: []}]
tags: [{name: Tides}, {name: Boats, description: All that floats.}]
paths:
  /boats/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: integer}}
      - {name: unit, in: query, description: Overridden}
    put:
      tags: [Boats, Tides]
      summary: Replace a boat
      security: [{oauth: [write]}, {key: []}]
      parameters: [{name: unit, in: query, description: Of length, schema: {type: string, enum: [m, ft], default: m}}]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Boat"}, example: {name: Tern, fee: 10.50}}
      responses:
        200:
          description: Replaced
          headers: {X-Left: {schema: {type: integer}}}
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Boat"}}
              examples: {one: {$ref: "#/components/examples/Fleet"}}
        404: {$ref: "#/components/responses/Gone"}
  /tides: {get: {tags: [Tides], deprecated: true}}
  /health: {get: {security: []}}
components:
  examples: {Fleet: {summary: A small fleet, value: [Skua]}}
  responses: {Gone: {description: No such boat}}
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth:
      type: oauth2
      flows: {clientCredentials: {tokenUrl: "https://a.example/token", scopes: {write: Change boats}}}
  schemas:
    Boat:
      required: [name]
      properties:
        name: {type: string}
        rig: {type: string, enum: [sloop, ketch], nullable: true}
        tender: {$ref: "#/components/schemas/Boat"}
"""

SWAGGER_2 = """
swagger: 2.0
info: {title: Harbour}
host: api.a.example
basePath: /v1
consumes: [application/json]
produces: [application/xml]
securityDefinitions: {login: {type: basic}}
paths:
  /boats:
    post:
      parameters:
        - {name: rigs, in: query, required: true, type: array, items: {type: string, enum: [sloop]}}
        - {name: boat, in: body, required: true, schema: {$ref: "#/definitions/Boat"}}
      responses:
        201: {description: Made, schema: {$ref: "#/definitions/Boat"}, examples: {application/xml: <boat/>}}
definitions: {Boat: {properties: {name: {type: string}}}}
"""


def reference(description, files=(), **bundle):
    files = {URL: description} | {f"{SITE}/{name}": text for name, text in dict(files).items()}
    return read_bundle(Bundle(descriptions=[URL], files=files, **bundle).packed(), URL, Extraction()).markdown


def schemas(named, files=()):
    return reference(f"{HEAD}components: {{schemas: {named}}}", files)


def headings(markdown):
    return [line for line in markdown.splitlines() if line.startswith("#")]


def under(heading, markdown):
    return markdown.split(f"# {heading}\n")[1].split("\n#")[0]


def refusal(text):
    with pytest.raises(UnreadableError) as raised:
        load(text)
    return raised.value


@pytest.fixture(scope="module")
def harbour():
    return reference(OPENAPI_3)


@pytest.fixture(scope="module")
def put(harbour):
    return under("`PUT /boats/{id}`", harbour)


def test_each_operation_is_a_heading_under_its_first_tag(harbour):
    assert headings(harbour) == [
        *("# Harbour", "## Limits", "## Authentication"),
        *("## Tides", "### `GET /tides`", "## Boats", "### `PUT /boats/{id}`", "## Operations", "### `GET /health`"),
        *("## Schemas", "### Boat"),
    ]


def test_an_operation_opens_with_its_summary(put):
    assert put.strip().startswith("Replace a boat")


def test_a_deprecated_operation_says_so(harbour):
    assert "**Deprecated.**" in under("`GET /tides`", harbour)


def test_a_placeholder_in_angle_brackets_is_not_taken_for_html(harbour):
    assert "<token" in under("Limits", harbour)


@pytest.mark.parametrize(
    ("operation", "ways"),
    [("GET /tides", "`key`"), ("PUT /boats/{id}", "`oauth` (scopes: `write`) or `key`"), ("GET /health", "none")],
)
def test_an_operations_own_authentication_replaces_the_apis(harbour, operation, ways):
    assert f"Authentication: {ways}" in under(f"`{operation}`", harbour).splitlines()


@pytest.mark.parametrize(
    "fact", ["`key` (apiKey, in `header`, named `X-Key`)", "`https://a.example/token`", "Scope `write`: Change boats"]
)
def test_the_security_schemes_are_explained(harbour, fact):
    assert fact in under("Authentication", harbour)


def test_an_operation_has_the_parameters_of_its_path(put):
    assert "- `id` (integer, in path, required)" in put


def test_an_operations_own_parameter_replaces_that_of_its_path(put):
    lines = [line for line in put.splitlines() if "`unit`" in line]
    assert lines == ["- `unit` (string, in query): Of length. One of: `m`, `ft`. Default: `m`."]


def test_a_body_names_its_media_type_and_schema(put):
    assert "**Request body (required)**\n\n- `application/json` (`Boat`)" in put


@pytest.mark.parametrize(
    "fact", ["`200`: Replaced", "(array of `Boat`)", "`X-Left` (integer, in header)", "`404`: No such boat"]
)
def test_responses_have_their_status_content_and_headers(put, fact):
    assert fact in put.partition("**Responses**")[2]


@pytest.mark.parametrize("example", ['"name": "Tern"', "Example (A small fleet)", '"Skua"'])
def test_examples_are_written_out(put, example):
    assert example in put


def test_a_number_with_a_trailing_zero_is_a_number_in_an_example(put):
    assert '"fee": 10.5\n' in put


def test_a_version_keeps_its_trailing_zero(harbour):
    assert "Version: `1.10`" in harbour


def test_a_schema_has_types_enums_and_what_is_required(harbour):
    assert [line for line in under("Boat", harbour).splitlines() if line] == [
        "Type: object.",
        "- `name` (string, required)",
        "- `rig` (string, nullable): One of: `sloop`, `ketch`.",
        "- `tender` (`Boat`)",
    ]


def test_a_schema_that_is_used_often_is_written_once(harbour):
    assert harbour.count("`ketch`") == 1


def test_the_enum_of_a_lists_items_is_written_once():
    assert schemas("{Rigs: {items: {enum: [sloop, ketch], default: sloop}}}").count("`ketch`") == 1


def test_json_reads_as_yaml_does():
    assert reference(json.dumps(load(SWAGGER_2))) == reference(SWAGGER_2)


@pytest.mark.parametrize(
    "fact",
    [
        "`https://api.a.example/v1`",
        "`login` (basic)",
        "`rigs` (array of string, in query, required): Each one of: `sloop`.",
        "**Request body (required)**\n\n- `application/json` (`Boat`)",
        "`application/xml` (`Boat`)",
        "<boat/>",
        "### Boat\n\nType: object.\n\n- `name` (string)",
    ],
)
def test_swagger_2_is_read(fact):
    assert fact in reference(SWAGGER_2)


def test_an_extension_is_no_path_and_no_response():
    paths = "paths: {x-draft: {get: {}}, /x-rays: {get: {responses: {x-note: {description: Ours}, 200: {}}}}}"
    markdown = reference(HEAD + paths)
    assert headings(markdown)[2:] == ["### `GET /x-rays`"]
    assert "`200`" in markdown
    assert "x-note" not in markdown


def test_a_tag_without_operations_is_written_only_if_it_is_described():
    tags = "tags: [{name: Unused}, {name: Limits, description: Ten calls a minute.}]"
    assert headings(reference(HEAD + tags)) == ["# Harbour", "## Limits"]


@pytest.mark.parametrize(
    ("fields", "written"),
    [("basePath: /v1", "`/v1`"), ("host: a.example\nschemes: [http, ws]", "`http://a.example`, `ws://a.example`")],
)
def test_a_swagger_2_server_may_lack_a_part(fields, written):
    assert f"- {written}" in reference(f"swagger: '2.0'\ninfo: {{title: Harbour}}\n{fields}")


def test_the_webhooks_of_3_1_are_operations():
    assert headings(reference(HEAD + "webhooks: {moored: {post: {}}}"))[1:] == ["## Webhooks", "### `POST moored`"]


@pytest.mark.parametrize(
    ("schema", "written"),
    [
        ("{type: [string, 'null']}", "Type: string or null."),
        ("{type: [string, null]}", "Type: string or null."),
        ("{const: 7}", "Const: `7`."),
        ("{prefixItems: [{type: number}]}", "Item 1 (number)"),
        ("{type: object, additionalProperties: {type: integer}}", "Type: map of integer."),
        ("{items: {type: string, maxLength: 3}}", "Each item (string): Max length: `3`."),
        ("{allOf: [{properties: {a: {type: string}}}, {required: [a]}]}", "`a` (string, required)"),
        ("{allOf: [$ref: '#/Hull'], oneOf: [$ref: '#/Sail', $ref: '#/Oar']}", "Type: `Hull` and (`Sail` or `Oar`)."),
    ],
)
def test_json_schemas_keywords_are_put_in_words(schema, written):
    assert written in under("Boat", schemas(f"{{Boat: {schema}}}"))


@pytest.mark.parametrize("use", ["requestBody: {$ref: '#/shared'}", "responses: {200: {$ref: '#/shared'}}"])
def test_a_long_shared_body_is_written_with_its_first_operation(use):
    shared = f"shared: {{content: {{text/csv: {{schema: {{description: {'Ballast. ' * 30}}}}}}}}}"
    markdown = reference(f"{HEAD}paths: {{/a: {{put: {{{use}}}}}, /b: {{put: {{{use}}}}}}}\n{shared}")
    assert "As under `PUT /a`." in under("`PUT /b`", markdown)
    assert markdown.count("Ballast") == 30


def test_values_of_the_wrong_type_cost_only_themselves():
    paths = "paths: {/a: 3, /b: {get: {parameters: 1, responses: [2], tags: x, summary: Kept}}}\nservers: {a: b}"
    assert under("`GET /b`", reference(HEAD + paths)).strip() == "Kept"


@pytest.mark.parametrize(
    "named",
    [
        "{A: {items: {$ref: '#/components/schemas/B'}}, B: {allOf: [$ref: '#/components/schemas/A']}}",
        "{A: {$ref: '#/components/schemas/B'}, B: {$ref: '#/components/schemas/A'}}",
        "{A: {$ref: 'a.yaml'}, B: {}}",
    ],
)
def test_a_cycle_of_schemas_ends(named):
    files = {"a.yaml": "$ref: b.yaml", "b.yaml": "$ref: a.yaml"}
    assert headings(schemas(named, files))[2:4] == ["### A", "### B"]


@pytest.mark.parametrize("target", ["#/loop", "#/loop/deeper"])
def test_a_reference_to_itself_ends(target):
    paths = f"paths: {{/a: {{get: {{responses: {{200: {{$ref: '#/loop'}}}}}}}}}}\nloop: {{$ref: '{target}'}}"
    assert "could not be read" in under("`GET /a`", reference(HEAD + paths))


def test_a_cycle_of_callbacks_ends():
    paths = "paths: {/a: {post: {callbacks: {again: {/b: {$ref: '#/paths/~1a'}}}}}}"
    assert headings(reference(HEAD + paths))[2:] == ["### `POST /a`", "###### `POST /b`"]


def test_a_schema_in_a_file_of_its_own_is_written_once_under_its_name():
    named = "{Boat: {$ref: boat.yaml}, Fleet: {items: {$ref: boat.yaml}}}"
    markdown = schemas(named, {"boat.yaml": "type: string"})
    assert markdown.strip().endswith("## Schemas\n\n### Boat\n\nType: string.\n\n### Fleet\n\nType: array of `Boat`.")


def test_the_list_of_schemas_may_be_in_another_file():
    files = {"all/index.yaml": "Boat: {$ref: boat.yaml}", "all/boat.yaml": "type: string"}
    assert under("Boat", schemas("{$ref: all/index.yaml}", files)).strip() == "Type: string."


def test_a_list_of_schemas_that_is_missing_gives_no_schemas():
    assert headings(schemas("{$ref: gone.yaml}")) == ["# Harbour"]


def test_two_schemas_of_one_name_are_told_apart():
    markdown = schemas("{Boat: {items: {$ref: 'old.yaml#/Boat'}}}", {"old.yaml": "Boat: {type: string}"})
    assert headings(markdown)[2:] == ["### Boat", "### Boat-1"]


@pytest.mark.parametrize(
    ("target", "written"),
    [("texts.yaml#/intro", "Moor here."), ("intro.md", "Note: moor here."), ("gone.md", "could not be read")],
)
def test_prose_may_be_in_another_file(target, written):
    files = {"texts.yaml": "intro: Moor here.", "intro.md": "Note: moor here."}
    assert written in reference(f"{HEAD}paths: {{/a: {{get: {{description: {{$ref: '{target}'}}}}}}}}", files)


def test_a_ref_in_an_example_names_no_file():
    schema = "{example: {$ref: a.yaml}, examples: [$ref: b.yaml], properties: {example: {$ref: c.yaml}}}"
    assert files_named_by(schema, URL) == [f"{SITE}/c.yaml"]


def test_an_html_page_in_place_of_a_file_is_unreadable():
    with pytest.raises(UnreadableError, match="HTML"):
        files_named_by("<!doctype html><h1>Not found</h1>", URL)


@pytest.mark.parametrize("word", ["no", "NO", "on", "off", "yes", "2024-01-31", "12:30", "007", "1_000"])
def test_what_yaml_1_1_would_convert_stays_a_string(word):
    assert load(f"{word}: {word}") == {word: word}


def test_yaml_has_the_values_of_json():
    assert load("[true, FALSE, null, ~, -3, 0.5, '4']") == [True, False, None, None, -3, 0.5, "4"]


def test_a_yaml_tag_runs_nothing(tmp_path):
    made = tmp_path / "made"
    assert load(f"!!python/object/apply:os.mkdir ['{made}']") == [str(made)]
    assert not made.exists()


def test_yaml_aliases_and_merges_are_expanded():
    assert load("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}")["b"] == {"x": 1, "y": 3}


def test_of_several_yaml_merges_the_first_counts():
    assert load("a: &a {x: 1}\nb: &b {x: 2, y: 2}\nc: {<<: [*a, *b]}")["c"] == {"x": 1, "y": 2}


def test_a_stray_control_character_does_not_cost_a_yaml_file():
    assert load("title: Har\x9dbour") == {"title": "Harbour"}


@pytest.mark.parametrize("levels", [5, 30])
def test_yaml_aliases_cannot_blow_up(levels):
    lines = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(levels)]
    assert refusal("\n".join(["a0: &a0 x", *lines])).outcome is Outcome.TOO_LARGE


def test_a_yaml_alias_inside_itself_is_refused():
    assert refusal("a: &a [*a]").outcome is Outcome.TOO_LARGE


def test_broken_yaml_is_refused_with_its_line():
    assert "line 2" in refusal("a: 1\nb: [}").detail


@pytest.mark.parametrize("text", ['{"dependencies": {"swagger": "2.1"}}', "openapi: 3.0.0", "swagger: '1.2'\ninfo: {}"])
def test_other_data_is_no_description(text):
    assert not describes_an_api(text)


@pytest.mark.parametrize(
    "viewer",
    [
        '<div id="swagger-ui"></div><script>SwaggerUIBundle({url: "spec", dom_id: "#swagger-ui"})</script>',
        '<script>SwaggerUIBundle({urls: [{url: "spec", name: "One"}]})</script>',
        '<script>SwaggerUIBundle({configUrl: "spec"})</script>',
        '<redoc spec-url="spec"></redoc>',
        "<script>Redoc.init('spec', {}, document.body)</script>",
        '<script id="api-reference" data-url="spec"></script>',
        """<script id="api-reference" data-configuration='{"url": "spec"}'></script>""",
        "<script>Scalar.createApiReference('#app', {url: 'spec'})</script>",
        '<elements-api apiDescriptionUrl="spec"></elements-api>',
        '<rapi-doc spec-url="spec"></rapi-doc>',
    ],
)
def test_each_viewer_leads_to_its_description(viewer):
    assert has_a_viewer(LexborHTMLParser(viewer))
    assert leads_of_viewer(viewer, f"{SITE}/docs/").urls == [f"{SITE}/docs/spec"]


def test_a_page_that_shows_a_viewers_code_is_no_viewer():
    assert not has_a_viewer(LexborHTMLParser("<pre>SwaggerUIBundle({url: 'a.json'}) &lt;redoc></pre>"))


def test_a_viewers_url_is_relative_to_its_base():
    assert leads_of_viewer('<base href="/v2/"><redoc spec-url="a.json">', f"{SITE}/docs/").urls == [f"{SITE}/v2/a.json"]


def test_a_viewer_that_names_nothing_leads_to_its_set_up_script_and_not_its_library():
    viewer = '<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script>'
    viewer += '<script src="swagger-initializer.js"></script>'
    assert leads_of_viewer(viewer, f"{SITE}/").urls == [f"{SITE}/swagger-initializer.js"]


@pytest.mark.parametrize(
    ("script", "is_a_lead"),
    [
        ("/index.js?v=2", True),
        ("/js/Config.js", True),
        ("/setup.js", True),
        ("/config/library.js", False),
        ("/reindex.js", False),
        ("https://cdn.example/init.js", False),
    ],
)
def test_a_set_up_script_is_known_by_its_own_name_and_site(script, is_a_lead):
    viewer = f'<div id="swagger-ui"></div><script src="{script}"></script>'
    assert bool(leads_of_viewer(viewer, URL).urls) is is_a_lead


@pytest.mark.parametrize("start", ["window.onload = () =>", "export default () =>", "async function start()"])
def test_a_set_up_script_leads_to_the_description(start):
    script = f"{start} {{\n// swagger: 2\nSwaggerUIBundle({{url: '/spec', deepLinking: true}}) }}"
    assert leads_of_file(script, URL).urls == [f"{SITE}/spec"]


def test_a_script_that_only_mentions_a_version_hides_no_lead():
    viewer = '<redoc spec-url="/spec"></redoc><script>try { log({swagger: 2}) } catch { a: b: c }</script>'
    assert leads_of_viewer(viewer, URL).urls == [f"{SITE}/spec"]


@pytest.mark.parametrize(
    "viewer",
    [
        f"<script>SwaggerUIBundle({{spec: {json.dumps(TINY)}}})</script>",
        f"<script>const __redoc_state = {json.dumps({'spec': {'data': TINY}})};</script>",
        f'<script id="api-reference" type="application/json">{json.dumps(TINY)}</script>',
        f"<script>Scalar.createApiReference('#app', {json.dumps({'content': json.dumps(TINY)})})</script>",
        f'<elements-api apiDescriptionDocument="{escape(json.dumps(TINY))}"></elements-api>',
    ],
    ids=["swagger-ui", "redoc", "scalar", "scalar-text", "stoplight"],
)
def test_a_description_inside_the_viewer_needs_no_request(viewer):
    leads = leads_of_viewer(viewer, URL)
    assert leads.urls == []
    assert [*map(load, leads.descriptions)] == [TINY]


def test_the_text_around_a_viewer_stays_above_the_reference():
    intro = "Ask the harbour master for a key before you make your first call to any of these operations."
    markdown = reference(json.dumps(TINY), viewer=f"<main><h1>Our API</h1><p>{intro}</p><redoc></redoc></main>")
    assert markdown.index(intro) < markdown.index("\n## Harbour") < markdown.index("`GET /boats`")


def operation(**own):
    return reference(json.dumps(TINY | {"paths": {"/boats": {"get": own}}}))


@pytest.mark.parametrize("base", ["{properties: {draught: DRAUGHT}}", "{$ref: '#/components/schemas/Base'}"])
def test_all_of_adds_to_a_property(base):
    named = "{Boat: {allOf: [" + base + ", {properties: {draught: {minimum: 3}}}]}, "
    named += "Base: {properties: {draught: DRAUGHT}}}"
    markdown = schemas(named.replace("DRAUGHT", "{type: integer, maximum: 7}"))
    assert "`draught` (integer): Minimum: `3`. Maximum: `7`." in under("Boat", markdown)


def test_all_of_keeps_both_of_two_limits():
    parts = "{properties: {a: {type: integer, maximum: 7}}}, {properties: {a: {maximum: 5}}}"
    boat = under("Boat", schemas(f"{{Boat: {{allOf: [{parts}]}}}}"))
    assert "Maximum: `7`" in boat
    assert "Maximum: `5`" in boat


@pytest.mark.parametrize(
    ("parameter", "sent"),
    [
        ({"in": "query"}, "rig=a&rig=b"),
        ({"in": "query", "explode": False}, "rig=a,b"),
        ({"in": "query", "style": "pipeDelimited"}, "rig=a|b"),
        ({"in": "header"}, "a,b"),
        ({"in": "path", "style": "matrix", "explode": True}, ";rig=a;rig=b"),
    ],
)
def test_a_list_says_how_it_is_sent(parameter, sent):
    assert f"Sent as `{sent}`." in operation(parameters=[parameter | {"name": "rig", "schema": {"type": "array"}}])


def test_swagger_2_sends_a_list_with_commas_and_names_a_form_s_media_type():
    markdown = operation(
        consumes=["multipart/form-data"], parameters=[{"name": "rig", "in": "formData", "type": "array"}]
    )
    assert "Sent as `rig=a,b`." in markdown
    assert "The form is sent as `multipart/form-data`." in markdown


def test_a_stream_has_its_items_and_its_examples():
    media = {"itemSchema": {"type": "number"}, "examples": {"one": {"dataValue": {"knots": 7}}}}
    markdown = operation(responses={"200": {"content": {"application/jsonl": media}}})
    assert "Each item of the stream (number)" in markdown
    assert '"knots": 7' in markdown


def test_an_operation_may_have_a_method_of_its_own():
    paths = {"/boats": {"additionalOperations": {"COPY": {}}}}
    assert "### `COPY /boats`" in reference(json.dumps(TINY | {"paths": paths}))


def test_a_closed_object_and_a_discriminator_are_written():
    switch = "{propertyName: rig, mapping: {one: '#/components/schemas/Sloop'}}"
    boat = under("Boat", schemas(f"{{Boat: {{additionalProperties: false, discriminator: {switch}}}}}"))
    assert "Told apart by `rig`: `one` for `Sloop`. No other properties are allowed." in boat


def test_a_tag_without_an_end_is_text_and_a_real_table_is_a_table():
    assert "<table> WHERE" in operation(description="Run SELECT * FROM <table> WHERE x").replace("\\", "")
    assert "| Rig |" in operation(description="<table><tr><th>Rig<th>Masts<tr><td>Sloop<td>1</table>")


def test_a_responses_links_say_what_to_call_next():
    link = "{operationId: getBoat, parameters: {id: $response.body#/id}, description: Read it back.}"
    paths = f"paths: {{/boats: {{post: {{responses: {{201: {{description: Made, links: {{Boat: {link}}}}}}}}}}}}}"
    expected = "Link `Boat` to `getBoat`, with `id` = `$response.body#/id`: Read it back."
    assert expected in reference(HEAD + paths)
