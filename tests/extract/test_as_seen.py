"""What a visitor reads, where the meaning is in a style sheet, an icon or an attribute."""

import pytest
from support.pages import prose

from sitecrawl import convert

LONG = prose("long", 40)
CROSS_PATH = "M6 18L18 6M6 6l12 12"


@pytest.fixture(params=["markdownify", "native"])
def read(request):
    def read(body, css=""):
        text = f"<!doctype html><style>{css}</style><main><h1>Studio</h1><p>{prose(1)}</p>{body}</main>"
        markdown = convert(text, url="https://a.example/", converter=request.param).markdown
        return markdown.partition(prose(1))[2].strip()

    return read


@pytest.mark.parametrize(
    "hidden",
    [
        '<span class="off">Sold out</span>',
        '<div class="off"><div>Thanks, your place is booked.</div></div>',
        f'<div class="off modal"><h2>Leaving?</h2><p>{LONG}</p></div>',
        f'<div class="off">**Open** daily. {prose(1)}</div>',
    ],
    ids=["badge", "message", "dialog", "raw copy"],
)
def test_what_a_sheet_hides_goes_if_it_is_a_state_a_dialog_or_a_copy(read, hidden):
    assert read(f"<p>Open daily.</p>{hidden}", ".off {display: none}") == "Open daily."


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        (f'<div class="off">{LONG}</div>', LONG),
        (f'<div class="off">{prose(1)} Closed on 25 December.</div>', "Closed on 25 December."),
        ('<button aria-controls="a">Price</button><div id="a" class="off">£4</div>', "£4"),
        ('<select><option value="fr">France</select><div id="fr" hidden>Call Paris</div>', "Call Paris"),
        ('<div class="off on">First slide</div><div class="off">Second slide</div>', "Second slide"),
        ('<div class="off"><pre>npm install kiln</pre></div>', "npm install kiln"),
        ('<p><span>£5 a month</span> <span class="off">£50 a year</span></p>', "£50 a year"),
        ('<p class="faded">Fired twice</p>', "Fired twice"),
    ],
    ids=[
        "long text",
        "copy with more",
        "controlled",
        "chosen from a list",
        "one of several panels",
        "code",
        "another price",
        "about to fade in",
    ],
)
def test_other_text_that_a_sheet_hides_stays(read, body, kept):
    assert kept in read(body, ".off {display: none} .on {display: block} .faded {visibility: hidden}")


def test_a_builders_class_holds_where_there_is_no_sheet_and_yields_to_one(read):
    body = '<p>Places left <span class="w-condition-invisible">Cancelled</span></p>'
    assert read(body) == "Places left"
    assert read(body, "span {display: inline}") == "Places left Cancelled"


@pytest.mark.parametrize(
    ("body", "css", "expected"),
    [
        ("<p>$19<span class=c>99</span></p>", ".c {vertical-align: super}", "$19^99"),
        ("<p>120<sup>1,2</sup></p>", "", "120^1,2"),
        ("<p><span>Make</span><span>pots</span></p>", "span {margin-right: .5em}", "Make pots"),
        ("<p><span>P</span><span>o</span><span>t</span></p>", "p {display: flex}", "Pot"),
        ("<p><span>$</span><span>19</span><span>/mo</span></p>", "p {display: flex}", "$19/mo"),
        ("<h2><div>Make</div><div>pots</div></h2>", "h2 div {display: inline-block}", "## Make pots"),
        ("<p><span>Leeds</span><span>York</span></p>", "span {display: block}", "Leeds\n\nYork"),
        ("<p><span class=was>£9</span> £7</p>", ".was {text-decoration: line-through}", "~~£9~~ £7"),
        ("<p>Only <span class=i>warm</span></p>", ".i {font-style: italic}", "Only *warm*"),
        ('<b style="font-weight:normal">Open <span style="font-weight:700">only</span></b>', "", "Open **only**"),
        ("<p class=a>Mill Lane\nLeeds</p>", ".a {white-space: pre-line}", "Mill Lane  \nLeeds"),
    ],
)
def test_text_reads_as_it_is_laid_out(read, body, css, expected):
    assert read(body, css) == expected


