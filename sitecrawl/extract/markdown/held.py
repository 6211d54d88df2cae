"""Text that must reach the Markdown exactly is held aside while a converter runs, and a token stands in for it."""

import re

from sitecrawl.web.text import markdown_url

# Noncharacters, which `visible` removes from a page's own text.
OPEN, CLOSE = "\ufdd0", "\ufdd1"

_TOKEN = re.compile(f"{OPEN}(\\d+){CLOSE}")
_TARGET = re.compile(r"\]\((\d+)\)")
_CONTAINERS = re.compile(r"(?: *(?:>|-|\d+\.)(?: |$))* *")
_ESCAPED = re.compile(r"\\.")


class Held:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self.urls: list[str] = []

    def text(self, markdown: str) -> str:
        self.texts.append(markdown)
        return f"{OPEN}{len(self.texts) - 1}{CLOSE}"

    def escapes(self, markdown: str) -> str:
        """Hold each backslash escape, so that a converter neither adds to it nor undoes it."""
        return _ESCAPED.sub(lambda escape: self.text(escape[0]), markdown) if "\\" in markdown else markdown

    def url(self, url: str) -> int:
        self.urls.append(url)
        return len(self.urls) - 1

    def restore(self, converted: str) -> str:
        parts = _TARGET.split(converted)
        parts[1::2] = [f"]({markdown_url(self.urls[int(number)])})" for number in parts[1::2]]
        lines = "".join(parts).split("\n")
        return "\n".join([self._restore_line(line) if OPEN in line else line.rstrip() for line in lines])

    def _restore_line(self, line: str) -> str:
        parts = _TOKEN.split(line.rstrip())
        parts[1::2] = [self.texts[int(number)] for number in parts[1::2]]
        restored = "".join(parts)
        if "\n" not in restored:
            return restored
        # Each further line stays inside the lists and quotes that the first is in.
        containers = _CONTAINERS.match(line)
        if not containers or not containers[0]:
            return restored
        indent = re.sub(r"[^>]", " ", containers[0])
        first, *rest = restored.split("\n")
        return "\n".join([first, *(indent + more if more else indent.rstrip() for more in rest)])
