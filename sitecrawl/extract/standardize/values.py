"""A counter or an age that a script keeps changing is replaced by the fixed value in its markup."""

import re

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import elements_in, make, replace, select, text_of, tree_of
from sitecrawl.rules.dates import beside_an_age, is_a_date
from sitecrawl.web.dates import normalize_date

FIGURE = re.compile(r"\d[\d.,]*")

_HOLDS_THE_END = re.compile(r"data-(?:[\w-]*-)?(?:to|to-value|end|end-value|stop|final|target|count|counter|number)")
_MOST_DIGITS = 18
_LENGTH_OF_A_DATE = len("2024-05-03")


def finish_counters(root: Node) -> None:
    """A counter is written as 0, and a script counts up to the figure in one of its attributes."""
    names = sorted(filter(_HOLDS_THE_END.fullmatch, tree_of(root).attribute_names()))
    for name in names:
        for node in root.css(f"[{name}]"):
            end = node.attrs.sget(name)
            if FIGURE.fullmatch(end) and not elements_in(node) and _is_counting_up_to(node, end):
                for text in list(node.iter(include_text=True)):
                    text.remove()
                node.insert_child(end)


def _is_counting_up_to(node: Node, end: str) -> bool:
    """Other elements have such attributes too, so one that does not show 0 must have "count" in its class."""
    shown = node.text().strip()
    if shown == "0":
        return node.tag not in ("a", "button")
    if "count" not in node.attrs.sget("class").lower():
        return False
    if shown and not FIGURE.fullmatch(shown):
        return False
    return _digits(shown) < _digits(end)


def _digits(figure: str) -> int:
    return int("0" + figure.replace(",", "").replace(".", "")[:_MOST_DIGITS])


def write_ages_as_dates(root: Node) -> None:
    """Unlike "3 days ago", a date stays true."""
    for time in select(root, ":is(time, relative-time, time-ago)[datetime]"):
        date = normalize_date(time.attrs.sget("datetime"))
        if date and _is_only_an_age(text_of(time)):
            replace(time, make(time, "time", date[:_LENGTH_OF_A_DATE]))


def _is_only_an_age(text: str) -> bool:
    """True for "3 days ago". One more word, such as "about", is allowed."""
    # Most `time` elements show a date, and that is the quicker test.
    if is_a_date(text) and "ago" not in text:
        return False
    other_words = beside_an_age(text)
    return other_words is not None and " " not in other_words
