"""What the Unicode CLDR, through Babel, knows of dates in each language."""

import pickle
import re
from collections.abc import Iterator
from functools import cache

_UNITS = ("year", "month", "week", "day", "hour", "minute", "second")
_NUMBER = "{0}"


@cache
def ages() -> re.Pattern[str]:
    """It finds "3 days ago", "vor einer Stunde" and the like, in any language. Reading them all takes half a second."""
    forms = {form.lower().replace("\xa0", " ") for form in _past_forms()}
    # "-3 d" is as likely a measure.
    worded = (form for form in forms if _NUMBER in form and not form.startswith(("-", "−")))
    spaced = [re.escape(form).replace(re.escape(_NUMBER), "#") for form in sorted(worded, key=_longest_first)]
    return re.compile(rf"(?<![^\W\d])(?:{'|'.join(spaced)})(?![a-z])")


@cache
def month_and_day_names(language: str) -> frozenset[str]:
    """In lower case and without full stops; those of English too."""
    from babel import Locale, localedata

    names: set[str] = set()
    for locale in map(Locale, filter(localedata.exists, {"en", language})):
        for table in (locale.months, locale.days):
            for context in ("format", "stand-alone"):
                names.update(table[context]["wide"].values(), table[context]["abbreviated"].values())
    return frozenset(name.lower().rstrip(".") for name in names)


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
    """In English. The code itself if CLDR does not know it."""
    from babel import Locale

    return str(Locale("en").languages.get(code.replace("-", "_"), code))
