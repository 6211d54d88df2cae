"""The lines of llms.txt and llms-full.txt, by llmstxt.org, in the subset that its reference parser reads."""

import json
from collections.abc import Iterable

from sitecrawl.models import PageKind, PublishedPage
from sitecrawl.text.markdown import LINK_TARGET
from sitecrawl.text.plain import escape_inline, letters_of, markdown_line, markdown_link, one_line


def heading(name: str, summary: str) -> str:
    return f"# {markdown_line(name)}\n\n> {markdown_line(summary)}\n"


def section(name: str, lines: Iterable[str]) -> str:
    return f"\n## {markdown_line(name)}\n\n{''.join(lines)}"


def link_line(title: str, url: str, note: str) -> str:
    link = markdown_link(title, url)
    return f"- {link}: {escape_inline(one_line(note))}\n" if note else f"- {link}\n"


def full_text(page: PublishedPage, version: str = "") -> str:
    """One page of llms-full.txt. `version` is empty for a page of the main version."""
    source = f"Source: {page.url}\n" + (f"Version: {escape_inline(version)}\n" if version else "")
    return f"\n---\n\n# {markdown_line(page.title)}\n\n{source}{_byline(page)}{_body(page)}"


def _byline(page: PublishedPage) -> str:
    if page.kind != PageKind.ARTICLE:
        return ""
    facts = {"Published": (page.published or "")[:10], "Authors": ", ".join(page.authors)}
    return "".join(f"{name}: {escape_inline(one_line(value))}\n" for name, value in facts.items() if value)


def markdown_copy(page: PublishedPage, index_url: str) -> str:
    facts = {"title": page.title, "url": page.url, "description": page.description}
    facts |= {"language": page.language or "", "lastmod": page.lastmod or ""}
    # A JSON string is a YAML string.
    front = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in facts.items() if value)
    pointer = f"> For an index of this site's pages, see {markdown_link('llms.txt', index_url)}."
    return f"---\n{front}---\n\n{pointer}\n\n# {markdown_line(page.title)}\n{_body(page)}"


def _body(page: PublishedPage) -> str:
    """The page's text without its h1, which the title replaces. An h1 that says more than the title becomes an h2."""
    body = page.markdown
    if body.startswith("# "):
        first_line, _, rest = body.partition("\n")
        is_in_the_title = letters_of(LINK_TARGET.sub("", first_line)) in letters_of(page.title)
        body = rest.lstrip("\n") if is_in_the_title else f"#{body}"
    return f"\n{body}\n" if body else ""
