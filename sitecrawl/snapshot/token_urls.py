"""The URLs that the site links to with the start URL's token. They outlast a run, since a 304 brings no links."""

from collections.abc import Iterable

from sitecrawl.snapshot.run import Run


def token_urls(run: Run) -> set[str]:
    """The keys of those URLs."""
    return {key for (key,) in run.db.execute("SELECT key FROM token_urls")}


def save_token_urls(run: Run, keys: Iterable[str]) -> None:
    with run.db:
        run.db.executemany("INSERT OR IGNORE INTO token_urls VALUES (?)", ((key,) for key in keys))
