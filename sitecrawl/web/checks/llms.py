"""Checks an llms.txt against version 2.1 of llmstxt.org, and against what its reference parser can read."""

import re
from itertools import dropwhile

from sitecrawl.web.checks.report import MAX_QUOTED_URL, Report
from sitecrawl.web.llms_txt import base_url_in
from sitecrawl.web.urls import absolute, resolve

COMFORTABLE_CHARS = 50_000

_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s|\s*[-*+]?\[.*\]\(")
_ITEM = re.compile(r"\s*(?P<bullet>[-*+]|\d+[.)])\s*\[(?P<title>.*?)\]\((?P<url>(?:[^()]|\([^()]*\))*)\)(?P<rest>.*)")

Lines = list[tuple[int, str]]
"""The number and text of each line that is not blank."""


def check_llms_txt(lines: list[str], url: str | None, report: Report) -> None:
    opening, sections = _split_at_sections(lines)
    _check_opening(opening, report)
    base = next(filter(None, (base_url_in(line) for _, line in opening)), url)
    names: dict[str, int] = {}
    for section in sections:
        _check_heading(*section[0], names, report)
        _check_list(section, base, report)
    if "Optional" in names and names["Optional"] != max(names.values()):
        report.warning(names["Optional"], "Optional should be the last section")
    if not sections:
        report.warning(1, "there is no ## section of links")
    if (size := len("\n".join(lines))) > COMFORTABLE_CHARS:
        report.warning(1, f"{size:,} characters; past {COMFORTABLE_CHARS:,}, link to an llms.txt for each section")


def _split_at_sections(lines: list[str]) -> tuple[Lines, list[Lines]]:
    """The opening, and the sections. Each section starts with its heading."""
    opening: Lines = []
    sections: list[Lines] = []
    for number, line in enumerate(map(str.rstrip, lines), 1):
        # Version 2.1 allows deeper headings before the first section.
        if line.startswith("##") and (sections or not line.startswith("###")):
            sections.append([])
        if line:
            (sections[-1] if sections else opening).append((number, line))
    return opening, sections


def _is_a_title(line: str) -> bool:
    return line.startswith("#") and line[1:2].isspace()


def _check_opening(opening: Lines, report: Report) -> None:
    if not opening or not _is_a_title(opening[0][1]):
        report.error(opening[0][0] if opening else 1, "the file must start with '# Name'")
        return
    (title_line, _), *rest = opening
    for number, line in rest:
        if _is_a_title(line):
            report.error(number, "a second '# ' heading; only the name may have one")
    if not rest:
        report.error(title_line, "the reference parser fails unless a '> summary' or some text follows the name")
    elif not rest[0][1].startswith(">"):
        report.warning(rest[0][0], "a '> summary' line should follow the name")
    elif len(rest) == 1:
        report.warning(rest[0][0], "the reference parser misses the summary unless a paragraph follows it")
    elif rest[1][1].startswith(">"):
        report.warning(rest[1][0], "the reference parser reads only the first line of the summary")


def _check_heading(number: int, line: str, names: dict[str, int], report: Report) -> None:
    name = line.lstrip("#").strip()
    if line.startswith("###"):
        report.error(number, "only ## headings may divide the links; the reference parser takes this for a section")
    elif name in names:
        report.error(number, f"line {names[name]} has this name too; the reference parser drops the first section")
    names.setdefault(name, number)


def _check_list(section: Lines, base: str | None, report: Report) -> None:
    (heading_line, _), *body = section
    # A paragraph may sum the section up, before its list.
    items = list(dropwhile(lambda each: not _BULLET.match(each[1]), body))
    if not items:
        report.warning(heading_line, "the section has no links")
    for number, line in items:
        _check_item(number, line, base, report)


def _check_item(number: int, line: str, base: str | None, report: Report) -> None:
    item = _ITEM.fullmatch(line)
    if item is None:
        report.error(number, "after its summary, a section may hold only '- [Title](url): note' lines")
        return
    if item["bullet"] != "-":
        report.error(number, "the reference parser reads only '-' as a bullet")
    if not item["title"] or "]" in item["title"]:
        report.error(number, "the reference parser needs a title with no bracket in it; write &#91; and &#93;")
    if item["rest"] and not item["rest"].startswith(":"):
        report.warning(number, "the reference parser drops a note that does not start with ':'")
    _check_target(number, item["url"], base, report)


def _check_target(number: int, target: str, base: str | None, report: Report) -> None:
    if any(character in "()" or character.isspace() for character in target):
        report.error(number, "parentheses and spaces in a URL must be percent-encoded")
    if not target or absolute(target, base or "https://example.com/") is None:
        report.error(number, f"{target[:MAX_QUOTED_URL]!r} is not a URL")
    elif url := resolve(target.replace("&amp;", "&"), base):
        report.links.setdefault(url, number)
    elif absolute(target) is None:
        report.unresolved.append(number)
