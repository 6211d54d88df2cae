"""The `hreflang` alternates that a site declares for its pages."""

import json

from sitecrawl.models import IN_SITEMAP, Outcome
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.run import Run

# Outcomes that leave open whether the URL is a page. Such an alternate is listed as the site declares it.
_NOT_CHECKED = (Outcome.OUT_OF_SCOPE, Outcome.MAX_PAGES, Outcome.MAX_DEPTH, Outcome.FAILED)
_DECLARED = """
    SELECT url, coalesce(json_extract(facts, '$.translations'), alternates) AS pairs
    FROM urls JOIN documents ON documents.id = document WHERE run = ? AND pairs NOT NULL
"""


class Translations:
    """Each page's alternates, from its own link tags or else from the site's sitemap."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.exist = run.db.execute(_DECLARED, (run.id,)).fetchone() is not None

    def of(self, url: str) -> list[tuple[str, str]]:
        """The (hreflang, URL) of the page's alternates, without any that turned out not to be pages."""
        if not self.exist:
            return []
        row = self._run.db.execute(f"{_DECLARED} AND key = ?", (self._run.id, url_key(url))).fetchone()
        if row is None:
            return []
        pairs = ((language, self._address_of(other)) for language, other in json.loads(row["pairs"]))
        return list(dict.fromkeys((language, other) for language, other in pairs if other))

    def _address_of(self, url: str) -> str | None:
        record = self._run.record(url)
        is_as_declared = record is None or record.outcome in (*_NOT_CHECKED, *IN_SITEMAP)
        return self._run.published_url_for(url) or (url if is_as_declared else None)
