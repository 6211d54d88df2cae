"""The download handler. Other components see only public URLs, even if a build folder or a preview server answers."""

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from sitecrawl.crawler.download import internals
from sitecrawl.crawler.download.static_host import StaticHost
from sitecrawl.crawler.fetch import header
from sitecrawl.crawler.middlewares.body_limits import BodyLimitsMiddleware
from sitecrawl.crawler.option_settings import options_in, preview_map_in
from sitecrawl.web.urls import absolute


class HttpHandler(HTTP11DownloadHandler):
    """Scrapy's HTTP handler, which also answers from a build folder or a preview server."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        options = options_in(crawler.settings)
        internals.never_resend(self)
        internals.read_headers_as_browsers_do(self)
        if crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES"):
            internals.trust_our_roots(self, options.ca_file if options else None)
        folder = options.source_folder if options else None
        self._static_host = StaticHost(folder, options.start_url) if options and folder else None
        self._preview_map = preview_map_in(crawler.settings)

    async def download_request(self, request: Request) -> Response:
        if self._static_host and self._static_host.serves(request.url):
            limits_bodies = self.crawler.get_downloader_middleware(BodyLimitsMiddleware) is not None
            return self._static_host.answer(request, limits_bodies=limits_bodies)
        served_at = self._preview_map.to_preview(request.url)
        if served_at == request.url:
            return await super().download_request(request)
        response = await super().download_request(request.replace(url=served_at))
        if (location := header(response, "Location")) and (target := absolute(location, served_at)):
            response.headers["Location"] = self._preview_map.to_public(target)
        return response.replace(url=request.url)
