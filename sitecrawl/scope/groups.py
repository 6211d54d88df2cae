"""Named groups of URLs."""

from collections.abc import Sequence

from sitecrawl.scope import matches


def _words(alternatives: str) -> str:
    return rf"(?i)(?<![a-z])(?:{alternatives})(?![a-z])"


# The first match wins, so "undergraduate" in a URL outranks a degree's name. An integrated master's (MEng) is an
# undergraduate degree.
PRESETS = {
    "degree-level": [
        ("undergraduate", _words(r"under-?grad(?:uates?)?|ug")),
        (
            "postgraduate",
            _words(
                r"post-?grad(?:uates?)?|pg[tr]?(?![=\d])|grad(?:uate)?(?=/|$|-(?:stud|program|school|degree|cours|cert|dip))"
            ),
        ),
        (
            "undergraduate",
            _words(r"bachelor'?s?|b(?:a|s|sc|eng|ba|fa|mus|com|tech|arch)|llb|mbbs|mbchb|meng|msci|foundation-year"),
        ),
        (
            "postgraduate",
            _words(
                r"master'?s?|m(?:a|sc|ba|res|phil|fa|ph|st|litt)|llm|phd|dphil|doctor(?:al|ates?)|pg(?:ce|dip|cert)"
            ),
        ),
    ]
}
UNGROUPED = "unknown"


class UrlGroups:
    """Built from `NAME=REGEX` strings and preset names."""

    def __init__(self, groups: Sequence[str]) -> None:
        self._rules = [rule for group in groups for rule in _rules_of(group)]
        self.names = list(dict.fromkeys([*(name for name, _ in self._rules), UNGROUPED])) if groups else []

    def of(self, url: str) -> str | None:
        if not self._rules:
            return None
        return next((name for name, pattern in self._rules if matches(pattern, url)), UNGROUPED)


def _rules_of(group: str) -> list[tuple[str, str]]:
    if group in PRESETS:
        return PRESETS[group]
    name, _, pattern = group.partition("=")
    return [(name, pattern)]
