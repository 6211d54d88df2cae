"""What the Unicode CLDR, through Babel, knows of dates in each language."""

import pickle
import re
from collections.abc import Iterator
from functools import cache
from itertools import product

_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_NUMBER = "{0}"


@cache
def ages() -> re.Pattern[str]:
    """A pattern for "# days ago", "vor # Stunden" and the like, in every language, with "#" for the number.

    It is built on first use, since reading all the languages takes half a second.
    """
    forms = {form.lower().replace("\xa0", " ") for form in _past_forms()}
    # Some languages write an age as "-3 d", which could just as well be a measurement.
    worded = (form for form in forms if _NUMBER in form and not form.startswith(("-", "−")))
    spaced = [re.escape(form).replace(re.escape(_NUMBER), "#") for form in sorted(worded, key=_longest_first)]
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(spaced)})(?![a-z])")


@cache
def month_and_day_names(language: str) -> frozenset[str]:
    """The names of months and weekdays in `language` and in English."""
    return frozenset(name for each in {"en", language} for unit in ("months", "days") for name in _names(each, unit))


def _names(language: str, unit: str) -> Iterator[str]:
    """Whole and abbreviated, in lower case and without full stops."""
    from babel import Locale, localedata

    if not localedata.exists(language):
        return
    table = getattr(Locale(language), unit)
    for context, width in product(("format", "stand-alone"), ("wide", "abbreviated")):
        yield from (name.lower().rstrip(".") for name in table[context][width].values())


def _past_forms() -> Iterator[str]:
    from babel import localedata

    for language in localedata.locale_identifiers():
        if "_" in language and language != "zh_Hant":
            continue
        # Babel's own loader would keep all 140 MB of them.
        with open(localedata.resolve_locale_filename(language), "rb") as file:  # noqa: PTH123
            fields = pickle.load(file).get("date_fields", {})
        for name, field in fields.items():
            if name.partition("-")[0] in _UNITS and isinstance(field, dict):
                yield from field.get("past", {}).values()


def _longest_first(form: str) -> tuple[int, str]:
    return -len(form), form


def name_of_language(code: str) -> str:
    """The language's name in English, or the code itself if CLDR does not know it."""
    from babel import Locale

    return str(Locale("en").languages.get(code.replace("-", "_"), code))
