"""Which losses keep a run from being published, on runs that are stored without a crawl."""

import pytest
from support.items import found, published

from sitecrawl.errors import CrawlError
from sitecrawl.publish.shrink_guard import refuse_if_shrunken
from sitecrawl.snapshot.frontier import Frontier
from sitecrawl.snapshot.run import RunState
from sitecrawl.snapshot.store import open_temporary


def page(name, words=100):
    return f"# {name}\n\n" + f"{name} " * words


def site(names, words=100):
    return {name: page(name, words) for name in names}


def check(before, after):
    with open_temporary() as store:
        runs = []
        for pages in (before, after):
            frontier = Frontier(store.begin({}, {}))
            for name, text in pages.items():
                frontier.add([found(f"/{name}")])
                frontier.store(published(found(f"/{name}"), text))
            frontier.run.advance(RunState.PUBLISHED)
            runs.append(frontier.run)
        refuse_if_shrunken(runs[1], previous=runs[0])


def test_losing_more_than_half_of_the_pages_is_refused():
    with pytest.raises(CrawlError, match="lost or could not check 4 of 6 pages"):
        check(site("abcdef"), site("ab"))


def test_losing_half_of_the_pages_is_allowed():
    check(site("abcdef"), site("abc"))


def test_losing_most_of_the_text_on_three_pages_is_refused():
    with pytest.raises(CrawlError, match="of the site's text, on 3 pages"):
        check(site("abc", 1000) | site("defgh"), site("abc", 5) | site("defgh"))


def test_losing_most_of_the_text_on_two_pages_is_allowed():
    check(site("ab", 1000) | site("cdefgh"), site("ab", 5) | site("cdefgh"))


def test_three_pages_that_turn_into_one_text_are_refused():
    apologies = {name: f"# {name}\n\n" + "Sorry. " * 100 for name in "abc"}
    with pytest.raises(CrawlError, match="one and the same text on 3 pages"):
        check(site("abcdefgh"), site("defgh") | apologies)


def test_two_pages_that_turn_into_one_text_are_allowed():
    apologies = {name: f"# {name}\n\n" + "Sorry. " * 100 for name in "ab"}
    check(site("abcdefgh"), site("cdefgh") | apologies)
