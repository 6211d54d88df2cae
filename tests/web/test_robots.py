"""Sections are those of RFC 9309."""

import pytest

from sitecrawl.web.robots import MAX_BYTES, Robots, is_robots_txt, product_token

BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Mobile Safari/537.36"


def parse(text, agent="sitecrawl/1.0 (+https://github.example/bot)"):
    return Robots.parse(text if isinstance(text, bytes) else text.encode(), agent)


def forbidden(text, path="/a"):
    return parse(text).forbids(f"https://example.com{path}")


@pytest.mark.parametrize("name", ["site", "sitecrawler", "sitecrawl-news", "github"])
def test_2_2_1_only_our_whole_product_token_names_us(name):
    assert not forbidden(f"User-agent: {name}\nDisallow: /")


@pytest.mark.parametrize("name", ["sitecrawl", "SiteCrawl", "sitecrawl/2.0"])
def test_2_2_1_our_group_replaces_the_general_one(name):
    rules = f"User-agent: *\nDisallow: /a\nCrawl-delay: 9\n\nUser-agent: {name}\nDisallow: /b"
    assert forbidden(rules, "/a") is None
    assert forbidden(rules, "/b") == "Disallow: /b"
    assert parse(rules).delay == 0


@pytest.mark.parametrize(
    "agent",
    [
        "ExampleBot/0.1 (compatible; Other/2)",
        "Mozilla/5.0 (compatible; ExampleBot/0.1; https://www.example.com/bot.html)",
        "Mozilla/5.0 (compatible;ExampleBot; +https://example.com/1)",
        "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; ExampleBot/1.1) Chrome/120.0",
        "Mozilla/4.0 (compatible; MSIE 9.0; Windows NT 6.1; ExampleBot/1)",
        f"{BROWSER} ExampleBot/1.0",
        f"{BROWSER} (ExampleBot/0.1; +http://example.com/2)",
        f"{BROWSER} ExampleBot (me@example.com)",
    ],
)
def test_2_2_1_the_product_token_is_the_crawlers_own_name(agent):
    assert parse("User-agent: ExampleBot\nDisallow: /a", agent).forbids("https://example.com/a")


def test_a_browsers_user_agent_names_no_crawler():
    assert product_token(f"{BROWSER} (+https://example.com/1)") == "mozilla"


def test_a_group_for_another_crawlers_whole_user_agent_is_not_ours():
    rules = "User-agent: Mozilla/5.0 (compatible; OtherBot/1)\nDisallow: /"
    assert parse(rules, "Mozilla/5.0 (compatible; ExampleBot/0.1)").group == ()


def test_a_license_line_alone_is_a_robots_txt():
    assert is_robots_txt(b"License: https://example.com/license.xml")


def test_2_2_1_groups_with_one_name_merge_and_an_empty_one_allows_all():
    assert forbidden("User-agent: *\nDisallow: /z\nUser-agent: x\nAllow: /\nUser-agent: *\nDisallow: /a")
    assert not forbidden("User-agent: *\nDisallow: /\nUser-agent: sitecrawl")


def test_2_2_2_the_longest_match_decides_and_is_named():
    rules = "User-agent: *\nDisallow: /\nAllow: /a\nDisallow: /a/*.pdf$"
    assert forbidden(rules, "/a/x") is None
    assert forbidden(rules, "/a/x.pdf") == "Disallow: /a/*.pdf$"
    assert forbidden(rules, "/b") == "Disallow: /"


def test_2_2_4_other_records_do_not_split_a_group():
    assert forbidden("User-agent: sitecrawl\nSitemap: /s.xml\nUnknown: x\nUser-agent: other\nDisallow: /")


def test_departure_a_crawl_delay_ends_a_group_as_its_owner_meant():
    rules = "User-agent: *\nCrawl-delay: 10\nUser-agent: Bad\nDisallow: /"
    assert forbidden(rules) is None
    assert parse(rules).delay == 10


def test_2_5_500_kib_are_read_and_a_rule_cut_in_half_is_dropped():
    start, end = "User-agent: *\n", "\nDisallow: /a\nDisallow: /"
    rules = start + "#" * (MAX_BYTES - len(start) - len(end)) + end + "private\nDisallow: /b\n"
    assert forbidden(rules, "/a") == "Disallow: /a"
    assert forbidden(rules, "/b") is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_marks_and_old_line_ends(encoding):
    assert forbidden("User-agent: *\rDisallow: /a # why\r".encode(encoding))


def test_a_line_separator_in_a_path_is_no_line_end():
    assert not forbidden("User-agent: *\nDisallow: /\u2028x")


@pytest.mark.parametrize(
    ("lines", "seconds"),
    [
        ("Crawl-delay: 0.5", 0.5),
        ("Crawl-delay: 1,5", 1.5),
        ("Crawl-delay: 5s", 5),
        ("Crawl-delay: 86400", 86400),
        ("Crawl-delay: -1", 0),
        ("Crawl-delay: 2\nRequest-rate: 3/1m", 20),
        ("Crawl-delay: 7\nCrawl-delay: 2", 7),
    ],
)
def test_the_longest_delay_asked_for_holds(lines, seconds):
    assert parse(f"User-agent: *\n{lines}").delay == seconds


def test_sitemap_lines_belong_to_no_group():
    assert parse("\ufeffSITEMAP: /a.xml # main\nUser-agent: x\nsitemap:/b.xml").sitemaps == ("/a.xml", "/b.xml")


@pytest.mark.parametrize("body", [b"", b"\xef\xbb\xbf# Nothing to hide\n\n", b"User-agent: *"])
def test_an_empty_file_or_one_record_is_a_robots_txt(body):
    assert is_robots_txt(body)


@pytest.mark.parametrize("body", [b"Not found", b"\n<!DOCTYPE html><pre>\nUser-agent: *\n</pre>"])
def test_an_error_or_a_page_that_quotes_a_record_is_no_robots_txt(body):
    assert not is_robots_txt(body)
