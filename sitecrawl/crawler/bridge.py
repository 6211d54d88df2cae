"""Where an option and one of Scrapy's settings say the same thing."""

import os
from collections.abc import Mapping
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from sitecrawl.crawler.resolver import guard
from sitecrawl.options import CrawlOptions, FetchOptions
from sitecrawl.web.urls import host_of

_OPTION_FOR_SETTING = {
    "USER_AGENT": "user_agent",
    "DOWNLOAD_DELAY": "delay",
    "DOWNLOAD_TIMEOUT": "timeout",
    "CONCURRENT_REQUESTS": "concurrency",
    "CONCURRENT_REQUESTS_PER_DOMAIN": "concurrency",
    "ROBOTSTXT_OBEY": "robots",
    "DEPTH_LIMIT": "max_depth",
    "CLOSESPIDER_ITEMCOUNT": "max_pages",
}


def options_from(arguments: Mapping[str, Any], settings: BaseSettings) -> CrawlOptions:
    """Options from `-a` arguments, and from `-s` settings where no argument says otherwise."""
    given = {
        option: settings[name]
        for name, option in _OPTION_FOR_SETTING.items()
        if settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
    }
    # Scrapyd adds `_job` and `_version`.
    return CrawlOptions.parse(given | {name: value for name, value in arguments.items() if not name.startswith("_")})


def apply_options(options: FetchOptions, settings: BaseSettings) -> None:
    values = {
        "USER_AGENT": options.user_agent,
        "DOWNLOAD_TIMEOUT": options.timeout,
        "CONCURRENT_REQUESTS": options.concurrency,
        "CONCURRENT_REQUESTS_PER_DOMAIN": options.concurrency,
        "ROBOTSTXT_OBEY": options.robots,
        "SITECRAWL_ROBOTS_UNREACHABLE": options.robots_unreachable,
        "SITECRAWL_DELAY": options.delay,
        "DOWNLOAD_DELAY": 0,
        "CLOSESPIDER_ITEMCOUNT": 0,
    }
    if isinstance(options, CrawlOptions) and (options.base_url or options.source_folder):
        values["SITECRAWL_PUBLIC"] = options.base_url or options.start_url
        values["SITECRAWL_PREVIEW"] = options.mirror.preview
        values["SITECRAWL_FOLDER"] = str(options.source_folder or "")
    guard.start_host = host_of(options.url) if "://" in options.url else ""
    if options.ca_file:
        os.environ["SSL_CERT_FILE"] = str(options.ca_file)
    if options.insecure:
        values["DOWNLOAD_VERIFY_CERTIFICATES"] = False
    guard.is_on = True if options.public_only else None
    settings.setdict(values, priority="cmdline")
