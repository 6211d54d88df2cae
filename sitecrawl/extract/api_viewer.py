"""Whether a page is a viewer of an API description: Swagger UI, Redoc, Scalar, Stoplight Elements or RapiDoc."""

import re

from sitecrawl.extract.tree import Tree

VIEWERS = (
    "redoc, rapi-doc, elements-api, script#api-reference, "
    "div:is(#swagger-ui, .swagger-ui, #redoc, #redoc-container, .redoc-wrap, .scalar-app, .sl-elements)"
)
NAMES_A_VIEWER = re.compile(r"swagger|redoc|api-?reference|apiDescription|loadSpec", re.IGNORECASE)

_CALLS_THAT_START_A_VIEWER = ("SwaggerUI(", "SwaggerUIBundle(", "Redoc.init(", "createApiReference(")
_STATES_A_VERSION = re.compile(r"""(?:openapi|swagger)\\?["']?\s*:\s*\\?["']?[23]""")


def has_a_viewer(tree: Tree) -> bool:
    if tree.css_first(VIEWERS):
        return True
    scripts = tree.css("script:is(:not([type]), [type=module], [type*=javascript]):not([src])")
    return any(_starts_a_viewer(script.text()) for script in scripts)


def _starts_a_viewer(code: str) -> bool:
    return any(call in code for call in _CALLS_THAT_START_A_VIEWER)


def may_be_a_description(text: str) -> bool:
    """Whether it states an OpenAPI or Swagger version. That is much quicker to find out than to parse it."""
    return bool(_STATES_A_VERSION.search(text))
