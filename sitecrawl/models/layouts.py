"""What a crawl has learnt about where a site's pages hold their content."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from sitecrawl.models.style_sheets import StyleSheets


class LayoutRule(NamedTuple):
    """Where the content is on the pages of one layout.

    A layout is the path of elements from `body` to the page's heading, like `body div.document article header`.
    """

    depth: int
    """The content element is this many steps down that path."""
    theme_parts: tuple[str, ...] = ()
    """The paths, from the content element, of the theme's menus and pagers inside it."""

    def __str__(self) -> str:
        return f"{self.depth}|{' '.join(self.theme_parts)}"

    @classmethod
    def parse(cls, text: str) -> Self:
        depth, parts = text.split("|")
        return cls(int(depth), tuple(parts.split()))

    def content_path(self, layout: str) -> str:
        return " ".join(layout.split()[: self.depth + 1])


class Layouts:
    """The rules of a site, by layout, and its style sheets. The layout with the most pages comes first."""

    def __init__(self, rules: Mapping[str, LayoutRule] | None = None, sheets: StyleSheets | None = None) -> None:
        self.rules = dict(rules or {})
        self.sheets = sheets or StyleSheets()

    def rule_for(self, layout: str) -> LayoutRule | None:
        """A layout with no rule borrows that of another layout, if it has the same path to the content element."""
        if not layout or layout in self.rules:
            return self.rules.get(layout)
        for other, rule in self.rules.items():
            path = rule.content_path(other)
            # A path as short as `body div` matches pages of any theme, so it proves nothing.
            if (rule.depth > 1 or "." in path) and f"{layout} ".startswith(f"{path} "):
                return rule
        return None
