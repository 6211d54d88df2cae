"""llms-small.txt: the site's most useful pages, whole, within a number of tokens."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

from sitecrawl.models import PublishedPage
from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.kinds import Rank
from sitecrawl.publish.site import MAIN, PublishedSite
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.large_apis import with_tags_that_fit
from sitecrawl.text.markdown import LINK_TARGET, without_link_targets
from sitecrawl.text.plain import BYTES_PER_TOKEN, counted, estimate_tokens, markdown_line, shorten

# One long page must not crowd out many others, so it waits until they have had their turn.
_LONG_PAGE_SHARE = 0.2
_MISSES_IN_A_ROW = 200


def small_text(site: PublishedSite, mentions: Counter[str], where_the_rest_is: str) -> str | None:
    """The pages are chosen by their usefulness, and written in the outline's order. None if not one fits."""
    outline, limit = site.outlines[MAIN], site.options.small_tokens
    sections = [Section(each.name, [entry for entry in each.entries if entry.document]) for each in outline.sections]
    opening = llms.heading(outline.name, outline.summary)
    room = limit - estimate_tokens(opening + _ending(sections, {}, where_the_rest_is))
    lasting = (entry for section in sections if section.name != OPTIONAL for entry in section.entries)
    chosen = _choose(site, sorted(lasting, key=lambda entry: _priority(entry, mentions)), room)
    pages = sorted((entry for section in sections for entry in section.entries if entry in chosen), key=_tier)
    return (
        opening + "".join(map(chosen.__getitem__, pages)) + _ending(sections, chosen, where_the_rest_is)
        if pages
        else None
    )


def _choose(site: PublishedSite, entries: list[Entry], room: int) -> dict[Entry, str]:
    chosen: dict[Entry, str] = {}
    longest, misses = room * _LONG_PAGE_SHARE, 0
    for _, tier in groupby(entries, _tier):
        waiting = [(entry, longest) for entry in tier]
        for entry, most in waiting:
            text = _without_links(site.page(entry, ""), room)
            if entry.is_an_api and (text is None or estimate_tokens(text) > room):
                text = _some_tags(site, entry, room)
            if text is None or (tokens := estimate_tokens(text)) > room:
                if (misses := misses + 1) == _MISSES_IN_A_ROW:
                    return chosen
            elif tokens > most and not entry.is_pinned:
                waiting.append((entry, room))
            else:
                chosen[entry], room, misses = text, room - tokens, 0
    return chosen


def _without_links(page: PublishedPage, room: int) -> str | None:
    """None if it plainly does not fit, which is much quicker to find out than its exact size."""
    body = page.markdown.partition("\n")[2]
    text, links = LINK_TARGET.subn("", body)
    if len(text) - len("![") * links > room * BYTES_PER_TOKEN:
        return None
    return llms.full_text(replace(page, markdown=without_link_targets(page.markdown)))


def _some_tags(site: PublishedSite, entry: Entry, room: int) -> str | None:
    page = site.page(entry, "")
    part = with_tags_that_fit(site, page, room - estimate_tokens(llms.full_text(replace(page, markdown=""))) - 1)
    return llms.full_text(part) if part else None


def _tier(entry: Entry) -> tuple[bool, int]:
    return not entry.is_pinned, entry.rank


def _priority(entry: Entry, mentions: Counter[str]) -> tuple[int, ...]:
    """Guides keep their reading order. Of a reference, the top levels and the most linked pages come first."""
    return _tier(entry) if entry.rank is Rank.GUIDE else (*_tier(entry), *entry.usefulness(mentions))


def _ending(sections: list[Section], chosen: dict[Entry, str], where_the_rest_is: str) -> str:
    missing = ((section, sum(entry not in chosen for entry in section.entries)) for section in sections)
    lines = "".join(
        f"- {markdown_line(shorten(section.name, 60))}: {count:,} of {counted(len(section.entries), 'page')}\n"
        for section, count in missing
        if count
    )
    return f"\n---\n\n# Left out of this file\n\n{lines}- The targets of links\n\n{where_the_rest_is}\n"
