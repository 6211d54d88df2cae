"""Which of a page's first paragraphs may describe it."""

import pytest

from sitecrawl.extract.page import extract_page
from sitecrawl.models import Extraction

SENTENCE = "The harbour dries out for three hours around low water."


def openings_of(markup):
    return extract_page(f"<main><h1>Tides</h1>{markup}</main>", "https://a.example/", Extraction()).openings


@pytest.mark.parametrize(
    "text",
    [
        "Written by Ann Reed | in the harbour notes · about four minutes to read",
        "Last updated on 3 May 2025.",
        f'<a href="/harbour">{SENTENCE}</a>',
        "Harbour Notes For Small Boats",
        "The harbour can be entered at half tide by boats like:",
    ],
    ids=["byline", "stamp", "link", "label", "unfinished lead-in"],
)
def test_a_line_that_is_no_sentence_about_the_page_is_skipped(text):
    assert openings_of(f"<p>{text}</p>") == []


@pytest.mark.parametrize(
    ("text", "opening"),
    [
        ("Write a | b to choose either of the two harbours.", "Write a | b to choose either of the two harbours."),
        (f"{SENTENCE} Read more…", SENTENCE),
        ("In winter the harbour costs more…  and dries out.", "In winter the harbour costs more… and dries out."),
        (f"{SENTENCE} For example:", SENTENCE),
        ("Three harbours on this coast dry out at low water:", "Three harbours on this coast dry out at low water."),
        ("Tides - predict the height of the water", "Predict the height of the water"),
    ],
)
def test_a_sentence_is_trimmed_to_what_reads_alone(text, opening):
    assert openings_of(f"<p>{text}</p>") == [opening]
