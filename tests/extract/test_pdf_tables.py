"""What becomes a table, and what must not."""

import pytest
from selectolax.lexbor import LexborHTMLParser
from support.pdfs import MONO, Text, cells, grid, pdf

from sitecrawl.extract.formats.pdf import pdf_html
from sitecrawl.extract.formats.pdf.blocks import read_blocks
from sitecrawl.extract.formats.pdf.geometry import Direction
from sitecrawl.extract.formats.pdf.lines import Line, Table
from sitecrawl.extract.formats.pdf.words import Word

FEES = [["Item", "Members", "Guests"], ["Wheel", "12", "18"], ["Kiln", "", "40"], ["Glaze", "7", ""]]


def tables(*pages):
    found = LexborHTMLParser(pdf_html(pdf(*pages))).css("table")
    return [[[cell.text() for cell in row.css("th, td")] for row in table.css("tr")] for table in found]


@pytest.mark.parametrize("rules", [[grid(4)], []], ids=["ruled", "aligned"])
def test_a_table_keeps_its_empty_cells(rules):
    assert tables([*rules, *cells(FEES)]) == [FEES]


def test_a_ruled_table_may_be_drawn_column_by_column():
    assert tables([grid(4), *sorted(cells(FEES), key=lambda cell: cell.x)]) == [FEES]


def test_a_cell_of_several_lines_is_one_cell():
    rows = [["Item", "Use"], ["Kiln", "For firing"]]
    page = [grid(2, xs=(72, 220, 460), step=30, top=190), *cells(rows), Text("large pots", x=224, y=231)]
    assert tables(page) == [[["Item", "Use"], ["Kiln", "For firing large pots"]]]


def test_a_cell_that_holds_only_an_unreadable_symbol_does_not_cost_the_table():
    row = [Word("Kiln", 76, 96, b"Helvetica"), Word("\x94", 224, 229, b"Wingdings3")]
    lines = [Line([word], page=0, page_height=792, y=200, size=10, direction=Direction()) for word in row]
    table = Table([[[line] for line in lines]])
    for line in lines:
        line.table = table
    assert [block.table for block in read_blocks(lines)] == [table]


def test_rules_between_groups_of_rows_do_not_join_those_rows():
    rows = [["Item", "Members", "Guests"], *([f"Item {n}", f"{n}", f"{n + 1}"] for n in range(7))]
    assert tables([grid(4, step=40), *cells(rows)]) == [rows]


def test_labels_that_are_drawn_apart_find_their_rows():
    rows = [["Stop", "First", "Last"], ["Quay", "5.49", "18.02"], ["Mill", "5.52", "18.05"]]
    text = cells(rows)
    page = [*(cell for cell in text if cell.x > 76), Text("Note", y=700), *(cell for cell in text if cell.x == 76)]
    assert tables(page) == [rows]


def test_a_table_goes_on_over_pages_with_its_header_once():
    more = [FEES[0], ["Clay", "3", "4"], ["Apron", "1", "2"], ["Tools", "5", "6"]]
    assert tables(cells(FEES, top=60), cells(more, top=60)) == [FEES + more[1:]]


def test_another_table_on_the_next_page_stays_apart():
    hours = [["Day", "Opens", "Closes"], ["Monday", "9", "17"], ["Friday", "9", "12"]]
    assert tables(cells(FEES), cells(hours)) == [FEES, hours]


def test_a_row_of_numbers_is_no_header():
    assert tables(cells([*FEES[1:], FEES[1]]))[0][0] == ["", "", ""]


def test_a_row_of_years_is_a_header():
    rows = [["Item", "2023", "2024"], *FEES[1:]]
    assert tables(cells(rows)) == [rows]


def test_two_columns_are_a_table_unless_the_first_only_numbers_the_rows():
    steps = ["Wet the clay", "Turn the wheel", "Fire the pot"]
    named = [list(row) for row in zip(["First", "Next", "Last"], steps, strict=True)]
    numbered = [["a)", step] for step in steps]
    assert tables(cells(named)) == [named]
    assert tables(cells(numbered)) == []


@pytest.mark.parametrize(
    "page",
    [
        cells([[f"{n}.", "Wet the clay", "well"] for n in range(1, 5)], xs=(72, 110, 167)),
        [Text(f"name_{n}      = {n}      # a note", font=MONO) for n in range(4)],
        [Text(f"Chapter {'. ' * 40}{n}") for n in range(4)],
        [grid(1, xs=(72, 460), step=60), Text("A warning in a box.", y=200), Text("It has two lines.", y=212)],
    ],
    ids=["numbered list", "code", "contents", "box"],
)
def test_what_only_looks_aligned_is_no_table(page):
    assert tables(page) == []
