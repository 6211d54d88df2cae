"""How a component warns, in our project or in any other."""

import logging

from scrapy.crawler import Crawler

from sitecrawl.events import Notice

logger = logging.getLogger("sitecrawl")

notice_given = object()
"""A Scrapy signal with one argument, `notice`."""


pace_set = object()
"""A Scrapy signal with one argument, `event`."""


def warn(crawler: Crawler, notice: Notice) -> None:
    logger.warning("%s", notice)
    crawler.signals.send_catch_log(notice_given, notice=notice)
