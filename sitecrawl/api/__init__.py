"""What `import sitecrawl` offers."""

from sitecrawl.api.converting import convert
from sitecrawl.api.crawling import acrawl, aurls, crawl, urls
from sitecrawl.api.snapshots import Changes, Snapshot, open_snapshot
from sitecrawl.events import Event, Notice, PageRead, Phase, Progress
from sitecrawl.models import Change, Hit, ListedUrl, Page, PublishedPage, UrlList

__all__ = [
    "Change",
    "Changes",
    "Event",
    "Hit",
    "ListedUrl",
    "Notice",
    "Page",
    "PageRead",
    "Phase",
    "Progress",
    "PublishedPage",
    "Snapshot",
    "UrlList",
    "acrawl",
    "aurls",
    "convert",
    "crawl",
    "open_snapshot",
    "urls",
]
