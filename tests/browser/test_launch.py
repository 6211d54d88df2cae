"""The browser's command line."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from sitecrawl.crawler.browser.provider import DISABLED_FEATURES

pytestmark = pytest.mark.slow


def test_every_feature_that_playwright_disables_stays_disabled():
    installed = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        no_network = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = playwright.chromium.launch(executable_path=installed, args=no_network)
        command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    features = command.partition("--disable-features=")[2].split()[0].split(",")
    assert set(features) - set(DISABLED_FEATURES) == set()
