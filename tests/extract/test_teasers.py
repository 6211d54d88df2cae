import pytest

from sitecrawl.extract.teasers import teaser_link
from sitecrawl.extract.tree import Tree


def link_of(card):
    link = teaser_link(Tree(f"<article>{card}<p>Some text.</p></article>").css_first("article"))
    return link.attributes["href"] if link else None


@pytest.mark.parametrize(
    "card",
    [
        '<h3><a href="/tides">Spring tides</a></h3>',
        '<a href="/tides"><h3>Spring tides</h3></a>',
        '<h2>Spring tides</h2><a href="/tides"></a>',
    ],
)
def test_a_box_whose_heading_leads_to_another_page_is_a_teaser(card):
    assert link_of(card) == "/tides"


@pytest.mark.parametrize(
    "card",
    [
        '<h3>Reply 2 by alex, <a href="/journal">three weeks ago</a></h3>',
        '<h3><a href="/journal">3 May 2025 10:15</a></h3>',
        '<h3><a href="/journal"><time>gestern</time></a></h3>',
        '<h3><a href="/users/alex">alex</a></h3>',
        '<h3><a rel="author" href="/alex">alex</a></h3>',
        '<h3><a href="/ticket/4#reply-2">Re: spring tides</a></h3>',
    ],
)
def test_a_reply_under_a_linked_date_or_name_is_none(card):
    assert link_of(card) is None
