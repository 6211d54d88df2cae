"""Find an API's description from a viewer's page, its set-up script or its settings."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sitecrawl.extract.api_viewer import NAMES_A_VIEWER, VIEWERS, may_be_a_description
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.openapi.loading import as_object, is_a_description, load, load_file
from sitecrawl.extract.formats.openapi.refs import link_refs
from sitecrawl.web.urls import resolve, site_of

_URL_ATTRIBUTES = ("spec-url", "apidescriptionurl", "data-spec-url", "data-url")
_SETTINGS_ATTRIBUTES = ("data-configuration", "apidescriptiondocument")
_VIEWER_ELEMENTS = f"{VIEWERS}, [data-spec-url]"
# The string given to a URL setting, to `.init(` or to `loadSpec(`, or any string that names a JSON or YAML file.
_URL_IN_A_SCRIPT = re.compile(
    r"""(?:\b(?:url|(?:config|spec|apiDescription)_?url)["']?\s*[:=]\s*(?:[\w.]+\s*\+\s*)?|(?:\.init|loadSpec)\(\s*)"""
    r"""["'`]([^"'`\s{}]+)["'`]|["'`]([^"'`\s{}]+\.(?:json|ya?ml))["'`]""",
    re.IGNORECASE,
)
_WORDS_OF_A_SET_UP_SCRIPT = ("init", "config", "setup")
_OPENS_AN_OBJECT = re.compile(r'[:=(,]\s*(\{\s*")')
_IS_A_SCRIPT = re.compile(
    r"\s*(?:/[/*]|[(!<;]|(?:const|let|var|function|async|import|export)\b|[\w.$]+\s*[=(]|[\"']use )"
)
_MOST_OBJECTS_TRIED = 100
_DEEPEST_SETTING = 4


class Leads(NamedTuple):
    """The URLs worth asking for next, and the descriptions that a file holds itself."""

    urls: list[str]
    descriptions: list[str]
    base: str
    """What a viewer's relative URLs are resolved against."""


def leads_of_viewer(html: str, url: str) -> Leads:
    """If the page names and holds no description, its set-up scripts are the leads."""
    tree = LexborHTMLParser(html)
    base = _base_url(tree, url)
    viewers = tree.css(_VIEWER_ELEMENTS)
    urls = _resolved(_attributes(viewers, _URL_ATTRIBUTES), base)
    descriptions = []
    for text in [*_attributes(viewers, _SETTINGS_ATTRIBUTES), *_viewer_scripts(tree)]:
        with suppress(UnreadableError):  # A script that only mentions a version must not cost the page.
            leads = leads_of_file(text, base)
            urls += leads.urls
            descriptions += leads.descriptions
    if not urls and not descriptions:
        scripts = _resolved((node.attrs.sget("src") for node in tree.css("script[src]")), base)
        urls = [script for script in scripts if site_of(script) == site_of(url) and _is_a_set_up_script(script)]
    return Leads(urls, descriptions, base)


def _base_url(tree: LexborHTMLParser, url: str) -> str:
    declared = tree.css_first("base[href]")
    if not declared:
        return url
    return resolve(declared.attrs.sget("href"), url) or url


def _attributes(nodes: list[LexborNode], names: tuple[str, ...]) -> list[str]:
    return [value for node in nodes for name in names if (value := node.attrs.sget(name))]


def _viewer_scripts(tree: LexborHTMLParser) -> list[str]:
    return [node.text() for node in tree.css("script") if NAMES_A_VIEWER.search(f"{node.id} {node.text()}")]


def _resolved(addresses: Iterable[str], base: str) -> list[str]:
    return [url for address in addresses if (url := resolve(address, base))]


def _is_a_set_up_script(url: str) -> bool:
    name = url.partition("?")[0].rpartition("/")[2].lower()
    return name == "index.js" or any(word in name for word in _WORDS_OF_A_SET_UP_SCRIPT)


def leads_of_file(text: str, base: str) -> Leads:
    """`text` is a description, a viewer's settings or a script. Raises UnreadableError."""
    if not _IS_A_SCRIPT.match(text) and describes_an_api(text):
        return Leads([], [text], base)
    if may_be_a_description(text) and (descriptions := list(_embedded(text))):
        return Leads([], descriptions, base)
    named = (first or second for first, second in _URL_IN_A_SCRIPT.findall(text.replace("\\/", "/")))
    return Leads(list(dict.fromkeys(_resolved(named, base))), [], base)


def describes_an_api(text: str) -> bool:
    """Raises UnreadableError if it seems to, and cannot be parsed."""
    return may_be_a_description(text) and is_a_description(load(text))


def files_named_by(text: str, url: str) -> list[str]:
    """The URLs of the other files that its `$ref`s name. Raises UnreadableError."""
    return link_refs(load_file(text, url), url, {})


def _embedded(script: str) -> Iterator[str]:
    """The descriptions in a script's JSON objects."""
    # With this sign before it, an object at the very start is found too.
    script = f"={script}"
    read_to = 0
    for opening in islice(_OPENS_AN_OBJECT.finditer(script), _MOST_OBJECTS_TRIED):
        if opening.start(1) < read_to:
            continue
        with suppress(ValueError):
            value, read_to = json.JSONDecoder().raw_decode(script, opening.start(1))
            yield from map(json.dumps, _descriptions_in(value, _DEEPEST_SETTING))


def _descriptions_in(value: object, levels: int) -> Iterator[object]:
    if is_a_description(value):
        yield value
    elif isinstance(value, str):  # Scalar's `content` may be the text of a description.
        with suppress(UnreadableError):
            if describes_an_api(value):
                yield load(value)
    elif levels:
        members = value if isinstance(value, list) else as_object(value).values()
        for inner in members:
            yield from _descriptions_in(inner, levels - 1)
