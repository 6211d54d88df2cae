"""The download handler."""

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler


class HttpHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # After a dropped connection Twisted would send the request again at once, below the pacing gate.
        self._pool.retryAutomatically = False
