"""The markdownify converters, with the rules that make their output read back exactly."""

from typing import TYPE_CHECKING, Any

import markdownify
from bs4.element import NavigableString, PageElement, Tag

from sitecrawl.extract.markdown import syntax
from sitecrawl.text.plain import markdown_url

# markdownify's type stubs leave out the methods that a subclass overrides.
if TYPE_CHECKING:
    Markdownify = Any
else:
    Markdownify = markdownify.MarkdownConverter

_VERBATIM = {"code", "math", "markdown"}
# For each element that holds only inline content, what markdownify adds to the `parent_tags` of its children.
_WITHIN_A_LINE = {
    **{name: {name} for name in ("p", "a", "em", "strong", "del")},
    **{name: {name, "_inline"} for name in ("td", "th")},
    "code": {"code", "_noformat"},
}
_STARTS_WITHOUT_A_GAP = ("p", "pre", "math", "hr")
_HOLD_ROWS_OR_ITEMS = ("ul", "ol", "table", "tr")


class MarkdownConverter(Markdownify):  # type: ignore[misc]
    """Writes a page's main content as Markdown. Subclass it as you would markdownify's, and pass `--converter`."""

    class DefaultOptions(markdownify.MarkdownConverter.DefaultOptions):  # type: ignore[name-defined,misc]
        """Override these in a nested class named `Options`."""

        bullets = "-"
        heading_style = markdownify.ATX

    class Options:
        """What differs from `DefaultOptions`."""

    def process_tag(self, node: Tag, parent_tags: set[str]) -> str:
        """Elements with only inline content skip markdownify's handling of blank lines between blocks."""
        if node.name not in _WITHIN_A_LINE:
            return str(super().process_tag(node, parent_tags))
        inside = parent_tags | _WITHIN_A_LINE[node.name]
        text = "".join([self.process_element(child, inside) for child in node.contents])
        convert = self.get_conv_fn_cached(node.name)
        return convert(node, text, parent_tags=parent_tags) if convert else text

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        """White space is already normalized. Only what CommonMark would read as markup is escaped."""
        text = str(el)
        if not _VERBATIM.isdisjoint(parent_tags) or not syntax.may_need_escaping(words := text.strip(" ")):
            return text
        before, after = el.previous_sibling, el.next_sibling
        is_outermost = _name(el.parent) not in ("a", "em", "strong", "del")
        ends_line = is_outermost and (after is None or _name(after) in ("ul", "ol"))
        markdown = syntax.escaped(
            words,
            _context(parent_tags),
            in_link="a" in parent_tags,
            starts_line=is_outermost if before is None else _name(before) == "br",
            ends_line=ends_line,
            is_touched=not ends_line and text[-1] != " ",
        )
        return text.replace(words, markdown, 1)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"[{text}]({markdown_url(str(el['href']))})"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return syntax.image(str(el.get("alt", "")), str(el["src"]), _context(parent_tags))

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if _context(parent_tags) == "cell":
            return syntax.LINE_BREAKS["cell"]
        return str(super().convert_br(el, text, parent_tags))

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text
        return syntax.with_pipes_escaped(syntax.code_span(text), _context(parent_tags))

    def convert_markdown(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """A footnote's mark or a task's box, which is Markdown already."""
        return syntax.with_pipes_escaped(text, _context(parent_tags))

    def convert_math(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.get("display") == "block":
            return f"\n\n{syntax.formula(text, is_display=True)}\n\n"
        return syntax.with_pipes_escaped(syntax.formula(text, is_display=False), _context(parent_tags))

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The stock fence is always three backticks long, so code that holds three would end it."""
        code = el.contents[0]
        classes = code.get_attribute_list("class") if isinstance(code, Tag) else []
        language = next((name.removeprefix("language-") for name in classes if name.startswith("language-")), "")
        if callback := self.options["code_language_callback"]:
            language = callback(el) or language
        return f"\n\n{syntax.fenced(text, language or self.options['code_language'])}\n\n"

    def convert_hr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The stock `---` would look like the separator between pages in llms-full.txt."""
        return f"\n\n{syntax.RULE}\n\n"

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        has_gap = _name(el.contents[0]) not in _STARTS_WITHOUT_A_GAP
        markdown = syntax.quoted(text.strip("\n"), str(el.get("data-callout", "")), has_gap)
        return f"\n\n{markdown}\n\n"

    # The stock rules for lists and rows search all of an element's siblings, which is quadratic.

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        is_under_a_line = _name(el.parent) == "li" and _is_inline(el.previous_sibling)
        return f"\n{text}" if is_under_a_line else f"\n\n{text}\n"

    convert_ol = convert_ul

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        marker = f"{el['value']}. " if el.has_attr("value") else f"{self.options['bullets'][0]} "
        is_loose = el.parent is not None and el.parent.has_attr("data-loose")
        return syntax.list_item(marker, text.strip("\n")) + ("\n\n" if is_loose else "\n")

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.previous_sibling is None:
            return f"|{text}\n|{' --- |' * len(el.contents)}\n"
        return f"|{text}\n"


class WholeLineConverter(MarkdownConverter):
    """The default converter. It only lays out blocks: `soup_of_whole_lines` has written each line as Markdown."""

    def process_tag(self, node: Tag, parent_tags: set[str]) -> str:
        """Skips markdownify's handling of blank lines unless the element holds several blocks."""
        name, children = node.name, node.contents
        if len(children) == 1 and isinstance(children[0], NavigableString):
            text = str(children[0])
        elif len(children) <= 1 or name in _HOLD_ROWS_OR_ITEMS:
            inside = parent_tags | {name}
            text = "".join([self.process_element(child, inside) for child in children])
        else:
            return super().process_tag(node, parent_tags)
        return str(self.get_conv_fn_cached(name)(node, text, parent_tags=parent_tags))

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        return str(el)


def _name(node: PageElement | None) -> str | None:
    return getattr(node, "name", None)


def _is_inline(node: PageElement | None) -> bool:
    if isinstance(node, Tag):
        return node.name in ("a", "em", "strong", "del", "img", *_VERBATIM) and not node.has_attr("display")
    return node is not None


def _context(parent_tags: set[str]) -> syntax.Context:
    if "_inline" not in parent_tags:
        return "paragraph"
    return "cell" if "table" in parent_tags else "heading"
