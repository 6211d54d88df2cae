"""Splits an API reference that is too large to read whole by its OpenAPI tags."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from sitecrawl.models import PublishedPage
from sitecrawl.models.pages import TAG_PREFIX
from sitecrawl.publish.outline import Entry, Section
from sitecrawl.publish.places import Place, Places
from sitecrawl.publish.site import PublishedSite
from sitecrawl.text.markdown import without_link_targets
from sitecrawl.text.plain import counted, escape_inline, estimate_tokens

_LARGE_API_TOKENS = 50_000


def with_links_to_tags(site: PublishedSite, section: Section) -> Section:
    if not any(entry.is_an_api for entry in section.entries):
        return section
    return replace(section, entries=[each for entry in section.entries for each in (entry, *_links(site, entry))])


def with_tags_that_fit(site: PublishedSite, page: PublishedPage, room: int) -> PublishedPage | None:
    """The page cut down to its introduction, the tags that fit and a list of the rest. None if it is no large API."""
    if page.tokens <= _LARGE_API_TOKENS:
        return None
    places = site.places_in(page)
    tags = _tags_in(places)
    if not tags:
        return None
    parts = [without_link_targets("\n".join(places.lines[: tags[0].start]).rstrip())]
    room -= estimate_tokens(parts[0] + _left_out(tags))
    missing = []
    for tag in tags:
        text = without_link_targets(places.text_of(tag))
        if (tokens := estimate_tokens(f"{text}\n\n")) <= room:
            parts.append(text)
            room -= tokens
        else:
            missing.append(tag)
    return replace(page, markdown="\n\n".join([*parts, _left_out(missing)]))


def _links(site: PublishedSite, entry: Entry) -> Iterator[Entry]:
    if not entry.is_an_api:
        return
    page = site.page(entry, "")
    if page.tokens <= _LARGE_API_TOKENS:
        return
    places = site.places_in(page)
    for tag in _tags_in(places):
        operations = counted(sum(place.parent is tag and _is_an_operation(place) for place in places.all), "operation")
        link = Entry.link(f"{entry.url}#{quote(tag.ids[0])}", f"{entry.title}: {tag.name}", f"{operations}.")
        link.group, link.rank = entry.group, entry.rank
        yield link


def _tags_in(places: Places) -> list[Place]:
    return [place for place in places.all if place.ids and place.ids[0].startswith(TAG_PREFIX)]


def _is_an_operation(place: Place) -> bool:
    method, _, path = place.name.partition(" ")
    return method.isupper() and bool(path)


def _left_out(tags: list[Place]) -> str:
    names = "".join(f"{escape_inline(tag.name)}, " for tag in tags)
    return f"Left out of this reference: {names}the schemas."
