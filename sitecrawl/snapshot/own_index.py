"""The llms.txt that a site publishes itself, as a run found it."""

from typing import NamedTuple

from sitecrawl.models import Staleness
from sitecrawl.snapshot.run import Run
from sitecrawl.web.llms_txt import LlmsTxt, read_llms_txt


class OwnIndex(NamedTuple):
    """The file as it is stored."""

    url: str
    text: str
    staleness: Staleness


def save_own_index(run: Run, index: OwnIndex) -> None:
    with run.db:
        row = run.id, index.url, index.text, *index.staleness
        run.db.execute("INSERT OR REPLACE INTO own_indexes VALUES (?, ?, ?, ?, ?)", row)


def stored_own_index(run: Run) -> OwnIndex | None:
    query = "SELECT url, text, unchecked_since, refusals FROM own_indexes WHERE run = ?"
    row = run.db.execute(query, (run.id,)).fetchone()
    return OwnIndex(row["url"], row["text"], Staleness(row["unchecked_since"], row["refusals"])) if row else None


def own_index_of(run: Run) -> LlmsTxt | None:
    stored = stored_own_index(run)
    return read_llms_txt(stored.text, stored.url) if stored else None
