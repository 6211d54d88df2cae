"""llms-small.txt: the site's most useful pages, whole, within a number of tokens."""

from collections import Counter, deque
from dataclasses import replace
from itertools import groupby

from sitecrawl.models import PublishedPage
from sitecrawl.publish.outline import OPTIONAL, Entry, Section
from sitecrawl.publish.outline.kinds import Rank
from sitecrawl.publish.site import MAIN, PublishedSite
from sitecrawl.publish.writers import llms
from sitecrawl.publish.writers.large_apis import with_tags_that_fit
from sitecrawl.text.markdown import LINK_TARGET, without_link_targets
from sitecrawl.text.plain import BYTES_PER_TOKEN, counted, estimate_tokens, markdown_line
from sitecrawl.text.sentences import shorten

# A page that would take more than this share of the file goes last in its tier, so it cannot crowd out many others.
_LONG_PAGE_SHARE = 0.2
# After this many pages in a row that do not fit, the file counts as full.
_MAX_MISSES_IN_A_ROW = 200
_LONGEST_SECTION_NAME = 60


def small_text(site: PublishedSite, mentions: Counter[str], where_the_rest_is: str) -> str | None:
    """The pages are chosen by their usefulness, and written in the outline's order. None if not one fits."""
    outline = site.outlines[MAIN]
    sections = [_without_outside_links(section) for section in outline.sections]
    opening = llms.heading(outline.name, outline.summary)
    longest_ending = _ending(sections, {}, where_the_rest_is)
    room = site.options.small_tokens - estimate_tokens(opening + longest_ending)
    candidates = [entry for section in sections if section.name != OPTIONAL for entry in section.entries]
    chosen = _choose(site, sorted(candidates, key=lambda entry: _priority(entry, mentions)), room)
    if not chosen:
        return None
    pages = "".join(chosen[entry] for entry in sorted(candidates, key=_tier) if entry in chosen)
    return opening + pages + _ending(sections, chosen, where_the_rest_is)


def _without_outside_links(section: Section) -> Section:
    return Section(section.name, [entry for entry in section.entries if entry.document])


def _choose(site: PublishedSite, entries: list[Entry], room: int) -> dict[Entry, str]:
    """The text of each page that fits, taken tier by tier."""
    chosen: dict[Entry, str] = {}
    long_page_tokens = room * _LONG_PAGE_SHARE
    misses = 0
    for _, tier in groupby(entries, _tier):
        queue = deque((entry, not entry.is_pinned) for entry in tier)
        while queue:
            entry, may_wait = queue.popleft()
            text = _text_that_fits(site, entry, room)
            if text is None:
                misses += 1
                if misses == _MAX_MISSES_IN_A_ROW:
                    return chosen
                continue
            tokens = estimate_tokens(text)
            if may_wait and tokens > long_page_tokens:
                queue.append((entry, False))
                continue
            chosen[entry] = text
            room -= tokens
            misses = 0
    return chosen


def _text_that_fits(site: PublishedSite, entry: Entry, room: int) -> str | None:
    """The whole page if it fits, or for a large API the tags that fit. Otherwise None."""
    text = _whole_text(site.page(entry, ""), room)
    if entry.is_an_api and not _fits(text, room):
        text = _some_tags(site, entry, room)
    return text if _fits(text, room) else None


def _fits(text: str | None, room: int) -> bool:
    return text is not None and estimate_tokens(text) <= room


def _whole_text(page: PublishedPage, room: int) -> str | None:
    """The page without the targets of its links. None if a quick estimate shows that it cannot fit."""
    body = page.markdown.partition("\n")[2]
    text, links = LINK_TARGET.subn("", body)
    if len(text) - len("![") * links > room * BYTES_PER_TOKEN:
        return None
    return llms.full_text(replace(page, markdown=without_link_targets(page.markdown)))


def _some_tags(site: PublishedSite, entry: Entry, room: int) -> str | None:
    page = site.page(entry, "")
    heading = llms.full_text(replace(page, markdown=""))
    part = with_tags_that_fit(site, page, room - estimate_tokens(heading) - 1)
    return llms.full_text(part) if part else None


def _tier(entry: Entry) -> tuple[bool, int]:
    return not entry.is_pinned, entry.rank


def _priority(entry: Entry, mentions: Counter[str]) -> tuple[int, ...]:
    """A sort key. Guides keep their reading order; in a reference, top-level and much-linked pages come first."""
    return _tier(entry) if entry.rank is Rank.GUIDE else (*_tier(entry), *entry.usefulness(mentions))


def _ending(sections: list[Section], chosen: dict[Entry, str], where_the_rest_is: str) -> str:
    lines = ""
    for section in sections:
        if missing := sum(entry not in chosen for entry in section.entries):
            name = markdown_line(shorten(section.name, _LONGEST_SECTION_NAME))
            lines += f"- {name}: {missing:,} of {counted(len(section.entries), 'page')}\n"
    return f"\n---\n\n# Left out of this file\n\n{lines}- The targets of links\n\n{where_the_rest_is}\n"
