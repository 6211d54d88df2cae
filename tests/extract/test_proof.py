"""What a site's other pages must show before cut text counts as the theme's."""

from sitecrawl.extract.proof import Proof
from sitecrawl.models import Suspect, SuspectsOfAPage

LABEL = Suspect("In stock", "", 0.8)


def page(number, suspects):
    return SuspectsOfAPage(f"/{number}", number, name=f"page {number}", group="layout", suspects=suspects, restored=[])


def site(size, pages_with_it, suspect=LABEL):
    return [page(number, [suspect] if number < pages_with_it else []) for number in range(size)]


def restored(pages, linked_letters=""):
    return Proof(pages, [], lambda url: linked_letters).unproven(pages[0])


def test_text_on_nearly_every_page_is_the_themes():
    assert restored(site(10, pages_with_it=8)) == []


def test_text_on_half_the_pages_is_restored():
    assert restored(site(10, pages_with_it=5)) == ["In stock"]


def test_a_site_of_three_pages_restores_nothing():
    assert restored(site(3, pages_with_it=1)) == []


def test_the_versions_of_one_page_do_not_prove_each_others_text():
    pages = site(4, pages_with_it=1)
    assert restored([pages[0]] * 20 + pages) == ["In stock"]


def test_a_teaser_that_repeats_its_page_is_the_themes():
    pages = site(10, 1, Suspect("Spring tides", "https://a.example/tides", 0))
    assert restored(pages, linked_letters="onspringtides") == []


def test_a_teaser_that_says_more_than_its_page_is_restored():
    pages = site(10, 1, Suspect("Spring tides", "https://a.example/tides", 0))
    assert restored(pages, linked_letters="onneaptides") == ["Spring tides"]
