"""What a file says of where an API's description is: a viewer's page, its set-up script, or the description itself."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.extract.api_viewer import NAMES_A_VIEWER, may_be_a_description
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.openapi.loading import as_object, is_a_description, load, load_file
from sitecrawl.extract.formats.openapi.refs import link_refs
from sitecrawl.web.urls import resolve, site_of

_URL_ATTRIBUTES = ("spec-url", "apidescriptionurl", "data-spec-url", "data-url")
_HOLDERS = "redoc, rapi-doc, elements-api, #api-reference, #swagger-ui, [data-spec-url]"
_URL_IN_A_SCRIPT = re.compile(
    r"""(?:\b(?:url|(?:config|spec|apiDescription)_?url)["']?\s*[:=]\s*(?:[\w.]+\s*\+\s*)?|(?:\.init|loadSpec)\(\s*)"""
    r"""["'`]([^"'`\s{}]+)["'`]|["'`]([^"'`\s{}]+\.(?:json|ya?ml))["'`]""",
    re.IGNORECASE,
)
_SETS_UP = re.compile(r"(?:init|config|setup|/index\.js$)[^/]*$", re.IGNORECASE)
_OPENS_AN_OBJECT = re.compile(r'[:=(,]\s*(\{\s*")')
_IS_A_SCRIPT = re.compile(
    r"\s*(?:/[/*]|[(!<;]|(?:const|let|var|function|async|import|export)\b|[\w.$]+\s*[=(]|[\"']use )"
)
_OBJECTS_TRIED = 100
_LEVELS_OF_SETTINGS = 4


class Leads(NamedTuple):
    """The URLs worth asking for next, and the descriptions that a file holds itself."""

    urls: list[str]
    descriptions: list[str]
    base: str
    """What a viewer's relative URLs are resolved against."""


def leads_of_viewer(html: str, url: str) -> Leads:
    tree = LexborHTMLParser(html)
    declared = tree.css_first("base[href]")
    base = (declared and resolve(declared.attrs.sget("href"), url)) or url
    holders = tree.css(_HOLDERS)
    texts = [node.attrs.sget(name) for node in holders for name in ("data-configuration", "apidescriptiondocument")]
    texts += [node.text() for node in tree.css("script") if NAMES_A_VIEWER.search(f"{node.id} {node.text()}")]
    found = []
    for text in filter(str.strip, texts):
        with suppress(UnreadableError):  # A script that only mentions a version must not cost the page.
            found.append(leads_of_file(text, base))
    named = (resolve(name, base) for node in holders for name in map(node.attrs.sget, _URL_ATTRIBUTES) if name)
    urls = [*filter(None, named), *(each for leads in found for each in leads.urls)]
    descriptions = [each for leads in found for each in leads.descriptions]
    scripts = filter(None, (resolve(node.attrs.sget("src"), base) for node in tree.css("script[src]")))
    set_ups = [each for each in scripts if site_of(each) == site_of(url) and _SETS_UP.search(each.partition("?")[0])]
    return Leads(urls or ([] if descriptions else set_ups), descriptions, base)


def leads_of_file(text: str, base: str) -> Leads:
    """Of a description, a viewer's settings or a script. Raises UnreadableError."""
    if not _IS_A_SCRIPT.match(text) and describes_an_api(text):
        return Leads([], [text], base)
    if descriptions := list(_embedded(text)) if may_be_a_description(text) else []:
        return Leads([], descriptions, base)
    named = (first or second for first, second in _URL_IN_A_SCRIPT.findall(text.replace("\\/", "/")))
    return Leads(list(dict.fromkeys(filter(None, (resolve(name, base) for name in named)))), [], base)


def describes_an_api(text: str) -> bool:
    """Raises UnreadableError if it seems to, and cannot be parsed."""
    return may_be_a_description(text) and is_a_description(load(text))


def files_named_by(text: str, url: str) -> list[str]:
    """Those that its references lead to. Raises UnreadableError."""
    return link_refs(load_file(text, url), url, {})


def _embedded(script: str) -> Iterator[str]:
    end = 0
    for start in islice((found.start(1) for found in _OPENS_AN_OBJECT.finditer(f"={script}")), _OBJECTS_TRIED):
        with suppress(ValueError):
            if start > end:
                value, end = json.JSONDecoder().raw_decode(script, start - 1)
                yield from map(json.dumps, _descriptions_in(value, _LEVELS_OF_SETTINGS))


def _descriptions_in(value: object, levels: int) -> Iterator[object]:
    if is_a_description(value):
        yield value
    elif isinstance(value, str):  # Scalar's `content` may be the text of a description.
        with suppress(UnreadableError):
            yield from [load(value)] if describes_an_api(value) else []
    elif levels:
        for inner in value if isinstance(value, list) else as_object(value).values():
            yield from _descriptions_in(inner, levels - 1)
