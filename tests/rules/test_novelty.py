"""The one measure of what is new on a page."""

from sitecrawl.rules.novelty import blocks_of, novelty, without_url_words

SITE = "https://a.example"


def is_new(path, markdown, other_path, other_markdown, language="en"):
    def blocks(path, text):
        return without_url_words(blocks_of(text, SITE + path), SITE + path, language)

    own, seen = blocks(path, markdown), {block.text for block in blocks(other_path, other_markdown)}
    return novelty(own, lambda number: own[number].text in seen).is_new


def test_a_name_that_ends_in_the_urls_number_is_new():
    assert is_new("/pumps/200", "The X200 is in stock.", "/pumps/100", "The X100 is in stock.")


def test_a_name_that_the_url_has_whole_is_not_new():
    assert not is_new("/rota/w12", "No shifts in W12.", "/rota/w11", "No shifts in W11.")


def test_an_empty_day_is_not_new_in_any_language():
    day = "# {}. März 2026\n\nKeine Termine."
    assert not is_new("/k/2026/03/04", day.format(4), "/k/2026/03/03", day.format(3), "de")


def test_a_day_with_readings_is_new():
    day = "# March {}, 2026\n\n| High | Low |\n| --- | --- |\n| {} m at 04:1{} | 0.{} m |"
    assert is_new("/t/2026/03/04", day.format(4, 4.7, 2, 61), "/t/2026/03/03", day.format(3, 4.2, 9, 85))


def test_a_page_that_differs_only_in_its_own_number_is_not_new():
    page = "# Page {}\n\nNothing more to show."
    assert not is_new("/list?page=41", page.format(41), "/list?page=40", page.format(40))


def test_one_new_paragraph_makes_a_long_page_new():
    shared = "\n\n".join(f"The glaze called {'x' * number} is fired twice." for number in range(1, 90))
    own = " ".join(f"Only the {pot} may go into the dishwasher, and only on its top rack." for pot in "abcde")
    assert is_new("/jugs", f"{shared}\n\n{own}", "/bowls", shared)


def test_only_sentences_are_looked_up_to_tell_whether_there_is_new_prose():
    blocks, asked = blocks_of("Glazes\n\nEach is fired twice.\n\nKilns", f"{SITE}/index"), []
    assert not novelty(blocks, asked.append).has_new_prose
    assert [blocks[number].text for number in asked] == ["Each is fired twice."]


def test_a_german_date_stays_in_one_block():
    blocks = blocks_of("Termine am 3. Mai 2024 fehlen. Bitte später kommen.", f"{SITE}/")
    assert [block.text for block in blocks] == ["Termine am 3. Mai 2024 fehlen.", "Bitte später kommen."]


def test_a_linked_image_and_its_label_are_two_blocks():
    image, label = blocks_of(f"[![A jug]({SITE}/jug.png) Jugs]({SITE}/jugs#top)", f"{SITE}/")
    assert image.is_an_image
    assert label.text.strip() == "Jugs"
    assert label.target == f"{SITE}/jugs"


def test_brackets_in_code_are_no_link():
    assert [block.target for block in blocks_of(f"Write `[a]({SITE}/a)` for a link.", f"{SITE}/")] == [""]


def test_a_linked_image_may_have_brackets_in_its_alt_text():
    [image] = blocks_of(rf"[![See \[logo\] here]({SITE}/jug.png)]({SITE}/jugs)", f"{SITE}/")
    assert image.text == f"{SITE}/jug.png"
