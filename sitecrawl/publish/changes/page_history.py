"""One page's changes across the kept runs."""

from collections.abc import Iterator

from sitecrawl.errors import UsageError
from sitecrawl.models import Change
from sitecrawl.options import ChangesOptions
from sitecrawl.publish.views.explanation import url_meant
from sitecrawl.snapshot.history import change_of
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import Store


def changes_of_page(store: Store, given: str, asked: ChangesOptions) -> list[tuple[Run, Change]]:
    """The page's changes, oldest first, including those at its former URLs. Raises UsageError if it is unknown."""
    last = store.kept(asked.run)
    first = store.kept(asked.since).id if asked.since else 0
    runs = [run for run in store.published_runs() if first < run.id <= last.id]
    url = url_meant(given, last)[0]
    url = last.published_url_for(url) or url
    found = list(_newest_first(runs, url))[::-1]
    if not found and not any(run.record(url) for run in store.published_runs()):
        raise UsageError(f"No kept run has seen {url}; check the address with `sitecrawl search`.")
    return found


def _newest_first(runs: list[Run], url: str) -> Iterator[tuple[Run, Change]]:
    for run in reversed(runs):
        if change := change_of(run, url):
            yield run, change
            url = change.origin or url