def test_a_carousels_clones_appear_once_and_in_their_own_order(read):
    slides = [("Two", "slide clone"), ("One", "slide"), ("Two", "slide"), ("One", "slide clone")]
    assert read("".join(f'<div class="{name}">{text}</div>' for text, name in slides)) == "One\n\nTwo"


def test_a_line_that_the_author_wrote_twice_stays(read):
    assert read("<div>Fire again</div><div>Fire again</div>") == "Fire again\n\nFire again"


@pytest.mark.parametrize(
    ("attributes", "shown", "expected"),
    [
        ('data-to-value="840"', "0", "840"),
        ('class="counter" data-target="840"', "312", "840"),
        ('data-count="1200"', "1.2k", "1.2k"),
        ('data-number="7"', "3", "3"),
    ],
)
def test_a_counter_gives_its_final_figure(read, attributes, shown, expected):
    assert read(f"<p><span {attributes}>{shown}</span> pupils</p>") == f"{expected} pupils"


@pytest.mark.parametrize(
    ("tick", "cross"),
    [
        ('<svg class="lucide lucide-check"></svg>', '<svg class="lucide lucide-x"></svg>'),
        ('<i class="fa fa-check"></i>', '<i class="fa fa-times"></i>'),
        ('<img src="/6a1_check.svg" alt="">', '<img src="/6a2_close.svg" alt="">'),
        ('<i class="material-icons">done</i>', '<i class="material-icons">close</i>'),
        ('<svg data-icon="check"></svg>', f'<svg><path d="{CROSS_PATH}"/></svg>'),
    ],
)
def test_a_tick_and_a_cross_tell_items_apart(read, tick, cross):
    assert (
        read(f"<ul><li>{tick}<span>Wheel</span></li><li>{cross} Kiln</li></ul>").replace("  ", " ")
        == "- ✓ Wheel\n- ✗ Kiln"
    )


def test_a_cross_that_a_sheet_draws_is_written(read):
    assert read('<ul><li>Wheel<li class="off">Kiln</ul>', '.off::before {content: "\\2717"}') == "- Wheel\n- ✗ Kiln"


def test_ticks_before_all_items_are_only_bullets(read):
    tick = '<i class="fa fa-check"></i>'
    assert read(f"<ul><li>{tick}Wheel</li><li>{tick}Kiln</li></ul>") == "- Wheel\n- Kiln"


def test_an_icon_alone_in_a_cell_is_its_value(read):
    table = '<table><tr><th>Plan<th>Kiln<tr><td>Taster<td><i class="bi bi-x"></i></table>'
    assert "| Taster | ✗ |" in read(table)


def test_code_that_is_broken_into_lines_is_a_block(read):
    code = "<code>sig<br>\n&nbsp;&nbsp;<b>type</b>&nbsp;t<br>\nend</code>"
    assert read(code) == "```\nsig\n  type t\nend\n```"


def test_code_that_only_ends_in_a_break_stays_a_span(read):
    assert read("<p>Run <code>make<br></code></p>") == "Run `make`"


def cell_with(read, *paths):
    icon = "".join(f'<path d="{path}"/>' for path in paths)
    return read(f"<table><tr><th>Plan<th>Kiln<tr><td>Taster<td><svg>{icon}</svg></table>")


@pytest.mark.parametrize("paths", [["M6 18L18 6M6 6l12 12"], ["M18 6 6 18", "m6 6 12 12"], ["m4.5 4.5 7 7m0-7-7 7"]])
def test_two_lines_that_cross_are_a_cross(read, paths):
    assert "| Taster | ✗ |" in cell_with(read, *paths)


@pytest.mark.parametrize(
    "path",
    ["M4 12L9 17M9 17L20 6", "M12 5L12 19M5 12L19 12", "M5 9L19 9M5 15L19 15"],
    ids=["tick", "plus", "equals"],
)
def test_two_other_lines_are_no_cross(read, path):
    assert "✗" not in cell_with(read, path)


