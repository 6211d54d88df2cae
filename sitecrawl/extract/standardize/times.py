"""A time that is shown as an age is written as its date, which stays true."""

from selectolax.lexbor import LexborNode as Node

from sitecrawl.extract.dom import make, replace, select, text_of
from sitecrawl.rules.dates import beside_an_age, is_a_date
from sitecrawl.web.dates import normalize_date

_DAY = len("2024-05-03")


def write_ages_as_dates(root: Node) -> None:
    for time in select(root, ":is(time, relative-time, time-ago)[datetime]"):
        text, date = text_of(time), normalize_date(time.attrs.sget("datetime"))
        # Most give a date, which is quicker to know than an age.
        if not date or (is_a_date(text) and "ago" not in text):
            continue
        # With a word such as "about", it is still only an age.
        if (label := beside_an_age(text)) is not None and " " not in label:
            replace(time, make(time, "time", date[:_DAY]))
