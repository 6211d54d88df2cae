import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser
from support.pdfs import BOLD, MONO, SCAN, Text, pdf

import sitecrawl
from sitecrawl.extract.errors import UnreadableError
from sitecrawl.extract.formats.pdf import MAX_PDF_PAGES, pdf_html
from sitecrawl.extract.formats.pdf.spelling import clean, count_words, join_lines
from sitecrawl.models import Outcome

FULL = "The crawler reads the pages of a site one after another and"
REST = "writes down what it finds."
SENTENCE = f"{FULL} {REST}"
PROSE = [FULL, REST, ""]
BODIES = ["Apples are red.", "Pears are green.", "Plums are blue."]


def texts(body, selector="body > *"):
    return [node.text() for node in LexborHTMLParser(pdf_html(body)).css(selector)]


def headings(body):
    return [(node.tag, node.text()) for node in LexborHTMLParser(pdf_html(body)).css("h1, h2, h3, h4, h5, h6")]


def refusal(body):
    with pytest.raises(UnreadableError) as raised:
        pdf_html(body)
    return raised.value


def test_lines_are_joined_and_a_gap_starts_a_paragraph():
    assert texts(pdf([*PROSE, *PROSE])) == [SENTENCE, SENTENCE]


def test_an_indent_starts_a_paragraph():
    assert texts(pdf([FULL, f"{FULL}.", Text(FULL, x=90), REST])) == [f"{FULL} {FULL}.", SENTENCE]


def test_short_lines_stay_apart():
    address = ["Ada Lovelace", "12 Mill Road", "London"]
    assert texts(pdf(address)) == address


def test_a_paragraph_goes_on_in_the_next_column():
    page = [Text("Left.", x=20, y=100), Text(FULL, x=20, y=130), Text(REST, x=320, y=100), Text("Right.", x=320, y=130)]
    assert texts(pdf(page)) == ["Left.", SENTENCE, "Right."]


def test_a_paragraph_goes_on_past_a_footnote_to_the_next_page():
    assert texts(pdf([FULL, Text("1 A note.", size=8, y=700)], [REST])) == [SENTENCE, "1 A note."]


@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "joined"),
    [
        ("docu-", "ments", "", "documents"),
        ("e-", "mail", "Send e-mail.", "e-mail"),
        ("well-", "known", "It is known well.", "well-known"),
        ("some-", "thing", "Some thing is something.", "something"),
        ("non-", "English", "", "non-English"),
        ("up-to-", "date", "", "up-to-date"),
        ("https://example.", "com/docs", "", "https://example.com/docs"),
    ],
)
def test_a_word_divided_by_a_line_break_is_made_whole(end, start, elsewhere, joined):
    assert texts(pdf([f"{FULL} {end}", f"{start} too.", "", elsewhere]))[0] == f"{FULL} {joined} too."


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["日本", "語"], "日本語"),
        (["日本", "Japan"], "日本 Japan"),
        (["See https://a.example/", "Then go on."], "See https://a.example/ Then go on."),
        (["A dash -", "stays."], "A dash - stays."),
        (["A car is no pet, nor a car-", "pet."], "A car is no pet, nor a carpet."),
    ],
    ids=["Japanese", "Japanese and Latin", "a whole URL", "a dash", "short halves"],
)
def test_what_stands_at_a_line_break(lines, joined):
    assert join_lines(lines, count_words(lines)) == joined


def test_ligatures_and_loose_accents_become_letters():
    assert clean("o\ufb03ce caf´e") == "office café"


def test_control_characters_and_half_surrogates_are_dropped():
    assert clean("a\x00b\x07c\x85d\ud800") == "abcd"


def test_a_space_made_by_letter_spacing_parts_words():
    body = pdf(["XXXXXXXXXXXXXX"]).replace(b"<" + b"58" * 14 + b"> Tj", b"(ho)Tj 3 Tc(wa)Tj 0 Tc(book)Tj   ")
    assert texts(body) == ["how a book"]


def test_rows_of_a_table_stay_apart():
    rows = [("first name of the row", "red"), ("second name of the row", "blue")]
    page = [cell for n, (a, b) in enumerate(rows) for cell in (Text(a, y=200 + 12 * n), Text(b, x=300, y=200 + 12 * n))]
    assert texts(pdf(page)) == [" ".join(row) for row in rows]


def test_lines_of_a_table_of_contents_stay_apart():
    assert texts(pdf([f"Install {'. ' * 40}3", f"Upgrade {'. ' * 40}7"])) == ["Install … 3", "Upgrade … 7"]


def test_an_ellipsis_is_no_row_of_leaders():
    assert texts(pdf(["Count 1, 2 . . . 9"])) == ["Count 1, 2 . . . 9"]


def test_a_minus_sign_is_no_bullet():
    assert texts(pdf(["-5 degrees"]), "p") == ["-5 degrees"]


