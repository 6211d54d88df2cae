"""Installs our components beside whatever the user's own settings name."""

from scrapy.settings import BaseSettings

_OURS = "sitecrawl.crawler"
_COMPONENTS: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
        "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
        f"{_OURS}.middlewares.robots.RobotsMiddleware": 100,
        f"{_OURS}.middlewares.revalidation.RevalidationMiddleware": 105,
        f"{_OURS}.middlewares.shells.ShellsMiddleware": 110,
        f"{_OURS}.middlewares.bodies.BodiesMiddleware": 595,
        f"{_OURS}.middlewares.credentials.CredentialsMiddleware": 720,
        f"{_OURS}.middlewares.proxy.ProxyMiddleware": 740,
        # Last, so that it is first to see each answer and nothing can send a request after it.
        f"{_OURS}.middlewares.pacing.PacingMiddleware": 950,
    },
    "SPIDER_MIDDLEWARES": {
        "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
        "scrapy.spidermiddlewares.httperror.HttpErrorMiddleware": None,
        "scrapy.spidermiddlewares.referer.RefererMiddleware": None,
        "scrapy.spidermiddlewares.urllength.UrlLengthMiddleware": None,
        f"{_OURS}.middlewares.directives.DirectivesMiddleware": 500,
    },
    # Ahead of the user's pipelines, which then see only published pages.
    "ITEM_PIPELINES": {
        f"{_OURS}.pipelines.normalize.NormalizePipeline": -30,
        f"{_OURS}.pipelines.dedupe.DedupePipeline": -20,
        f"{_OURS}.pipelines.store.StorePipeline": -10,
    },
}
# Taken out of Scrapy's own list, since it imports even those that are set to None.
_LISTENERS = ("scrapy.extensions.telnet.TelnetConsole", "scrapy.extensions.remote_control.RemoteControl")


class Wiring:
    def update_settings(self, settings: BaseSettings) -> None:
        for name, components in _COMPONENTS.items():
            for path, order in components.items():
                if path not in settings[name]:
                    settings[name].set(path, order, priority="addon")
        for path in _LISTENERS:
            if path in settings["EXTENSIONS_BASE"]:
                del settings["EXTENSIONS_BASE"][path]