PLANS = [["", "Taster", "Member"], ["Firings", "1", "4"], ["Guests", "", "2"]]


def test_rows_of_boxes_under_a_header_are_a_table(read):
    rows = "".join(f"<div class=row>{''.join(f'<div>{cell}</div>' for cell in row)}</div>" for row in PLANS)
    assert "| Guests |  | 2 |" in read(rows, ".row {display: flex}")


def test_one_grid_with_a_header_row_is_a_table(read):
    cells = "".join(f'<div class="{"" if at else "head"}">{cell}</div>' for at, row in enumerate(PLANS) for cell in row)
    css = ".plans {display: grid; grid-template-columns: 2fr repeat(2, minmax(0, 1fr))}"
    assert "| Guests |  | 2 |" in read(f"<div class=plans>{cells}</div>", css)


def test_rows_of_cards_are_no_table(read):
    row = "<div class=row><div>Jugs</div><div>Bowls</div><div>Plates</div></div>"
    assert "|" not in read(row * 3, ".row {display: flex}")


def test_lines_that_are_added_and_removed_make_a_diff(read):
    lines = [("line diff remove", "heat = 900"), ("line diff add", "heat = 1200"), ("line", "start()")]
    code = "\n".join(f'<span class="{name}"><span>{text}</span></span>' for name, text in lines)
    assert read(f'<pre class="language-py">{code}</pre>') == "```diff\n-heat = 900\n+heat = 1200\n start()\n```"


@pytest.mark.parametrize(
    ("code", "expected"),
    [('<span class="deleted">-old</span>\n new', "-old\n new"), ("heat = <ins>1200</ins>", "heat = 1200")],
    ids=["a diff already", "part of a line"],
)
def test_other_marked_code_stays_as_it_is(read, code, expected):
    assert read(f"<pre>{code}</pre>") == f"```\n{expected}\n```"


LINES = ["def fire():", "", "    return 1"]
FENCED = "def fire():\n\n    return 1\n```"


def test_code_set_as_rows_is_one_block_without_its_numbers(read):
    rows = (f'<tr><td><span data-line-number="{at}"></span><td><code>{line}</code>' for at, line in enumerate(LINES, 1))
    assert read(f"<table>{''.join(rows)}</table>") == f"```\n{FENCED}"


def test_a_numbered_table_of_commands_stays_a_table(read):
    assert "| 2 | `fire` |" in read("<table><tr><td>1<td><code>load</code><tr><td>2<td><code>fire</code></table>")


def test_code_set_as_a_div_for_each_line_is_one_block(read):
    lines = "".join(f"<div>{line or '<br>'}</div>" for line in LINES)
    body = f'<div><div><div>1</div><div>2</div><div>3</div></div><div class=c data-x-lang="python">{lines}</div></div>'
    assert read(body, ".c {font-family: monospace; white-space: pre}") == f"```python\n{FENCED}"


@pytest.mark.parametrize(
    ("box", "kind"),
    [
        ('<div class="xy-callout xy-callout--warning"><div class="xy-callout__content">{}</div></div>', "WARNING"),
        ('<div class="hint hint-danger">{}</div>', "CAUTION"),
        ('<div role="note">{}</div>', "NOTE"),
        ("<div><div>💡</div><div>{}</div></div>", "TIP"),
        ('<div class="notion-callout"><span>⚠️</span><div>{}</div></div>', "WARNING"),
    ],
)
def test_a_callout_is_known_by_its_classes_its_role_or_its_icon(read, box, kind):
    assert read(box.format("Mind the door.")) == f"> [!{kind}]\n> Mind the door."


@pytest.mark.parametrize("classes", ["product product-info", "btn btn-warning", "footnote", "text-warning"])
def test_a_word_for_a_kind_alone_makes_no_callout(read, classes):
    assert read(f'<div class="{classes}">Mind the door.</div>') == "Mind the door."


def test_a_button_in_code_with_breaks_is_not_part_of_the_code(read):
    assert "Copy" not in read("<code>make<br>make install<button>Copy</button></code>")
