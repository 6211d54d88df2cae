"""Text that differs between two builds of an unedited page: build dates, ages, view counters and nonces in links."""

import re
from collections.abc import Sequence

from sitecrawl.web.markdown import LINK_TARGET

# A phrase like "Last updated" at the start of a sentence. Only the date right after it is masked.
_STAMP = re.compile(
    r"""( (?: ^ | [.|·•—-][ ] ) [\W_]{0,4} (?:(?:this[ ])?(?:page|site|document)[ ](?:was[ ])?)?
          (?: last[ ](?:updated|modified|built|generated|published|edited)(?:[ ](?:on|at))?
            | (?:generated|rendered|built|served|updated)(?:[ ](?:on|at|in)|:) | build(?:[ ](?:id|date|time))?:
            | (?:copyright[ ])?© | copyright(?=[ ]\d{4}) ) )
        (?: [\s,:./*_`+–-]* (?: \w*\d\w*
                              | (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*
                              | (?:[ap]m|at|utc|gmt|ago|an?|(?:second|minute|hour|day|week|month|year)s?)\b ) )++""",
    re.IGNORECASE | re.VERBOSE,
)
_NONCE = re.compile(
    r"(?<=[?&;])(?:_?(?:wp)?nonce|_?csrf\w*|_?token|ver|cb|_|ts|sig(?:nature)?|expires|x-amz-\w+)=[^&)#]*"
    r"|[.-][0-9a-f]{8,}(?=\.\w{3,4}\))|(?<=\.\w{3}\?)[vt]=\w+|(?<=email-protection#)\w+",
    re.IGNORECASE,
)
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year|[smhdw])s?"
_AGE = rf"(?:(?:about |over |almost )?(?:\d+|an?|a few) ?{_UNIT},? ){{1,3}}ago"
# A round number is a limit, as in a table of prices.
_COUNT = r"(?<![\d,.])\d[\d,.]*+(?<!000)[km]?\**"
_AGES_AND_COUNTERS = re.compile(
    rf"\b(?:{_AGE}|just now|(?:yesterday|today)(?: at [\d:]+(?: ?[ap]m)?)?(?=\W*$| by | [·|•])"
    rf"|{_COUNT} (?:page ?)?(?:views?|visits|hits|reads)(?! *[a-z/])"
    rf"|(?:viewed|read|accessed) {_COUNT} times|(?:views|visits|hits)[:* ]{{1,5}}{_COUNT})(?!\w)",
    re.IGNORECASE,
)
_LONGEST_STAMP = 160


def without_volatile_text(markdown: str, ignored: Sequence[str]) -> list[str]:
    """The lines of a page, less all those and whatever matches one of `ignored`."""
    for pattern in ignored:
        markdown = re.sub(pattern, "", markdown, flags=re.MULTILINE)
    lines, in_code = [], False
    for line in markdown.split("\n"):
        in_code ^= line.lstrip(" >").startswith("```")
        if not in_code:
            line = LINK_TARGET.sub(lambda target: _NONCE.sub("", target[0]), line)
            if len(LINK_TARGET.sub("", line)) < _LONGEST_STAMP:
                line = _STAMP.sub(r"\1", _AGES_AND_COUNTERS.sub("", line))
        if line.strip():
            lines.append(line)
    return lines