@pytest.mark.parametrize(("end", "blocks"), [(":", 2), (" chapter", 1)], ids=["after a colon", "within a sentence"])
def test_a_number_starts_an_item_only_between_sentences(end, blocks):
    assert len(texts(pdf([f"{FULL}{end}", "2. Wet the clay."]))) == blocks


def test_bullets_become_a_list():
    assert texts(pdf([f"• {FULL}", Text(REST, x=78), "• Two"]), "ul > li") == [SENTENCE, "Two"]


def test_bullets_drawn_after_the_text_find_their_items():
    page = [Text(FULL, y=200), Text(REST, y=212), Text("•", x=62, y=200), Text("•", x=62, y=212)]
    assert texts(pdf(page), "ul > li") == [FULL, REST]


def test_code_keeps_its_lines_and_indentation_across_pages():
    body = pdf([Text("if a:", font=MONO), Text("b  = 1", font=MONO, x=96)], [Text("c()", font=MONO, x=96)])
    assert texts(body, "pre") == ["if a:\n    b  = 1\n    c()"]


def test_running_heads_and_page_numbers_are_dropped():
    pages = [
        [Text("Fruit guide", y=40), Text(text, y=100), Text(f"Page {n} of 9", y=760)]
        for n, text in enumerate(BODIES, 5)
    ]
    assert texts(pdf(*pages)) == BODIES


def test_a_running_head_that_changes_is_known_by_its_page_number():
    pages = [[Text(f"{text.split()[0]} {n}", y=40), Text(text, y=100)] for n, text in enumerate(BODIES, 1)]
    assert texts(pdf(*pages)) == BODIES


def test_lines_that_only_begin_alike_are_no_running_heads():
    pages = [[Text(f"Stainless steel bolt, {size}", y=40), Text("Text.", y=100)] for size in ("small", "long", "wide")]
    assert texts(pdf(*pages)) == [line.text for page in pages for line in page]


@pytest.mark.parametrize("number", ["1", "- 1 -", "Page 1", "1 / 9", "iv"])
def test_the_number_of_a_lone_page_is_dropped(number):
    assert texts(pdf([*PROSE, Text(number, y=760)])) == [SENTENCE]


@pytest.mark.parametrize("word", ["civil", "CLI"])
def test_a_word_like_a_roman_numeral_at_the_foot_is_kept(word):
    assert texts(pdf([*PROSE, Text(word, y=760)])) == [SENTENCE, word]


def test_a_large_heading_that_opens_every_page_is_kept():
    pages = [[Text("Fruit", 16, y=40), Text(text, y=100)] for text in BODIES]
    assert texts(pdf(*pages), "h1, h2") == ["Fruit"] * len(BODIES)


@pytest.mark.parametrize(
    ("rise", "mark", "read"), [(4, "6", "10⁶"), (-2, "2", "10₂"), (4, "n", "10^n"), (4, "th", "10th"), (0, "6", "106")]
)
def test_a_raised_or_lowered_mark_stays_apart_from_its_number(rise, mark, read):
    line = f"BT /Helvetica 12 Tf 72 690 Td (It is the 10) Tj /Helvetica 8 Tf {rise} Ts ({mark}) Tj"
    assert texts(pdf([f"{line} /Helvetica 12 Tf 0 Ts ( that counts) Tj ET".encode()])) == [
        f"It is the {read} that counts"
    ]


def test_a_link_keeps_its_address_and_only_its_own_words():
    link = "<< /Subtype /Link /Rect [70 588 98 602] /A << /S /URI /URI (https://a.example/apply) >> >>"
    html = pdf_html(pdf([Text("Apply before Friday.", y=200)], annotations=link))
    assert '<p><a href="https://a.example/apply">Apply</a> before Friday.</p>' in html


@pytest.mark.parametrize(("flags", "read"), [(0, "Name: Ada"), (1 << 13, "Name:")], ids=["text", "password"])
def test_a_filled_field_follows_its_label(flags, read):
    field = f"<< /Subtype /Widget /FT /Tx /Ff {flags} /T (name) /V (Ada) /Rect [110 588 200 602] >>"
    assert texts(pdf([Text("Name:", y=200)], annotations=field)) == [read]


def test_a_line_that_opens_only_some_pages_is_kept():
    openings = ["Synopsis", "Synopsis", *BODIES]
    assert texts(pdf(*[[line, "", "", "Text."] for line in openings]))[::2] == openings


def test_the_only_text_of_a_page_is_not_a_running_head():
    pages = [[Text("Fruit guide", y=40), Text(f"Step {n}.", y=100), Text(str(n), y=760)] for n in (1, 2, 3)]
    assert texts(pdf(*pages)) == ["Step 1.", "Step 2.", "Step 3."]


def test_a_number_at_the_foot_of_one_page_is_kept():
    assert texts(pdf(["Total:", Text("250", y=740)])) == ["Total:", "250"]


