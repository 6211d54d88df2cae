"""Scrapy's settings, shared by `scrapy crawl` and the command. The add-on installs our components."""

from sitecrawl.extract.decode import MAX_PAGE_BYTES
from sitecrawl.version import __version__

BOT_NAME = "sitecrawl"
USER_AGENT = f"sitecrawl/{__version__}"
SPIDER_MODULES = ["sitecrawl.crawler.spider"]
COMMANDS_MODULE = "sitecrawl.crawler.commands"
ADDONS = {"sitecrawl.crawler.addon.Wiring": 0}
SCHEDULER = "sitecrawl.crawler.frontier.Frontier"

ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY_JITTER = 0
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding": "gzip",
}

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = MAX_PAGE_BYTES
DOWNLOAD_WARNSIZE = 0
# Sitemaps and redirects come from strangers, so nothing but HTTP may be fetched.
DOWNLOAD_HANDLERS = {
    "http": "sitecrawl.crawler.handler.HttpHandler",
    "https": "sitecrawl.crawler.handler.HttpHandler",
    **dict.fromkeys(("file", "data", "ftp", "s3")),
}
TWISTED_DNS_RESOLVER = "sitecrawl.crawler.resolver.GuardedResolver"
# Both listen on a port and run the code that they are sent.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Redirects and errors are outcomes in the frontier, so the spider must see them.
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False

# A response gives one item; the default starts 100 tasks for it.
CONCURRENT_ITEMS = 1
# The frontier bounds the pages in flight, and a few large ones must not leave the workers idle.
SCRAPER_SLOT_MAX_ACTIVE_SIZE = 64 * 2**20
WARN_ON_GENERATOR_RETURN_VALUE = False

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "ERROR"
RETRY_GIVE_UP_LOG_LEVEL = "INFO"
