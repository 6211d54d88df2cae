"""How a component warns, in our project or in any other."""

import logging

from scrapy.crawler import Crawler

from sitecrawl.events import Notice

logger = logging.getLogger("sitecrawl")

notice_given = object()
"""A Scrapy signal with one argument, `notice`."""


def warn(crawler: Crawler, notice: Notice) -> None:
    logger.warning("%s", notice)
    crawler.signals.send_catch_log(notice_given, notice=notice)
