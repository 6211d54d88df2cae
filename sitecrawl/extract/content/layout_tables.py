"""The theme of a site that is laid out with tables. It has no landmarks, and seldom a class."""

from itertools import takewhile

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, parts_dropped_as
from sitecrawl.extract.dom import HEADINGS, Run, ancestors, retag, runs_of, select, size_of, text_of
from sitecrawl.extract.markdown.tables import is_layout, rows_of
from sitecrawl.extract.suspects import Suspects
from sitecrawl.text.sentences import ends_a_sentence, sentence_ends

_LONGEST_BANNER = 250
_FEWEST_LINKS_IN_A_BAR = 3


def cut_banner(region: Node, heading: Node, title: str, suspects: Suspects) -> None:
    """A small table may hold the site's logos and name, and after them the page's heading."""
    above = takewhile(lambda node: node.mem_id != region.mem_id, ancestors(heading))
    tables = [node for node in above if node.tag == "table"]
    if not tables or size_of(tables[-1]) > _LONGEST_BANNER or not is_layout(tables[-1]):
        return
    banner = tables[-1]
    if heading.tag in HEADINGS[1:] and text_of(heading) in title:
        # The h1 beside it is the site's name. It loses its rank here, but its text only goes with proof.
        for name in select(banner, "h1"):
            suspects.doubt_heading(name)
            retag(name, "div")
    suspects.doubt_pictures(banner)
    node = heading
    while node.mem_id != banner.mem_id and node.parent is not None:
        runs = _runs_before(node)
        suspects.cut_among(runs, Cut.BANNER, notices=list(filter(_has_a_sentence, runs)))
        node = node.parent


def _runs_before(node: Node) -> list[Run]:
    runs = runs_of(node.parent or node, apart=node)
    return list(takewhile(lambda run: run[0].mem_id != node.mem_id, runs))


def _has_a_sentence(run: Run) -> bool:
    text = " ".join("".join(node.text() for node in run).split())
    return ends_a_sentence(text) or any(sentence_ends(text))


def cut_repeated_bars(root: Node, suspects: Suspects) -> None:
    """The row of links that was cut from the top of the page may stand above each of its sections too."""
    bars = list(filter(_is_a_bar, select(root, "table")))
    head = root.parser.head
    if not bars or head is None:
        return
    parts = [*parts_dropped_as(head, Cut.THEME_PART), *parts_dropped_as(head, Cut.BESIDE_REGION)]
    cut_bars = [_cells_of(bar) for part in parts for bar in filter(_is_a_bar, part.css("table"))]
    for bar in bars:
        if _cells_of(bar) in cut_bars:
            suspects.cut(bar, Cut.REPEATED_BAR)


def _is_a_bar(table: Node) -> bool:
    first_row = table.css_first("tr")
    if first_row is None or len(first_row.css("a[href]")) < _FEWEST_LINKS_IN_A_BAR:
        return False
    return len(rows_of(table)) == 1


def _cells_of(bar: Node) -> list[str]:
    return [text_of(cell) or _picture_in(cell) for cell in rows_of(bar)[0]]


def _picture_in(cell: Node) -> str:
    picture = cell.css_first("img")
    return picture.attrs.sget("src") if picture else ""
