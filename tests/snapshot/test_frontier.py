"""The frontier's rows, and the outcomes that are decided when the crawl ends."""

from itertools import permutations

import pytest
from support.command import target
from support.items import found, published, redirected

from sitecrawl.models import Outcome, Verdict, Wave
from sitecrawl.snapshot.finalize import finalize_run
from sitecrawl.snapshot.frontier import Frontier

REFUSED = Verdict(Outcome.EXCLUDED, "nofollow")


@pytest.fixture
def frontier(store):
    return Frontier(store.begin({}, {}))


def finalized(frontier, items, max_pages=0):
    frontier.add(item.frontier_url for item in items)
    for item in items:
        frontier.store(item)
    finalize_run(frontier.run, max_pages)
    return {target(record.url): record.outcome for record in frontier.run.urls()}


@pytest.mark.parametrize("dates", [*permutations(["2026-03-02T00:30:00+00:00", "2026-03-01T22:00:00-05:00", None])])
def test_a_url_that_is_listed_twice_keeps_its_latest_date_in_any_zone(frontier, dates):
    frontier.add_listed([(found("/a"), date) for date in dates])
    [[kept]] = frontier.run.db.execute("SELECT sitemap_lastmod FROM urls")
    assert kept == "2026-03-01T22:00:00-05:00"


def test_the_best_way_to_a_url_wins_in_any_order(store):
    best = found("/a?x=1&y=2", 2, referrer="/p")
    others = [found("/a?x=1&y=2", 1, refusal=REFUSED), found("/a?x=1&y=2", 3), found("/a?y=2&x=1", 2, referrer="/p")]
    for ways in permutations([best, best._replace(referrer=best.referrer + "q"), *others]):
        run = store.begin({}, {})
        for way in ways:
            Frontier(run).add([way])
        assert list(Frontier(run).queued(Wave(2))) == [best]


def test_waves_come_by_depth_and_then_by_redirects(frontier):
    frontier.add([found("/deep", 2), found("/target")._replace(wave=Wave(1, 1)), found("/a")])
    waves = [Wave(0)]
    while wave := frontier.next_wave(waves[-1]):
        waves.append(wave)
    assert waves[1:] == [Wave(1, 0), Wave(1, 1), Wave(2, 0)]


def test_a_long_wave_is_read_whole_and_in_order_while_it_is_stored(frontier):
    urls = [found(f"/{n:04}") for n in range(700)]
    frontier.add(reversed(urls))
    taken = []
    for url in frontier.queued(Wave(1)):
        taken.append(url)
        frontier.store(published(url))
    assert taken == urls


def test_a_fetched_url_is_not_queued_again(frontier):
    frontier.add([found("/a", 3)])
    frontier.store(published(found("/a", 3)))
    frontier.add([found("/a", 1)])
    assert frontier.count_queued() == 0


def test_a_page_and_its_links_are_lost_together_unless_committed(frontier):
    frontier.add([found("/a")])
    frontier.store(published(found("/a"), links=[found("/b", 2)]))
    frontier.run.db.rollback()
    assert list(frontier.queued(Wave(1))) == [found("/a")]
    assert frontier.next_wave(Wave(1)) is None


def test_the_shallowest_then_shortest_duplicate_survives(frontier):
    copies = [published(url, "same") for url in (found("/a", 2), found("/longer"), found("/short"))]
    assert finalized(frontier, copies) == {"/short": "published", "/longer": "duplicate", "/a": "duplicate"}


def test_the_canonical_duplicate_survives(frontier):
    copies = [published(url, "same", canonical_key=found("/longer").key) for url in (found("/a"), found("/longer"))]
    assert finalized(frontier, copies) == {"/a": "duplicate", "/longer": "published"}


def test_max_pages_keeps_the_shallowest_and_marks_what_is_still_queued(frontier):
    pages = [published(found("/a", 2)), published(found("/z"), links=[found("/unfetched", 2)])]
    assert finalized(frontier, pages, max_pages=1) == {"/z": "published", "/a": "max-pages", "/unfetched": "max-pages"}


def test_a_redirect_loop_fails_with_all_that_leads_into_it(frontier):
    hops = [redirected(found(source), found(goal)) for source, goal in (("/in", "/a"), ("/a", "/b"), ("/b", "/a"))]
    assert set(finalized(frontier, hops).values()) == {"failed"}
