"""Translates between our options and the Scrapy settings that mean the same."""

from collections.abc import Mapping
from typing import Any

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from sitecrawl.options import CrawlOptions, FetchOptions
from sitecrawl.scope.preview import PreviewMap
from sitecrawl.web.urls import site_of

OPTIONS = "SITECRAWL_OPTIONS"
"""The setting that holds the site spider's options, for its components to read."""
SCRAPY_LOG_VERBOSITY = 3

# If two settings for one option have the same priority, the one listed later here wins.
_OPTION_FOR_SETTING = {
    "USER_AGENT": "user_agent",
    "DOWNLOAD_DELAY": "delay",
    "SITECRAWL_DELAY": "delay",
    "DOWNLOAD_TIMEOUT": "timeout",
    "CONCURRENT_REQUESTS": "concurrency",
    "CONCURRENT_REQUESTS_PER_DOMAIN": "concurrency",
    "ROBOTSTXT_OBEY": "robots",
    "SITECRAWL_ROBOTS_UNREACHABLE": "robots_unreachable",
    "DEPTH_LIMIT": "max_depth",
    "CLOSESPIDER_ITEMCOUNT": "max_pages",
}


def options_in(settings: BaseSettings) -> FetchOptions | None:
    """None for any spider but the site spider."""
    options: FetchOptions | None = settings.get(OPTIONS)
    return options


def preview_map_in(settings: BaseSettings) -> PreviewMap:
    options = options_in(settings)
    return options.preview_map if isinstance(options, CrawlOptions) else PreviewMap()


def site_on_disk_in(settings: BaseSettings) -> str | None:
    """The site that is answered from a build folder, if one is. It needs no delay and no proxy."""
    options = options_in(settings)
    return site_of(options.start_url) if options and options.source_folder else None


def options_from(
    arguments: Mapping[str, Any], attributes: Mapping[str, Any], settings: BaseSettings
) -> CrawlOptions | None:
    """From strongest to weakest: `-a`, `-s`, sitecrawl.toml, the spider's attributes, the settings module.

    None if none of them gives a URL. Raises UsageError.
    """
    in_module: dict[str, Any] = {}
    on_command_line: dict[str, Any] = {}
    priorities = {name: settings.getpriority(name) or 0 for name in _OPTION_FOR_SETTING}
    changed = [name for name, priority in priorities.items() if priority]
    for name in sorted(changed, key=lambda name: priorities[name]):
        into = on_command_line if priorities[name] >= SETTINGS_PRIORITIES["cmdline"] else in_module
        into[_OPTION_FOR_SETTING[name]] = settings[name]
    given = {"config": attributes.get("config")} | on_command_line | CrawlOptions.by_field(arguments)
    defaults = in_module | CrawlOptions.by_field(attributes)
    values = defaults | {"config": False} | CrawlOptions.with_config(given)
    return CrawlOptions.parse(values) if values.get("url") or values.get("urls") else None


def apply_options(options: FetchOptions, settings: BaseSettings) -> None:
    values = {
        OPTIONS: options,
        "USER_AGENT": options.user_agent,
        "DOWNLOAD_TIMEOUT": options.timeout,
        "CONCURRENT_REQUESTS": options.concurrency,
        "CONCURRENT_REQUESTS_PER_DOMAIN": options.concurrency,
        "ROBOTSTXT_OBEY": options.robots,
        "SITECRAWL_ROBOTS_UNREACHABLE": options.robots_unreachable,
        "SITECRAWL_DELAY": options.delay,
        # PacingMiddleware and --max-pages do the work of these two.
        "DOWNLOAD_DELAY": 0,
        "CLOSESPIDER_ITEMCOUNT": 0,
    }
    if options.insecure:
        values["DOWNLOAD_VERIFY_CERTIFICATES"] = False
    settings.setdict(values, priority="cmdline")
    if options.verbose >= SCRAPY_LOG_VERBOSITY:
        settings.setdict({"LOG_ENABLED": True, "LOG_LEVEL": "DEBUG"}, priority="spider")
