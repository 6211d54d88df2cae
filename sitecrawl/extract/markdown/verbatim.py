"""The Markdown for code and formulas, whose text is never escaped."""

import re

from sitecrawl.web.text import one_line, visible

_BACKTICKS = re.compile(r"`+")
_LOOKS_LIKE_A_PAGE = re.compile(r"^# .*\n\s*^Source: ", re.MULTILINE)
_WOULD_OPEN_A_BLOCK = re.compile(r"(?:[-+*]|\d+[.)])(?: |$)|[#>=`~|]|--|__|\*\*")


def _longest_run(code: str) -> int:
    return max(map(len, _BACKTICKS.findall(code)), default=0)


def fenced(code: str, language: str) -> str:
    code = visible(code.replace("\r\n", "\n").replace("\r", "\n"))
    fence = "`" * max(3, _longest_run(code) + 1)
    block = f"{fence}{language}\n{code}\n{fence}"
    # CommonMark takes a fence's indent off its lines, but a program that splits llms-full.txt by lines does not.
    return re.sub(r"(?m)^(?=.)", " ", block) if "Source: " in code and _LOOKS_LIKE_A_PAGE.search(code) else block


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    ticks = "`" * (_longest_run(code) + 1)
    return f"{ticks} {code} {ticks}"


def formula(tex: str, is_display: bool) -> str:
    """A reader that knows no math must still find no tag, link or fence in it; TeX ignores the added spaces."""
    tex = re.sub(r"(?<!\\)%.*", "", tex)
    tex = re.sub(r"<(?=[A-Za-z/!?])|\](?=\()", r"\g<0> ", tex).replace("`", "'")
    if not is_display:
        return f"${one_line(tex)}$"
    lines: list[str] = []
    for line in filter(None, map(one_line, tex.splitlines())):
        if _WOULD_OPEN_A_BLOCK.match(line):
            line = f"{lines.pop() if lines else '{}'} {line}"
        lines.append(line)
    return "\n".join(["$$", *lines, "$$"])