def test_pages_that_hold_only_repeated_lines_keep_them():
    page = [Text("Top.", y=40), Text("Bottom.", y=760)]
    assert texts(pdf(page, page)) == ["Top.", "Bottom."] * 2


def test_headings_rank_by_type_size():
    page = [Text("Guide", 24), *PROSE, Text("Install", 16), *PROSE, Text("On Linux", font=BOLD), *PROSE]
    assert headings(pdf(page)) == [("h1", "Guide"), ("h2", "Install"), ("h3", "On Linux")]


def test_a_bookmark_makes_a_heading_of_plain_type():
    assert headings(pdf([*PROSE, "2.1 Install", *PROSE], outline=[("Install", 0)])) == [("h2", "2.1 Install")]


def test_a_chapter_label_joins_its_heading():
    assert headings(pdf(PROSE, [Text("Chapter 2", 16), Text("Install", 20), *PROSE])) == [("h2", "Chapter 2 Install")]


def test_the_stated_title_is_not_repeated_in_the_body():
    body = pdf([Text("Fruit guide", 20), *PROSE], title="Fruit Guide")
    assert texts(body, "title") == ["Fruit Guide"]
    assert texts(body) == ["Fruit Guide", SENTENCE]


@pytest.mark.parametrize(
    "junk",
    [
        "Microsoft Word - x.doc",
        "untitled",
        "(anonymous)",
        "guide.dvi",
        "a_v2",
        "\ud800",
        "10811.exe",
        "Last year's minutes",
    ],
)
def test_a_junk_title_gives_way_to_the_largest_line(junk):
    assert texts(pdf([Text("Fruit guide", 20), *PROSE], title=junk), "title") == ["Fruit guide"]


@pytest.mark.parametrize(
    "junk", ["Microsoft Word - x", "Slide 1", "fruit_guide", "https://a.example/x", "2024-01", "guide.dvi", "10811.exe"]
)
def test_a_junk_title_is_dropped_even_with_no_other(junk):
    assert texts(pdf(PROSE, title=junk), "title") == []


@pytest.mark.parametrize("title", ["Microsoft Word for potters", "Document storage", "Using snake_case", "Node.js"])
def test_a_title_that_only_resembles_junk_is_kept(title):
    assert texts(pdf(PROSE, title=title), "title") == [title]


@pytest.mark.parametrize(
    ("line", "tag"), [("1 Install", "h2"), ("1. Install", "h2"), ("Chapter 1 Install", "h2"), ("10 Recipes", "h1")]
)
def test_the_first_chapter_is_no_title(line, tag):
    assert headings(pdf([Text(line, 20), *PROSE])) == [(tag, line)]


def test_large_type_that_only_the_cover_has_is_no_heading():
    cover = [Text("Guide", 24), Text("Ada Lovelace", 14), *PROSE]
    chapters = [[Text(name, 18), *PROSE] for name in ("Install", "Upgrade")]
    assert headings(pdf(cover, *chapters)) == [("h1", "Guide"), ("h2", "Install"), ("h2", "Upgrade")]


def test_there_is_no_title_if_no_line_stands_out():
    assert texts(pdf([Text("Install", 16), *PROSE, Text("Upgrade", 16), *PROSE]), "title, h1") == []


def test_markup_in_a_pdf_stays_text():
    body = pdf(["<script>a & b</script>"], title="</title><b>Bold")
    assert texts(body, "title, p") == ["</title><b>Bold", "<script>a & b</script>"]


def test_a_fence_in_a_pdf_is_not_left_open():
    html = pdf_html(pdf(["```", "", "~~~", "", Text("```", font=MONO), "", "The end."]))
    markdown = sitecrawl.convert(html, url="https://example.com/a.pdf", content_selector="body").markdown
    assert MarkdownIt().render(markdown).endswith("<p>The end.</p>\n")


@pytest.mark.parametrize("body", [b"", b"<html>", pdf(PROSE)[:200]])
def test_a_broken_pdf_fails(body):
    assert refusal(body).args == (Outcome.FAILED, "the PDF is broken")


def test_an_encrypted_pdf_says_so():
    assert refusal(pdf(PROSE, encrypted=True)).args == (Outcome.FAILED, "the PDF is encrypted and needs a password")


def test_a_scanned_pdf_says_so():
    assert refusal(pdf([SCAN])).args == (Outcome.EMPTY, "the PDF is scanned: it has images and no text")


def test_a_blank_pdf_has_no_text():
    assert refusal(pdf([])).args == (Outcome.EMPTY, "the PDF has no text")


def test_a_pdf_of_too_many_pages_is_too_large():
    assert refusal(pdf(*[["Text."]] * (MAX_PDF_PAGES + 1))).outcome == Outcome.TOO_LARGE


def test_scanned_pages_are_counted_and_blank_ones_are_not():
    assert '<meta name="sitecrawl-pages-without-text" content="2">' in pdf_html(pdf(PROSE, [SCAN], [], [SCAN]))
