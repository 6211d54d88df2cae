"""Strict validation of a sitemap or an llms.txt. The kind of file is told from its body."""

from collections import Counter
from datetime import datetime

from sitecrawl.web.checks.llms import check_llms_txt
from sitecrawl.web.checks.report import Finding, Report
from sitecrawl.web.checks.sitemap import SitemapChecker, may_list
from sitecrawl.web.encodings import decode_utf8, split_lines
from sitecrawl.web.sitemaps.bodies import SitemapLimitError, gunzip
from sitecrawl.web.sitemaps.reader import XML_ROOT
from sitecrawl.web.urls import has_web_scheme

__all__ = ["Finding", "Report", "check_file", "may_list"]

_SNIFFED_BYTES = 2**16


def check_file(body: bytes, url: str | None, now: datetime) -> Report:
    """`url` is where the file is served, or None for a local one."""
    report = Report()
    damage: Counter[str] = Counter()
    try:
        body = gunzip(body, damage)
    except SitemapLimitError as error:
        report.error(1, str(error))
        return report
    if damage:
        report.error(1, "the gzip data is damaged or cut short")
    _check_encoding(body, report)
    start = decode_utf8(body[:_SNIFFED_BYTES]).lstrip()
    if XML_ROOT.search(start) and not start.startswith("#"):
        SitemapChecker(report, url, now).check_xml(body)
    elif start.startswith("<"):
        report.error(1, "this is HTML or other markup, not a sitemap or an llms.txt; give the file's own address")
    elif has_web_scheme(start):
        SitemapChecker(report, url, now).check_lines(split_lines(decode_utf8(body)), len(body))
    else:
        check_llms_txt(split_lines(decode_utf8(body)), url, report)
    return report


def _check_encoding(body: bytes, report: Report) -> None:
    try:
        body.decode()
    except UnicodeDecodeError as error:
        report.error(body.count(b"\n", 0, error.start) + 1, "the file is not UTF-8")
