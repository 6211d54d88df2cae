"""Whether a page is an app shell, empty until its scripts run. That is judged by its main content."""

import re
from typing import NamedTuple, Self

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import first_text
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Page
from sitecrawl.text.markdown import heading_level, without_images

_SCRIPTS = "script:not([type]), script:is([type=''], [type=module i], [type*=javascript i], [type*=babel i])"
# The elements into which frameworks draw an app.
_MOUNTS = (
    "app-root, redoc, [ng-app], div:is(#root, #__next, #__nuxt, #___gatsby, #svelte, #swagger-ui, #application, #app,"
    "[id$=-root], [id$=-app])"
)
_PLACEHOLDER = re.compile(
    r"\W*(?:(?:loading|please wait|one moment|redirecting)\b[^.]{0,40}\W*)*"
    r"|[^.\n]{1,40}(?:\.\.\.|…)"
    r"|.{0,200}(?:enable|requires?|needs?|turn on|without) javascript.{0,200}|.{0,100}javascript (?:is|must).{0,200}",
    re.IGNORECASE | re.DOTALL,
)
_LONGEST_PLACEHOLDER = 2000
_LONGEST_IN_A_MOUNT = 60
_WORDS_IN_A_NOTICE = 50


class AppShell(NamedTuple):
    """The signs of an app that scripts draw. They are read before standardizing removes the scripts."""

    has_scripts: bool
    has_empty_mount: bool
    has_filled_landmark: bool
    """Whether a `main` or an `article` has a paragraph or code as a child. Checked only if a mount is empty."""

    @classmethod
    def of(cls, tree: Tree) -> Self:
        if not tree.css_first(_SCRIPTS):
            return cls(has_scripts=False, has_empty_mount=False, has_filled_landmark=False)
        if not _has_an_empty_mount(tree):
            return cls(has_scripts=True, has_empty_mount=False, has_filled_landmark=False)
        text = tree.css_first(":is(main, article, [role=main]) > :is(p, pre)")
        return cls(has_scripts=True, has_empty_mount=True, has_filled_landmark=text is not None)

    def reason_to_render(self, page: Page) -> str:
        """Empty if the page needs no browser."""
        if not self.has_scripts:
            return ""
        if not page.markdown:
            return "it has scripts and no main text"
        if self._shows_a_placeholder(page):
            return "it has scripts, and its main text is a placeholder"
        if self.has_empty_mount and not self.has_filled_landmark and not _has_code_or_prose(page):
            return "it has scripts, and only menus around an empty app"
        return ""

    def _shows_a_placeholder(self, page: Page) -> bool:
        if len(page.markdown) >= _LONGEST_PLACEHOLDER:
            return False
        lines = without_images(page.markdown).split("\n")
        text = "\n".join(line for line in lines if not heading_level(line)).strip()
        if self.has_empty_mount and not text:
            return True
        shown = text or page.heading
        return bool(shown and _PLACEHOLDER.fullmatch(shown))


def _has_an_empty_mount(tree: Tree) -> bool:
    if any(map(_is_nearly_empty, tree.css(_MOUNTS))):
        return True
    return any(first_text(main) is None for main in tree.css("main, [role=main]"))


def _is_nearly_empty(mount: Node) -> bool:
    """A mount still counts as empty with a few words such as "Loading…", but not with an h1, a link or code."""
    text = mount.text().strip()
    if not text:
        return True
    return len(text) < _LONGEST_IN_A_MOUNT and not mount.css_first("h1, a, pre")


def _has_code_or_prose(page: Page) -> bool:
    if "```" in page.markdown:
        return True
    if not page.openings:
        return False
    unlinked_words = page.words * (1 - page.link_share)
    return bool(page.heading) or unlinked_words > _WORDS_IN_A_NOTICE
