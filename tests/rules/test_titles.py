import pytest

from sitecrawl.rules.titles import own_title


@pytest.mark.parametrize(
    "title", ["Knots | Pilot", "Pilot: Knots", "Knots (Pilot)", "Knots [Pilot]", "Knots |", "- Knots", "Knots｜Pilot"]
)
def test_the_sites_name_and_a_stray_separator_are_cut(title):
    assert own_title(title, "", {"Pilot"}) == "Knots"


@pytest.mark.parametrize("title", ["Knots for a Pilot", "Knots (old)", "Co-Pilot", "-v", "Pilot"])
def test_a_title_that_only_mentions_the_site_stays_whole(title):
    assert own_title(title, "", {"Pilot"}) == title


@pytest.mark.parametrize("title", ["Knots - Harbour guide", "Harbour guide » Knots"])
def test_a_heading_at_one_end_is_the_title(title):
    assert own_title(title, "Knots", ()) == "Knots"


@pytest.mark.parametrize("title", ["Knots and hitches", "Knots-per-inch"])
def test_a_heading_that_no_separator_follows_is_not_the_title(title):
    assert own_title(title, "Knots", ()) == title


def test_a_functions_name_stays_once_the_sites_name_is_known():
    title = own_title("Tie a knot — tie_knot • Pilot", "Tie a knot", {"Pilot"}, knows_the_site=True)
    assert title == "Tie a knot — tie_knot"
