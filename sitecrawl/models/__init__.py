"""The plain values that pass between layers."""

from sitecrawl.models.batches import SiteResult, failed_first
from sitecrawl.models.items import FrontierUrl, PageItem, Wave
from sitecrawl.models.layouts import LayoutRule, Layouts
from sitecrawl.models.listings import ListedUrl, Sitemap, SitemapEntry, UrlList
from sitecrawl.models.locations import Location, at_home, is_written_as_path, location_of
from sitecrawl.models.outcomes import IN_SITEMAP, Change, ChangeKind, Outcome, Verdict
from sitecrawl.models.pages import Anchor, Document, DocumentKind, Extraction, Hit, Menu, Page, PageKind, PublishedPage
from sitecrawl.models.staleness import Staleness
from sitecrawl.models.style_sheets import StyleSheet, StyleSheets
from sitecrawl.models.suspects import Suspect, SuspectsOfAPage, proven_among

__all__ = [
    "IN_SITEMAP",
    "Anchor",
    "Change",
    "ChangeKind",
    "Document",
    "DocumentKind",
    "Extraction",
    "FrontierUrl",
    "Hit",
    "LayoutRule",
    "Layouts",
    "ListedUrl",
    "Location",
    "Menu",
    "Outcome",
    "Page",
    "PageItem",
    "PageKind",
    "PublishedPage",
    "SiteResult",
    "Sitemap",
    "SitemapEntry",
    "Staleness",
    "StyleSheet",
    "StyleSheets",
    "Suspect",
    "SuspectsOfAPage",
    "UrlList",
    "Verdict",
    "Wave",
    "at_home",
    "failed_first",
    "is_written_as_path",
    "location_of",
    "proven_among",
]
