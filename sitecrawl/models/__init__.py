"""The plain values that pass between layers."""

from sitecrawl.models.batches import SiteResult, failed_first
from sitecrawl.models.listings import ListedUrl, Sitemap, SitemapEntry, UrlList
from sitecrawl.models.outcomes import A_LIST, IN_SITEMAP, Change, ChangeKind, Outcome, Verdict
from sitecrawl.models.pages import Document, Extraction, Hit, Menu, Page, PublishedPage
from sitecrawl.models.places import Place, at_home, place_of
from sitecrawl.models.visits import Lead, Visit, Wave

__all__ = [
    "A_LIST",
    "IN_SITEMAP",
    "Change",
    "ChangeKind",
    "Document",
    "Extraction",
    "Hit",
    "Lead",
    "ListedUrl",
    "Menu",
    "Outcome",
    "Page",
    "Place",
    "PublishedPage",
    "SiteResult",
    "Sitemap",
    "SitemapEntry",
    "UrlList",
    "Verdict",
    "Visit",
    "Wave",
    "at_home",
    "failed_first",
    "place_of",
]
