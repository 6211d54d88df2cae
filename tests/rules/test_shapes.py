"""Which URLs are entries, and which belong to a family that is sampled."""

import pytest

from sitecrawl.rules.shapes import Families, file_family
from sitecrawl.rules.skips import Skip
from sitecrawl.rules.traps import repetition_in, without_tokens

SITE = "https://a.example"


def rule_for(links, target):
    """`links` maps each URL of a wave to the page that it was found on."""
    families = Families()
    families.add((SITE + url, SITE + referrer) for url, referrer in links.items())
    family = families.of(SITE + target, SITE + links[target])
    return family and family.skip


@pytest.mark.parametrize("template", ["/{}/edit", "/{}.json", "/melden?page={}", "/{}?format=print"])
def test_a_link_that_each_page_has_for_itself_is_a_tool(template):
    links = {template.format(name): f"/{name}" for name in ("jug", "bowl", "cup")}
    assert rule_for(links, template.format("jug")) is Skip.TOOL


@pytest.mark.parametrize("template", ["/print/{}", "/contacts/{}/delete", "/jobs/{}"])
def test_one_of_many_that_a_list_leads_to_is_an_entry(template):
    links = {template.format(number): "/list" for number in range(101, 140)}
    assert rule_for(links, template.format(101)) is None


def test_a_combination_of_parameters_is_a_filter():
    links = {f"/s?hue={hue}&fit={fit}": f"/s?hue={hue}" for hue in "ab" for fit in "xy"}
    assert rule_for(links, "/s?hue=a&fit=x") is Skip.FILTER


def test_a_query_with_an_id_of_its_own_is_no_filter():
    links = {f"/i.php?view=article&id={number}": "/i.php?view=category" for number in range(9)}
    assert rule_for(links, "/i.php?view=article&id=5") is Skip.VIEW


def test_a_link_to_the_same_shape_is_a_series():
    assert rule_for({"/tides/2026/03/02": "/tides/2026/03/01"}, "/tides/2026/03/02") is Skip.SERIES


def test_files_of_one_kind_in_the_folders_of_months_are_one_family():
    first, second = (file_family(f"{SITE}/uploads/2026/{month}/jug.jpg", None) for month in ("01", "02"))
    assert first is not None
    assert first == second


def test_a_wikis_page_about_a_picture_is_not_in_the_pictures_family():
    assert file_family(f"{SITE}/wiki/File:Jug.jpg", None) != file_family(f"{SITE}/wiki/jug.jpg", None)


@pytest.mark.parametrize("target", ["/a/b/a/b/a/b/a/b", "/s?a=1&a=2&a=3&a=4", "/s?a=1&a=1", "/login?next=%2525252F"])
def test_a_url_that_repeats_itself_is_a_trap(target):
    assert repetition_in(SITE + target)


@pytest.mark.parametrize("target", ["/2026/01/01/docs/docs", "/s?tag=jug&tag=bowl", "/login?next=%2F"])
def test_a_url_with_one_part_twice_is_no_trap(target):
    assert repetition_in(SITE + target) is None


@pytest.mark.parametrize("path", ["/jug.html", "/pdf", "/jug.pdf/notes"])
def test_a_url_without_a_files_extension_has_no_file_family(path):
    assert file_family(SITE + path, None) is None


@pytest.mark.parametrize("target", ["/s/9f8a7b6c5d4e3f2a1b/jug", "/jug?t=1772357400", "/jug?r=0.123456789"])
def test_a_random_part_of_a_url_is_masked(target):
    assert "*" in without_tokens(SITE + target)


@pytest.mark.parametrize("target", ["/internationalization", "/jug?id=4711", "/isbn/9780306406157"])
def test_a_long_word_or_an_id_is_not_masked(target):
    assert without_tokens(SITE + target) is None
