"""Installs our components, except where the user's settings give one another order or set it to None."""

from collections.abc import Mapping

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from sitecrawl.crawler.option_settings import options_in
from sitecrawl.options import CrawlOptions

Components = Mapping[str, Mapping[str, int | None]]

_MIDDLEWARES, _PIPELINES = "sitecrawl.crawler.middlewares", "sitecrawl.crawler.pipelines"

_FOR_EVERY_SPIDER: Components = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        f"{_MIDDLEWARES}.robots.RobotsMiddleware": 100,
        f"{_MIDDLEWARES}.body_limits.BodyLimitsMiddleware": 595,
        # Nearest to the downloader, so that it sees each response first and no middleware can hold a request after it.
        f"{_MIDDLEWARES}.pacing.PacingMiddleware": 950,
    },
    "SPIDER_MIDDLEWARES": {f"{_MIDDLEWARES}.directives.DirectivesMiddleware": 500},
    "EXTENSIONS": dict.fromkeys(
        ("scrapy.extensions.telnet.TelnetConsole", "scrapy.extensions.remote_control.RemoteControl")
    ),
}
_FOR_THE_SITE_SPIDER: Components = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
        f"{_MIDDLEWARES}.known_redirects.KnownRedirectsMiddleware": 103,
        f"{_MIDDLEWARES}.revalidation.RevalidationMiddleware": 105,
        f"{_MIDDLEWARES}.hash_routes.HashRoutesMiddleware": 110,
        f"{_MIDDLEWARES}.url_secrets.UrlSecretsMiddleware": 580,
        f"{_MIDDLEWARES}.cookies.CookiesMiddleware": 700,
        f"{_MIDDLEWARES}.credentials.CredentialsMiddleware": 720,
        f"{_MIDDLEWARES}.proxy.ProxyMiddleware": 740,
    },
    # The spider's output passes these from the highest number to the lowest.
    "SPIDER_MIDDLEWARES": {
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        f"{_MIDDLEWARES}.js_fallback.JsFallbackMiddleware": 950,
        f"{_MIDDLEWARES}.page_items.PageItemsMiddleware": -100,
    },
    "EXTENSIONS": {f"{_MIDDLEWARES}.robots.RobotsFiles": 0, "sitecrawl.crawler.frontier.sampling.Sampler": 0},
    # Below 0, a pipeline gets each PageItem as it is fetched. From 0 up, it gets only published pages, at the end.
    "ITEM_PIPELINES": {
        f"{_PIPELINES}.scope.ScopePipeline": -42,
        f"{_PIPELINES}.normalize.NormalizePipeline": -40,
        f"{_PIPELINES}.actions.ActionsPipeline": -35,
        f"{_PIPELINES}.traps.TrapsPipeline": -30,
        f"{_PIPELINES}.dedupe.DedupePipeline": -20,
        f"{_PIPELINES}.store.StorePipeline": -10,
    },
}
# Listing a site's URLs needs none of these.
_FOR_A_CRAWL: Components = {
    "DOWNLOADER_MIDDLEWARES": {f"{_MIDDLEWARES}.outage.OutageMiddleware": 940},
    "SPIDER_MIDDLEWARES": {
        f"{_MIDDLEWARES}.openapi.OpenApiMiddleware": 960,
        f"{_MIDDLEWARES}.openapi.RenderedOpenApiMiddleware": 940,
    },
    "EXTENSIONS": {"sitecrawl.crawler.request_counter.RequestCounter": 0},
    "ITEM_PIPELINES": {
        f"{_PIPELINES}.login_forms.LoginFormsPipeline": -90,
        f"{_PIPELINES}.soft_404.Soft404Pipeline": -80,
        f"{_PIPELINES}.last_good_copy.LastGoodCopyPipeline": -70,
        f"{_PIPELINES}.ai_signals.AiSignalsPipeline": -60,
        f"{_PIPELINES}.markdown_alternate.MarkdownAlternatePipeline": -50,
        f"{_PIPELINES}.style_sheets.StyleSheetsPipeline": -45,
        f"{_PIPELINES}.layouts.LayoutsPipeline": -25,
        f"{_PIPELINES}.publish.PublishPipeline": 1_000_000,
    },
}
_SITE_SPIDER_NEEDS = {
    "SCHEDULER": "sitecrawl.crawler.scheduler.FrontierScheduler",
    "ITEM_PROCESSOR": f"{_PIPELINES}.manager.PipelineManager",
}
_SITE_SPIDER_DEFAULTS = {
    # A response gives only one item, and Scrapy's default would start 100 tasks for each response.
    "CONCURRENT_ITEMS": 1,
    # curl and browsers send a proxy's login as UTF-8. Scrapy's default is Latin-1.
    "HTTPPROXY_AUTH_ENCODING": "utf-8",
    # Raised so that a few large responses do not stall the parser pool. The scheduler limits the pages in flight.
    "SCRAPER_SLOT_MAX_ACTIVE_SIZE": 64 * 2**20,
    "WARN_ON_GENERATOR_RETURN_VALUE": False,
}
_HTTP_HANDLERS = dict.fromkeys(("http", "https"), "sitecrawl.crawler.download.handler.HttpHandler")
# Sitemaps and redirects come from strangers, so nothing but HTTP may be fetched.
_NO_OTHER_HANDLERS = dict.fromkeys(("file", "data", "ftp", "s3"))


class SitecrawlAddon:
    """Gives every spider the polite middlewares and our HTTP handler, and the site spider all the rest."""

    def update_settings(self, settings: BaseSettings) -> None:
        _install(_FOR_EVERY_SPIDER, settings)
        settings["DOWNLOAD_HANDLERS"].update(_HTTP_HANDLERS, priority="addon")
        if options := options_in(settings):
            _install(_FOR_THE_SITE_SPIDER, settings)
            if isinstance(options, CrawlOptions):
                _install(_FOR_A_CRAWL, settings)
            settings.setdict(_SITE_SPIDER_NEEDS, priority="cmdline")
            settings.setdict(_SITE_SPIDER_DEFAULTS, priority="addon")
            settings["DOWNLOAD_HANDLERS"].update(_NO_OTHER_HANDLERS, priority="addon")


def _install(components: Components, settings: BaseSettings) -> None:
    for name, orders in components.items():
        named = set(map(load_object, settings[name]))
        for path, order in orders.items():
            if order is None:
                settings[f"{name}_BASE"].pop(path, None)  # With an order of None, Scrapy would still import it.
            elif load_object(path) not in named:
                settings[name].set(path, order, priority="addon")
