from contextlib import ExitStack, closing
from pathlib import Path

from sitecrawl.cli.flags import with_flags
from sitecrawl.options import UrlsOptions
from sitecrawl.snapshot.lastmod_history import compared
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.output import result_stream
from sitecrawl.text.plain import counted, format_duration


@with_flags(UrlsOptions, url="A site, the address of a sitemap or feed, a local file, or the output folder of a crawl.")
def command(options: UrlsOptions) -> None:
    """List a site's URLs, from its sitemaps if it has any."""
    from sitecrawl.crawler.process.head_start import get_a_head_start

    get_a_head_start(workers=1)
    from sitecrawl.crawler.jobs.list_urls import ListJob
    from sitecrawl.crawler.process.runner import run
    from sitecrawl.publish.views.url_formats import group_counts, write_listing

    # Open the output first, so that a bad path fails before any request is sent.
    with ExitStack() as history, result_stream(options.output) as out:
        with Display(options) as display:
            listing = run(ListJob, options, display)
        if options.changed:
            changes = history.enter_context(compared(listing.whole(), options, options.history_folder, options.changed))
            listing.keep_only(row.url for row in (*changes.added, *changes.modified))
            display.say(f"Since the last call: {changes}")
        write_listing(listing, options, out)
    with closing(listing):
        origin = "following links" if listing.source == "crawl" else counted(len(listing.sitemaps), "sitemap")
        origin = options.url if Path(options.url).is_dir() else origin
        groups = "".join(f"; {count:,} {name}" for name, count in group_counts(listing).items())
        seconds = format_duration(listing.latency_ms / 1000)
        display.say(f"Listed {counted(len(listing), 'URL')} from {origin} ({listing.source}) in {seconds}{groups}")
