import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from sitecrawl.cli.flags import with_flags
from sitecrawl.models import location_of
from sitecrawl.options import AnalyzeOptions
from sitecrawl.options.values import is_storage_url
from sitecrawl.publish.views.analysis import analyze
from sitecrawl.snapshot.listing import Listing, list_snapshot
from sitecrawl.storage.reading import local_copy
from sitecrawl.terminal.analysis import print_analysis
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.output import result_stream


@with_flags(AnalyzeOptions, url="A site, a sitemap's address, a local sitemap, or the output folder of a crawl.")
def command(options: AnalyzeOptions) -> None:
    """Show a site's structure and how fresh its pages are."""
    with closing(_listing(options)) as listing, result_stream() as out:
        analysis = analyze(listing)
        if options.format == "json":
            print(json.dumps(asdict(analysis), indent=2), file=out)
        else:
            print_analysis(analysis)


def _listing(options: AnalyzeOptions) -> Listing:
    if is_storage_url(options.url) or Path(options.url).is_dir():
        return list_snapshot(local_copy(location_of(options.url)), options)
    from sitecrawl.crawler.process.head_start import get_a_head_start

    get_a_head_start(workers=1)
    from sitecrawl.crawler.jobs.list_urls import ListJob
    from sitecrawl.crawler.process.runner import run

    with Display(options) as display:
        return run(ListJob, options, display)
