"""The download handler. Everything above it sees public URLs, also when a folder or a preview answers."""

from pathlib import Path

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler.fetching import header
from sitecrawl.crawler.static_host import StaticHost
from sitecrawl.web.mirror import Mirror
from sitecrawl.web.urls import absolute


class HttpHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # After a dropped connection Twisted would send the request again at once, below the pacing gate.
        self._pool.retryAutomatically = False
        folder, preview, public = (
            crawler.settings.get(f"SITECRAWL_{name}") for name in ("FOLDER", "PREVIEW", "PUBLIC")
        )
        self._static_host = StaticHost(Path(folder), public) if folder else None
        self._mirror = Mirror(preview, public) if preview else Mirror()

    async def download_request(self, request: Request) -> Response:
        if self._static_host and self._static_host.serves(request.url):
            return self._static_host.answer(request)
        served_at = self._mirror.to_preview(request.url)
        if served_at == request.url:
            return await super().download_request(request)
        response = await super().download_request(request.replace(url=served_at))
        if (location := header(response, "Location")) and (target := absolute(location, served_at)):
            response.headers["Location"] = self._mirror.to_public(target)
        return response.replace(url=request.url)
