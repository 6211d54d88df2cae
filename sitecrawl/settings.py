"""Scrapy's settings, for every spider of the project. The add-on installs our components."""

import os

from sitecrawl.extract.decode import MAX_PAGE_BYTES
from sitecrawl.version import __version__

# At the first cookie, Scrapy's middleware would download the public suffix list from third parties.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

BOT_NAME = "sitecrawl"
USER_AGENT = f"sitecrawl/{__version__}"
SPIDER_MODULES = ["sitecrawl.crawler.spider"]
COMMANDS_MODULE = "sitecrawl.crawler.commands"
ADDONS = {"sitecrawl.crawler.addon.SitecrawlAddon": 0}

ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY_JITTER = 0
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_WARNSIZE = 0
TWISTED_DNS_RESOLVER = "sitecrawl.crawler.download.resolver.GuardedResolver"
# Both listen on a port and run the code that they are sent.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "ERROR"
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
