"""What differs between two builds of a page that no one edited."""

import re
from collections.abc import Sequence

_STAMP = re.compile(
    r"""(?:last[ ](?:updated|modified|built|generated|published|edited)|(?:page[ ])?(?:generated|rendered|built|served)
          [ ](?:on|at|in|from)|updated[ ](?:on|at)|build(?:[ ](?:id|date|time))?:|©|copyright\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_MOMENT = re.compile(
    r"\b\w*\d\w*|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*|\b[ap]m\b",
    re.IGNORECASE,
)
_TARGET = re.compile(r"\]\([^\s)]*\)")
_NONCE = re.compile(
    r"(?<=[?&;])(?:_?(?:wp)?nonce|_?csrf\w*|_?token|ver|cb|_|ts|sig(?:nature)?|expires|x-amz-\w+)=[^&)#]*"
    r"|[.-][0-9a-f]{8,}(?=\.\w{3,4}\))|(?<=\.\w{3}\?)[vt]=\w+|(?<=email-protection#)\w+",
    re.IGNORECASE,
)
_LONGEST_STAMP = 160


def without_stamps(markdown: str, ignored: Sequence[str]) -> list[str]:
    """The lines of a page, less build dates, nonces in links, and whatever matches one of `ignored`."""
    for pattern in ignored:
        markdown = re.sub(pattern, "", markdown, flags=re.MULTILINE)
    lines, in_code = [], False
    for line in markdown.split("\n"):
        in_code ^= line.lstrip(" >").startswith("```")
        if not in_code:
            line = _TARGET.sub(lambda target: _NONCE.sub("", target[0]), line)
            if len(_TARGET.sub("", line)) < _LONGEST_STAMP and (stamp := _STAMP.search(line)):
                line = line[: stamp.end()] + _MOMENT.sub("", line[stamp.end() :])
        if line.strip():
            lines.append(line)
    return lines
