import json

import pytest
from support.pages import prose

import sitecrawl

TEXT = f"<h1>Refit</h1><p>{prose(1)}</p>"


def read(body="", head="", url="https://a.example/refit", **options):
    html = f"<title>Refit</title>{head}<main><article>{TEXT}{body}</article></main>"
    return sitecrawl.convert(html, url=url, **options)


def linked(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


POST = {"@type": ["BlogPosting"], "datePublished": "2025-04-02", "author": {"@id": "#a"}, "keywords": "hull, paint"}


@pytest.mark.parametrize(
    "markup",
    [
        {"head": linked(POST, {"@type": "Person", "@id": "#a", "name": "Ann Reed"})},
        {
            "head": '<meta property="article:published_time" content="2025-04-02"><meta name=author content="Ann Reed">'
            '<meta property="article:tag" content="hull"><meta property="article:tag" content="paint">'
        },
        {
            "body": '<p><time itemprop="datePublished" datetime="2025-04-02"></time><span itemprop="author">'
            '<span itemprop="name">Ann Reed</span>, shipwright</span><span itemprop=keywords><a>hull</a><a>paint</a>'
        },
        {
            "body": "<footer><time>2 April 2025</time> <a rel=author>By Ann Reed</a><a rel=tag>hull</a>"
            "<a rel=tag>#paint</a></footer><aside><time>3 May 2025</time><a rel=tag>engines</a></aside>"
        },
    ],
    ids=["json-ld", "meta", "microdata", "rel"],
)
def test_an_articles_date_authors_and_tags(markup):
    page = read(**markup)
    assert page.kind == "article"
    assert page.published == "2025-04-02"
    assert page.authors == ["Ann Reed"]
    assert page.tags == ["hull", "paint"]


@pytest.mark.parametrize(
    "line",
    [
        'Last updated <time datetime="2025-04-02">in April</time>',
        'Last updated on <b><time datetime="2025-04-02">2 April</time></b>',
        '<time itemprop="dateModified" datetime="2025-04-02">2 April</time>',
    ],
)
def test_a_date_of_change_is_no_date_of_publication(line):
    assert read(f"<p>{line}</p>").published is None


def test_a_plain_date_is_that_of_publication():
    assert read('<p>Posted on <time datetime="2025-04-02">2 April</time></p>').published == "2025-04-02"


@pytest.mark.parametrize("junk", [None, 7, [[]], {"name": {"name": []}}, {"@id": []}])
def test_json_ld_of_the_wrong_shape_costs_nothing(junk):
    thing = {"@type": ["Product", "Article"], "name": "Oar", "author": junk, "offers": junk, "keywords": junk}
    assert prose(1) in read(head=linked(thing, {"@type": junk})).markdown


OFFER = {"price": "24.00", "priceCurrency": "GBP", "availability": "https://schema.org/OutOfStock"}


@pytest.mark.parametrize(
    "markup",
    [
        {"head": linked({"@type": "Product", "name": "Oar", "sku": "O-2", "offers": [OFFER]})},
        {
            "body": '<div itemscope itemtype="https://schema.org/Product">'
            + "".join(f'<meta itemprop={name} content="{value}">' for name, value in (OFFER | {"sku": "O-2"}).items())
        },
    ],
    ids=["json-ld", "microdata"],
)
def test_a_products_facts_reach_its_markdown(markup):
    page = read(**markup)
    assert page.kind == "product"
    assert page.markdown.endswith("- Price: 24.00 GBP\n- Availability: out of stock\n- SKU: O-2")


def test_a_page_of_several_products_is_none_of_them():
    assert read(head=linked(*({"@type": "Product", "name": name} for name in ("Oar", "Rope")))).kind == ""


REMARKS = "".join(f'<li class="comment"><time>1 May</time><p>Remark {n}.</p></li>' for n in range(3))
COMMENTS = f'<div id="comments"><ol>{REMARKS}</ol><div id="respond"><p>Your name</p><textarea></textarea></div></div>'


@pytest.mark.parametrize(("options", "count"), [({}, 0), ({"comments": True}, 3)])
def test_the_comments_below_an_article_are_all_or_none(options, count):
    markdown = read(COMMENTS, linked(POST), **options).markdown
    assert markdown.count("Remark") == count
    assert "Your name" not in markdown


@pytest.mark.parametrize(
    "page",
    [
        f"<main>{TEXT}{COMMENTS}</main>",
        f"<article>{TEXT}</article>{COMMENTS}",
        f"<article class=hentry><h1>Refit</h1>{COMMENTS}<p>{prose(1)}</p></article>",
        f"{linked({'@type': 'QAPage'})}<article class=hentry>{TEXT}{COMMENTS}</article>",
    ],
    ids=["a ticket", "a post in a forum", "no text before them", "a question"],
)
def test_comments_that_follow_no_article_are_the_page(page):
    assert sitecrawl.convert(page, url="https://a.example/refit").markdown.count("Remark") == 3


def test_a_day_in_the_path_dates_an_article():
    page = read(url="https://a.example/blog/2025/04/02/refit/")
    assert page.kind == "article"
    assert page.published == "2025-04-02"


def test_a_products_variants_give_a_range_of_prices():
    offers = [{"price": "9.50", "availability": "OutOfStock"}, {"price": "29.50", "availability": "InStock"}]
    page = read(head=linked({"@type": "Product", "name": "Refit", "offers": offers}))
    assert page.markdown.endswith("- Price: 9.50 to 29.50\n- Availability: in stock")


def test_a_blogs_comments_go_whatever_its_path_says():
    comments = f'<ol class="comment-list"><li class="comment"><p>{prose(2)}</p></li></ol>'
    assert prose(2) not in read(comments, linked(POST), url="https://a.example/topics/refit").markdown


@pytest.mark.parametrize(
    ("targets", "categories"),
    [
        (["/categories/hulls/"], ["Hulls"]),
        (["/categories/", "https://b.example/category/hulls/"], []),
        ([f"/category/{name}/" for name in ("hulls", "masts", "sails", "ropes")], []),
    ],
    ids=["its own", "no category of this site", "a menu"],
)
def test_a_posts_links_to_category_pages_give_its_categories(targets, categories):
    links = " ".join(f'<a href="{target}">{target.split("/")[-2].title()}</a>' for target in targets)
    assert read(f"<p>In {links}</p>", linked(POST)).categories == categories


def test_a_list_of_posts_does_not_take_its_first_posts_date():
    post = '<article><h2><a href="/{0}">Log {0}</a></h2><time pubdate>2025-04-0{0}</time><p>{1}</p></article>'
    posts = "".join(post.format(day, prose(day)) for day in (3, 2, 1))
    assert sitecrawl.convert(f"<title>Deck notes</title>{posts}", url="https://a.example/").published is None


def test_a_motto_in_an_h1_is_the_tagline():
    assert read(head='<h1 class="site-subtitle">Fair winds,<br>calm seas</h1>').tagline == "Fair winds, calm seas"


def test_one_heading_over_all_the_others_is_no_topic():
    assert read("<h2>The refit</h2><h3>Hull</h3><p>Oak.</p><h3>Mast</h3><p>Fir.</p>").topics == ["Hull", "Mast"]


def test_chinese_with_latin_words_in_it_can_open_a_page():
    text = "Pilot Chart的用法分為兩類，以下分別舉例說明該如何在海上使用"
    assert text in read(f"<p>{text}</p>").openings


def test_a_releases_own_summary_opens_its_page():
    parts = ["Downloads", "Release notes", "Fixes", "Changes", "Thanks"]
    html = "".join(f"<h2>{part}</h2><p>{prose(part, 15)}</p>" for part in parts)
    assert read(html).openings[1:] == [prose("Release notes", 15)]


def test_a_price_that_is_no_number_is_not_part_of_the_range():
    offers = [{"price": price} for price in ("9.50", "on request", "1.2.3", "29")]
    assert read(head=linked({"@type": "Product", "name": "Refit", "offers": offers})).markdown.endswith("9.50 to 29")


def test_tags_are_read_from_a_list():
    html = '<h1>Refit</h1><ul class="tags"><li><a href="/t/oak">Oak</a></li></ul>'
    assert sitecrawl.convert(html, url="https://a.example/refit").tags == ["Oak"]


def test_the_links_of_a_page_whose_body_is_called_tags_are_not_its_tags():
    html = '<body class="tags"><h1>Refit</h1><p><a href="/oak">Oak</a></p>'
    assert sitecrawl.convert(html, url="https://a.example/refit").tags == []


def test_a_cloud_of_tags_with_counts_is_not_the_pages_tags():
    html = '<h1>Refit</h1><ul class="tags"><li><a href="/t/oak">Oak<sup>3</sup></a></li></ul>'
    assert sitecrawl.convert(html, url="https://a.example/refit").tags == []


def test_a_tag_may_be_a_number():
    html = '<h1>Refit</h1><ul class="tags"><li><a href="/t/1984"><span>1984</span></a></li></ul>'
    assert sitecrawl.convert(html, url="https://a.example/refit").tags == ["1984"]
