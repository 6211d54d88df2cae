"""A preview server that stands in for a site's public address."""

from dataclasses import dataclass
from typing import Self

from sitecrawl.scope import is_within
from sitecrawl.web.urls import WEB_SCHEMES, origin_of, path_of, site_of, split_origin


@dataclass(frozen=True)
class PreviewMap:
    """Maps URLs between the two addresses, which end in a slash. An empty map changes no URL."""

    preview: str = ""
    public: str = ""

    @classmethod
    def of(cls, start: str, public: str) -> Self:
        """A preview serves the site either under its public path, or at its own root."""
        return cls(origin_of(start) + (path_of(public) if is_within(start, path_of(public)) else "/"), public)

    def to_public(self, url: str) -> str:
        if not self.preview or not url.startswith(WEB_SCHEMES) or site_of(url) != site_of(self.preview):
            return url
        target = split_origin(url)[1]
        has_public_path = path_of(self.preview) != "/" or is_within(url, path_of(self.public))
        return origin_of(self.public) + target if has_public_path else self.public + target[1:]

    def to_preview(self, url: str) -> str:
        if not self.preview or site_of(url) != site_of(self.public):
            return url
        target, folder = split_origin(url)[1], path_of(self.public)
        if target.startswith(folder):
            return self.preview + target.removeprefix(folder)
        return origin_of(self.preview) + target
