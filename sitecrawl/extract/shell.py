"""Whether a page is a shell that its scripts will fill. The main content decides, not the page's length."""

import re
from typing import NamedTuple, Self

from selectolax.lexbor import LexborHTMLParser

from sitecrawl.models import Page

_SCRIPTS = "script:not([type]), script:is([type=''], [type=module i], [type*=javascript i], [type*=babel i])"
_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #swagger-ui, app-root, redoc, main, [ng-app], [role=main]"
)
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:loading|please wait|one moment|redirecting)\b[^.]{0,40}\W*)*"
    r"|.{0,200}(?:enable|requires?|needs?|turn on|without) javascript.{0,200}|.{0,100}javascript (?:is|must).{0,200}",
    re.IGNORECASE | re.DOTALL,
)
_HEADINGS_AND_IMAGES = re.compile(r"^#+ .*|!\[[^\]]*\]\([^)]*\)", re.MULTILINE)
_LONGEST_PLACEHOLDER = 2000


class Shell(NamedTuple):
    """What must be seen before the tree is rewritten."""

    has_scripts: bool
    has_empty_mount: bool
    has_filled_landmark: bool

    @classmethod
    def of(cls, tree: LexborHTMLParser) -> Self:
        if not tree.css_first(_SCRIPTS):
            return cls(has_scripts=False, has_empty_mount=False, has_filled_landmark=False)
        mounts = [node.text().strip() for node in tree.css(_MOUNTS)]
        is_empty = any(len(text) < _LONGEST_PLACEHOLDER and _PLACEHOLDER.fullmatch(text) for text in mounts)
        return cls(True, is_empty, tree.css_first(":is(main, article, [role=main]) :is(p, li, pre, td)") is not None)

    def reason_to_render(self, page: Page) -> str:
        if not self.has_scripts:
            return ""
        if not page.markdown:
            return "it has scripts and no main text"
        if len(page.markdown) < _LONGEST_PLACEHOLDER:
            text = _HEADINGS_AND_IMAGES.sub("", page.markdown).strip()
            if _PLACEHOLDER.fullmatch(text or page.heading or "x") or (self.has_empty_mount and not text):
                return "it has scripts, and its main text is a placeholder"
        if self.has_empty_mount and not (self.has_filled_landmark or page.openings or "```" in page.markdown):
            return "it has scripts, and only menus around an empty app"
        return ""
