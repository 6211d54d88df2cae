"""Adds answers that a page has only in its FAQPage JSON-LD, because a script draws them on a click."""

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import BLOCKS, make, select
from sitecrawl.extract.facts.linked_data import LinkedData
from sitecrawl.text.plain import letters_of

_MAY_ASK = "h2, h3, h4, h5, h6, dt, summary, p, div, li"
_MOST_QUESTIONS = 200
_START_OF_AN_ANSWER = 40


def add_answers(root: Node, data: LinkedData) -> None:
    """Adds each missing answer below its question. Questions not on the page are skipped: the data may be site-wide."""
    questions = [question for faq in data.of_type("FAQPage") for question in data.parts(faq, "mainEntity")]
    if not questions:
        return
    shown = letters_of(root.text())
    places = {letters_of(node.text()): node for node in select(root, _MAY_ASK)}
    for question in questions[:_MOST_QUESTIONS]:
        asked = letters_of(data.first([question], "name"))
        if asked and asked in places:
            answer = data.first(data.parts(question, "acceptedAnswer"), "text")
            _add_unless_shown(_lines_of(answer), places[asked], shown)


def _add_unless_shown(lines: list[str], question: Node, shown: str) -> None:
    """`shown` has the letters of the whole content."""
    if letters_of("".join(lines))[:_START_OF_AN_ANSWER] in shown:
        return
    for line in reversed(lines):
        question.insert_after(make(question, "p", line), move=True)


def _lines_of(html: str) -> list[str]:
    body = LexborHTMLParser(html).body
    if body is None:
        return []
    for node in body.css("script, style"):
        node.decompose()
    for node in body.css("br, " + ", ".join(sorted(BLOCKS))):
        node.insert_after("\n")
    return [line.strip() for line in body.text().split("\n") if line.strip()]
