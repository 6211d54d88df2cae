import pytest
from support.pages import prose

from sitecrawl.extract.layout.learning import learn_rule
from sitecrawl.extract.layout.paths import find_heading
from sitecrawl.extract.page import dropped_from, extract_page, sketch_page
from sitecrawl.extract.tree import Tree
from sitecrawl.models import Extraction, Layouts

URL = "https://a.example/p"
ASIDE = "".join(f"<div><p>{prose(f'side {n}')}</p></div>" for n in range(3))


def themed(number, own=None, after=""):
    own = "".join(f"<p>{prose(f'{number} {n}')}</p>" for n in range(3)) if own is None else own
    pager = f'<div class="turn"><a href="/{number + 1}">On to sheet {number + 1}</a></div>'
    content = f'<div class="x"><div class="y"><h1>Sheet {number}</h1></div>{own}{after}{pager}</div>'
    return f'<title>Sheet {number}</title><div class="w">{content}<div class="z">{ASIDE}</div></div>'


def rule_of(pages, earlier=None):
    return learn_rule([sketch_page(page, URL, Extraction()) for page in pages], earlier)


def learnt(pages):
    return Layouts({extract_page(pages[0], URL, Extraction()).layout: rule_of(pages)})


def markdown(page, layouts):
    return extract_page(page, URL, Extraction(), layouts).markdown


WARES = ["Winch", "Anchor", "Fender", "Lantern", "Pump"]
SITE = [themed(number) for number in range(10)]


def test_the_content_is_the_element_with_each_pages_own_text_less_the_pager():
    assert markdown(themed(11, "<p>Short.</p>"), learnt(SITE)) == "# Sheet 11\n\nShort."


def test_a_page_of_bare_links_keeps_them_all():
    own = "".join(f'<div><a href="/b{n}">Buoy {n}</a></div>' for n in range(9))
    assert markdown(themed(11, own), learnt(SITE)).count("[Buoy") == 9


def test_the_order_of_the_sample_does_not_matter():
    assert rule_of(SITE) == rule_of(SITE[::-1])


def test_one_odd_page_does_not_change_the_rule():
    odd = themed(11).replace(ASIDE, "".join(f"<p>{prose(f'odd {n}')}</p>" for n in range(9)))
    assert rule_of([*SITE, odd], rule_of(SITE)) == rule_of(SITE)


def test_a_price_in_the_same_place_on_every_page_stays():
    shop = [themed(n, after=f'<div class="cost">Price: {n}.50</div>') for n in range(10)]
    assert "Price: 3.50" in markdown(shop[3], learnt(shop))


@pytest.mark.parametrize(("name", "stays"), [("part", True), ("box", False)])
def test_a_repeated_closing_box_stays_if_it_is_like_the_pages_own_sections(name, stays):
    closing = f'<div class="{name}"><h2>Fleet</h2><div><div class=line>One of the fleet</div></div></div>'
    site = [themed(n, f'<div class="part"><h2>Use</h2><p>{prose(n)}</p></div>{closing}') for n in range(10)]
    assert ("One of the fleet" in markdown(site[3], learnt(site))) == stays


def test_a_date_of_change_in_the_same_place_on_every_page_goes():
    site = [themed(n, after=f'<div class="when">Last updated {n + 1} May 2025</div>') for n in range(10)]
    assert "Last updated" not in markdown(site[3], learnt(site))


def test_text_that_a_stray_end_tag_puts_outside_the_content_stays():
    spilled = "".join(f"<p>{prose(f'spilled {n}')}</p>" for n in range(3))
    assert prose("spilled 2") in markdown(themed(11, f"<p>Short.</p></div>{spilled}<div>"), learnt(SITE))


def test_each_cut_names_its_rule():
    cuts = {cut.rule: lines for cut, lines in dropped_from(SITE[0], URL, Extraction(), learnt(SITE))}
    assert cuts == {"theme-part": ["On to sheet 1"], "beside-region": [prose(f"side {n}") for n in range(3)]}


def test_lists_that_all_show_the_same_products_keep_them():
    cards = [f'<article><h3><a href="/{name}">{name}</a></h3><p>In stock</p></article>' for name in WARES]
    shop = [themed(n, f"<section>{''.join(cards[n % 3 :])}</section>") for n in range(10)]
    assert "Winch" in markdown(shop[0], learnt(shop))


def test_the_words_after_a_bracket_in_the_title_do_not_make_a_section_the_heading():
    body = Tree("<h1>Entering a harbour</h1><h2>Types of VHF calls</h2>").body
    assert find_heading(body, "Harbour radio (VHF) calls: a guide | Pilot").tag == "h1"
