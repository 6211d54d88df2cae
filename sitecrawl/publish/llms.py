"""llms.txt and llms-full.txt, by llmstxt.org, in the subset that its reference parser reads."""

from sitecrawl.models import PublishedPage
from sitecrawl.publish.outline import Entry, Outline
from sitecrawl.web.text import escape_inline, markdown_line, markdown_link


def heading(outline: Outline) -> str:
    return f"# {markdown_line(outline.name)}\n\n> {markdown_line(outline.summary)}\n"


def index(outline: Outline) -> str:
    sections = (
        f"\n## {markdown_line(name)}\n\n{''.join(map(_line, entries))}" for name, entries in outline.sections.items()
    )
    return f"{heading(outline)}\n{markdown_line(outline.details)}\n{''.join(sections)}"


def full_text(page: PublishedPage) -> str:
    """A page as it stands in llms-full.txt, where its title replaces its own h1."""
    body = page.markdown.partition("\n")[2].lstrip("\n") if page.markdown.startswith("# ") else page.markdown
    return f"\n---\n\n# {markdown_line(page.title)}\n\nSource: {page.url}\n" + (f"\n{body}\n" if body else "")


def _line(entry: Entry) -> str:
    note = f": {escape_inline(entry.note)}" if entry.note else ""
    return f"- {markdown_link(entry.title, entry.page.url)}{note}\n"
