"""How places are ranked, on an index in memory."""

import pytest

from sitecrawl.publish.places import names_defined_by
from sitecrawl.snapshot.search import Filter, IndexedPage, IndexedPlace, SearchIndex
from sitecrawl.snapshot.search_query import Query

FILLER = {f"/filler/{n}": {"Other": "Nothing to see."} for n in range(10)}


def found(pages, query, only=None, labels=None):
    """`pages` gives each path its sections. Those under /releases are release notes."""

    def indexed(path, sections):
        is_history = path.startswith("/releases")
        kind = "release-notes" if is_history else "page"
        page = IndexedPage(f"https://a.example{path}", "Manual", "", "Docs", 1, kind, is_history)
        return page, [
            IndexedPlace([name], name, f"{name} {text}", names_defined_by(name), (labels or {}).get(name, []))
            for name, text in sections.items()
        ]

    index = SearchIndex(":memory:")
    index.fill(indexed(*each) for each in (pages | FILLER).items())
    hits = index.search(query, 10, only)
    index.close()
    return [hit.anchor for hit in hits]


def test_the_definition_comes_before_a_page_that_says_the_name_more_often():
    pages = {"/a": {"Timeouts": "statement_timeout " * 9}, "/b": {"statement_timeout (integer)": "Aborts. " * 50}}
    assert found(pages, "statement_timeout") == ["statement_timeout (integer)", "Timeouts"]


def test_an_operator_is_found_as_written():
    assert found({"/json": {"As JSON": "a -> b", "As text": "a ->> b"}}, "->>") == ["As text"]


@pytest.mark.parametrize(("word", "is_required"), [("!=", True), ("-", False), ("__", False), ("c++", False)])
def test_only_a_word_of_several_marks_is_an_operator(word, is_required):
    assert (word in Query.parse(f"the {word} rule").required) == is_required


def test_stop_words_are_left_out_unless_they_are_the_whole_query():
    assert Query.parse("how do I vacuum").expression == '"vacuum"'
    assert Query.parse("WITH").expression == '"with"'


def test_a_compound_name_counts_by_its_parts_and_as_a_phrase():
    assert Query.parse("os.path").expression == '"os" OR "path" OR "os path"'


def test_a_quoted_phrase_must_stand_in_that_order():
    assert found({"/a": {"One": "rows dead", "Two": "dead rows"}}, '"dead rows"') == ["Two"]


def test_a_word_is_found_inside_japanese_text():
    assert found({"/a": {"One": "今日の潮汐を見る", "Two": "明日の天気"}}, "潮汐") == ["One"]


def test_a_page_gives_three_hits_at_most():
    assert len(found({"/a": {f"Part {n}": "vacuum" for n in range(6)}}, "vacuum")) == 3


def test_release_notes_come_last_unless_they_are_asked_for():
    pages = {"/releases/2": {"News": "vacuum vacuum"}, "/a": {"Cleaning": "vacuum a table"}}
    assert found(pages, "vacuum") == ["Cleaning", "News"]
    assert found(pages, "vacuum changelog") == ["News", "Cleaning"]


def test_filters_keep_a_route_or_a_kind():
    pages = {"/releases/2": {"News": "vacuum"}, "/admin/a": {"Admin": "vacuum"}, "/administer": {"Near": "vacuum"}}
    assert found(pages, "vacuum", Filter.of("admin", None)) == ["Admin"]
    assert found(pages, "vacuum", Filter.of(None, "release-notes")) == ["News"]


def test_a_place_is_found_by_the_labels_of_links_to_it():
    assert found({"/a": {"MVCC": "Snapshots."}}, "concurrency", labels={"MVCC": ["concurrency"]}) == ["MVCC"]
