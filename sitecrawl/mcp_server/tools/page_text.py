"""A page's Markdown, or one section of it, in parts that fit a reply."""

from sitecrawl.mcp_server.replies import MAX_BYTES, Quoting, paginate
from sitecrawl.publish.places import Places
from sitecrawl.publish.writers.chunks import packed
from sitecrawl.text.plain import BYTES_PER_TOKEN

# A character takes up to four bytes, so a part always fits a reply.
_PART_CHARS = MAX_BYTES // 4
_PART_TOKENS = _PART_CHARS // BYTES_PER_TOKEN


class PageText(Quoting):
    """A page, or one section of it."""

    url: str
    title: str
    sections: list[str]
    untrusted_markdown: str


def page_text(url: str, title: str, places: Places, section: str | None, cursor: str | None) -> PageText:
    """`section` is an anchor, a heading or a term. Only a whole page comes with the names of its sections."""
    text = places.part(section) if section else "\n".join(places.lines)
    names = [] if section else places.names()
    # `packed` never cuts a code block, so a long one is cut here.
    parts = [part[n : n + _PART_CHARS] for part in packed(text, _PART_TOKENS) for n in range(0, len(part), _PART_CHARS)]
    shown, following = paginate(parts, cursor)
    return PageText(url=url, title=title, sections=names, untrusted_markdown="\n\n".join(shown), next_cursor=following)
