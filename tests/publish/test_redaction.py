import pytest

from sitecrawl.publish.redaction import Redaction

URL = "https://a.example/front-desk"
BEFORE = "# Ann Reed\n\nAnn Lee and Tom Reed moor the boats each day.\n\n## Ask desk@quay.example\n\n## Visit us"


def without(secret, text=BEFORE):
    return Redaction(text, text.replace(secret, "someone"), URL)


def test_a_note_made_of_headings_is_made_again():
    redaction = without("desk@quay.example", "# Desk\n\n## Ask desk@quay.example\n\n## Visit us\n\n## Write")
    assert redaction.note("Ask desk@quay.example; Visit us; Write") == "Ask someone; Visit us; Write"


def test_a_name_is_seen_though_both_its_words_remain():
    assert without("Ann Reed").affects("Meet Ann Reed.")


def test_a_name_is_seen_in_text_without_spaces():
    assert without("山田太郎", "連絡先は山田太郎です。").affects("連絡先は山田…")


@pytest.mark.parametrize("note", ["Ann Lee and Tom Reed moor the boats.", "A description that the page does not show."])
def test_a_note_without_the_removed_text_stays(note):
    assert without("desk@quay.example").note(note) == note


def test_a_title_follows_the_heading():
    assert without("Ann Reed").title("Ann Reed") == "someone"


def test_with_no_heading_a_title_loses_the_removed_words():
    redaction = without("4471", "The code is 4471.")
    assert redaction.title("Gate 4471") == "Gate"
    assert redaction.title("4471") == "front-desk"


def test_only_a_section_that_is_named_after_the_page_follows_it():
    assert without("Ann Reed").name("Ann Reed", "Ann Reed", "someone") == "someone"
    assert without("boats").name("Boats", "Ann Reed", None) == "Boats"
