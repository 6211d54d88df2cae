"""One page of a kept run, or one place in it."""

from pathlib import Path

from sitecrawl.errors import UsageError
from sitecrawl.publish.places import Places
from sitecrawl.publish.site import stored_site
from sitecrawl.publish.views.explanation import url_meant
from sitecrawl.publish.views.search import open_index
from sitecrawl.snapshot.run import Run
from sitecrawl.snapshot.store import open_for_reading


def read(directory: Path, given: str, run_name: int | str | None = None) -> str:
    """`given` is a URL or a path. Its fragment may be an anchor, a heading or a term. Raises UsageError."""
    with open_for_reading(directory) as store:
        run = store.kept(run_name)
        url = run.published_url_for(url_meant(given, run)[0])
        places = _places_in(directory, run, url, is_latest=run.id == store.kept().id) if url else None
    if url is None or places is None:
        raise UsageError(f"{given} is no published page of run {run.id}; `sitecrawl explain` says why.")
    wanted = place_named_in(given, url)
    return places.part(wanted) if wanted else "\n".join(places.lines)


def place_named_in(given: str, url: str) -> str:
    """The fragment of `given` that names a place in the page. A hash route (#/docs) in `url` does not count."""
    marks_of_the_route = url.count("#")
    if given.count("#") <= marks_of_the_route:
        return ""
    return given.split("#", marks_of_the_route + 1)[-1]


def _places_in(directory: Path, run: Run, url: str, *, is_latest: bool) -> Places | None:
    if is_latest:
        with open_index(directory) as index:
            indexed = index.page(url)
        return Places(indexed.markdown, indexed.anchors) if indexed else None
    site = stored_site(run)
    return next((site.places_in(page) for page in site.pages() if page.url == url), None)
