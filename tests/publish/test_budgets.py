"""Indexes and full files that fit a context."""

import re
from collections import Counter

import pytest
from llms_txt import parse_llms_file
from support.command import target
from support.pages import html, pages, prose


def site_in(folders):
    paths = [f"/f{n % folders}/p{n}" for n in range(180)]
    return {"/": html("Home", paths), **{path: html(f"T{path}") for path in paths}}


@pytest.mark.parametrize("folders", [1, 60])
def test_no_index_is_over_the_budget_and_every_page_is_a_few_hops_away(offline, folders):
    offline.serve(site_in(folders))
    check_budgets(offline.publish(index_chars=4000, split_tokens=3000), offline.answers)


def test_a_crawl_keeps_to_the_budgets_in_its_flags(server, crawl):
    server.serve(site_in(folders=3))
    check_budgets(crawl("--index-chars", "4000", "--split-tokens", "3000"), server.answers)


def test_hundreds_of_groups_are_cut_into_parts_and_make_no_chain_of_indexes(offline):
    site = pages(*(f"/shelf/topic-{topic}/{n}" for topic in range(250) for n in range(2)))
    offline.serve({"/": html("Home", site), **site})
    folder = offline.publish(index_chars=16_000).folder
    indexes = {file.relative_to(folder): file.read_text() for file in folder.rglob("llms.txt")}
    deepest = max(indexes, key=lambda path: len(path.parts))
    assert len(deepest.parts) <= 4, deepest

    parts = [text for path, text in indexes.items() if path.parent.name[:1].isdigit()]
    assert len(parts) > 1
    for text in parts:
        topics = Counter(re.findall(r"/(topic-\d+)/\d\)", text))
        assert set(topics.values()) == {2}, "a topic is split between two parts"


def check_budgets(result, paths):
    found, indexes = set(), [result.folder / "llms.txt"]
    for _ in range(4):
        texts = {index: index.read_text() for index in indexes}
        assert all(len(text) <= 4000 and parse_llms_file(text).sections for text in texts.values())
        links = [(index, url) for index, text in texts.items() for url in re.findall(r"\n- .*?\]\((\S+?)\)", text)]
        found |= {target(url) for _, url in links if "://" in url}
        indexes = [index.parent / url for index, url in links if "://" not in url]
    assert found == set(paths)
    assert not indexes, "some indexes are more than four hops away"
    parts = [result.text(f"llms-full-{n + 1}.txt") for n in range(len([*result.folder.glob("llms-full-*")]))]
    assert all(len(part.encode()) <= 4 * 3000 for part in parts)
    assert "".join(part[part.index("\n---") :] for part in parts) in result.text("llms-full.txt")
    assert sum(part.count("\nSource: ") for part in parts) == 181


@pytest.fixture
def manual(offline):
    """Its release notes come first, by URL and on the start page."""
    site = pages(*(f"/{folder}/{n}" for folder in ("changelog", "guide") for n in range(20)))
    site["/guide/0"] = html("First", main=f'<p>{prose(0)} See <a href="/guide/1">the next page</a>.</p>')
    offline.serve({"/": html("Home", site), **site})


@pytest.mark.usefixtures("manual")
def test_guides_get_the_room_before_release_notes(offline):
    sections = offline.publish(index_chars=6000).sections
    assert len(sections["Guide"]) > 2 * len(sections["Changelog"])
    assert sections["Changelog"][-1] == "changelog/llms.txt"


@pytest.mark.usefixtures("manual")
def test_a_section_with_an_index_of_its_own_has_a_full_file(offline):
    result = offline.publish(index_chars=6000)
    assert sorted(result.sources_in("changelog/llms-full.txt")) == sorted(f"/changelog/{n}" for n in range(20))
    assert "[llms-full.txt](llms-full.txt) (about " in result.text("changelog/llms.txt")


@pytest.mark.usefixtures("manual")
def test_the_small_file_has_whole_guides_within_its_budget_and_says_what_it_lacks(offline):
    result = offline.publish(small_tokens=1500)
    small, sources = result.text("llms-small.txt"), result.sources_in("llms-small.txt")
    assert 1200 * 4 < len(small.encode()) <= 1500 * 4
    assert all(path.startswith("/guide/") for path in sources[1:])
    assert f"{prose(0)} See the next page." in small
    assert "- Changelog: 20 of 20 pages\n" in small.partition("# Left out of this file")[2]
    assert re.search(r"\[llms-small.txt\]\(llms-small.txt\) \(about 1,[2-5]00 tokens\)", result.text("llms.txt"))


@pytest.mark.usefixtures("manual")
def test_the_small_file_goes_when_the_full_one_fits(offline, command):
    small = offline.publish(small_tokens=1500).folder / "llms-small.txt"
    assert small.exists()
    assert "llms-small" not in command("export", "out", "--small-tokens", "50000").text("llms.txt")
    assert not small.exists()


@pytest.mark.usefixtures("manual")
def test_a_section_s_index_has_the_whole_name_of_the_site(offline):
    result = offline.publish(index_chars=6000, name="Acme: Developer Docs")
    assert result.text("changelog/llms.txt").startswith("# Acme: Developer Docs: Changelog\n")
