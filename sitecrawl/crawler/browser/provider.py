"""scrapy-playwright's browser provider: finds a Chromium on this machine, and starts it with no network."""

import os
import shutil
from collections.abc import Iterator
from typing import Any

from playwright.async_api import Browser, Error
from scrapy_playwright.provider import PlaywrightBrowserProvider

from sitecrawl.crawler.signals import logger

_INSTALLED = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge", "msedge", "chrome"),
    *(f"/Applications/{app}.app/Contents/MacOS/{app}" for app in ("Chromium", "Google Chrome", "Microsoft Edge")),
    *(
        rf"{os.environ[root]}\{app}\Application\{program}.exe"
        for app, program in (("Chromium", "chrome"), (r"Google\Chrome", "chrome"), (r"Microsoft\Edge", "msedge"))
        for root in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
        if root in os.environ
    ),
)
# The browser can reach no address by itself. Whatever a page loads, the crawler fetches for it.
_NO_NETWORK = ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic", "--no-pings"]
# A full Chromium prepares these for each context's window, even headless. That takes more CPU time than a page does.
_UNSEEN_FEATURES = ("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess")
# Chromium reads only the last --disable-features, so ours must repeat Playwright's. A test compares the two.
_DISABLED_BY_PLAYWRIGHT = (
    *("AimEnabled", "AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades", "LensOverlay"),
    *("MediaRouter", "msEdgeUpdateLaunchServicesPreferredVersion", "msForceBrowserSignIn"),
    *("NetworkTimeServiceQuerying", "OptimizationHints", "PaintHolding", "PreconnectToSearch"),
    *("SkipListAccountsWithoutGaiaCookies", "SuppressFullscreenFromUnfocusedView", "TcpPortRandomizationWin"),
    "ThirdPartyStoragePartitioning",
)
DISABLED_FEATURES = (*_DISABLED_BY_PLAYWRIGHT, *_UNSEEN_FEATURES)


class NoBrowserError(Exception):
    """No browser is installed, or none would start."""


class ChromiumProvider(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Tries the `executable_path` of PLAYWRIGHT_LAUNCH_OPTIONS; else Playwright's own browser, then installed ones."""

    async def launch_browser(self) -> Browser:
        """Raises NoBrowserError."""
        reason = "none is installed"
        for options in self._ways_to_launch(self.config.launch_options):
            try:
                browser: Browser = await self.browser_type.launch(**options)
            except Error as error:
                if options["executable_path"]:
                    reason = f"{options['executable_path']} did not start (-vvv says why)"
                logger.debug("%s", error)
            else:
                return browser
        raise NoBrowserError(reason)

    def _ways_to_launch(self, given: dict[str, Any]) -> Iterator[dict[str, Any]]:
        named = given.get("executable_path")
        paths = [named] if named else [None, *dict.fromkeys(filter(None, map(shutil.which, _INSTALLED)))]
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        arguments = [f"--disable-features={','.join(DISABLED_FEATURES)}", *given.get("args", ()), *_NO_NETWORK]
        ours = {"args": arguments, "handle_sigint": False}
        # Chromium's sandbox does not work for root, or where user namespaces are off.
        sandbox_choices = [False] if is_root else [True, False]
        for path in paths:
            for sandbox in sandbox_choices:
                yield {"chromium_sandbox": sandbox, **given, **ours, "executable_path": path}
