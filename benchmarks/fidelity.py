"""How much of a manual's text and code a tool's Markdown keeps, and how much else it holds."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

# Both manuals' themes mark the author's text plainly: Sphinx puts it in one box, and DocBook between two bars.
CONTENT = ("div.body[role=main]", "body")
FURNITURE = (".headerlink", ".footnote-reference", ".navheader", ".navfooter")
NOT_TEXT = ("script", "style", "svg", "noscript", "template", "math")
BREAKS = "blockquote, br, caption, dd, div, dt, h1, h2, h3, h4, h5, h6, hr, li, p, pre, section, sup, td, th"
ALERT_OR_FOOTNOTE = re.compile(r"\[(?:![A-Z]+|\^\w+)\]:?")
ENDS = 30

MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text))).lower()


def paragraphs(root: LexborNode) -> list[tuple[str, int]]:
    """The letters of each, and its length."""
    for node in root.css(BREAKS):
        node.insert_before("\x1f")
        node.insert_after("\x1f")
    texts = (" ".join(text.split()) for text in root.text().split("\x1f"))
    return [(key, len(text)) for text in texts if (key := letters(text))]


def code_in(root: LexborNode) -> set[str]:
    """Each block, with its lines and their indents."""
    blocks = (pre.text().replace("\xa0", " ").split("\n") for pre in root.css("pre"))
    return {"\n".join(map(str.rstrip, lines)).strip("\n") for lines in blocks} - {""}


def shares(sizes: Counter[str]) -> tuple[float, float]:
    """The share of the author's text that was kept, and the share of the Markdown that is noise."""
    kept = sizes["kept"] / max(1, sizes["kept"] + sizes["lost"])
    return kept, sizes["noise"] / max(1, sizes["noise"] + sizes["own"])


class Manual:
    def __init__(self, folder: Path, content: Sequence[str] = CONTENT, furniture: Sequence[str] = FURNITURE) -> None:
        self._code: set[str] = set()
        self._pages: dict[str, list[tuple[str, int]]] = {}
        for file in filter(Path.is_file, folder.rglob("*.html")):
            tree = LexborHTMLParser(file.read_bytes())
            self._code |= code_in(tree.body) if tree.body else set()
            for node in reversed(tree.css(", ".join([*NOT_TEXT, *furniture]))):
                node.decompose()
            if element := next(filter(None, map(tree.css_first, content)), None):
                self._pages[file.relative_to(folder).as_posix()] = paragraphs(element)
        self._pages_with = Counter(key for page in self._pages.values() for key in dict(page))

    def file_at(self, path: str) -> str:
        """The file that a static host serves for a URL's path."""
        path = unquote(path)
        names = (f"{path}.html", f"{path}/index.html", f"{path}index.html")
        return next((name for name in names if name in self._pages), path)

    def sizes(self, markdown_by_path: Mapping[str, str]) -> Counter[str]:
        """Text is counted in whole paragraphs, by their letters and digits. One that most pages have may go or stay."""
        sizes = Counter[str]()
        for path in markdown_by_path.keys() & self._pages.keys():
            body = LexborHTMLParser(MARKDOWN.render(ALERT_OR_FOOTNOTE.sub("", markdown_by_path[path]))).body
            wanted, written = self._pages[path], paragraphs(body)
            all_wanted, all_written = ("".join(key for key, _ in page) for page in (wanted, written))
            for key, size in wanted:
                if len(key) > 2 and self._pages_with[key] <= len(self._pages) / 2:
                    sizes["kept" if key in all_written else "lost"] += size
            for key, size in written:
                sizes["own" if key[:ENDS] in all_wanted or key[-ENDS:] in all_wanted else "noise"] += size
        return sizes

    def score(self, markdown_by_path: Mapping[str, str]) -> str:
        code = set()
        for path in markdown_by_path.keys() & self._pages.keys():
            code |= code_in(LexborHTMLParser(MARKDOWN.render(markdown_by_path[path])).body)
        kept, noise = shares(self.sizes(markdown_by_path))
        return f"text kept {kept:7.2%}, noise {noise:6.2%}, code kept {len(code & self._code) / len(self._code):6.1%}"
