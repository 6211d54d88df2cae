"""A bar of links that a manual laid out with tables repeats above each section. It has no landmark, and no class."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.cuts import Cut, parts_dropped_as
from sitecrawl.extract.dom import select, text_of
from sitecrawl.extract.markdown.tables import rows_of
from sitecrawl.extract.suspects import Suspects

_FEWEST_LINKS_IN_A_BAR = 3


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
