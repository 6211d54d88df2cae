from sitecrawl.cli.flags import with_flags
from sitecrawl.options import CrawlOptions
from sitecrawl.terminal.display import Display


@with_flags(
    CrawlOptions,
    url="A page like example.com/docs, whose folder bounds the crawl; a sitemap; or a build folder, with --base-url.",
)
def command(options: CrawlOptions) -> None:
    """Crawl a site and write sitemap.xml, llms.txt and llms-full.txt."""
    from sitecrawl.crawler.process.head_start import get_a_head_start

    get_a_head_start(workers=2)
    from sitecrawl.crawler.jobs.crawl import CrawlJob
    from sitecrawl.crawler.process.runner import run

    with Display(options) as display:
        display.summarize(run(CrawlJob, options, display))
