"""Before a stopped run goes on: is the site up, and does it still allow what was read?"""

from scrapy.crawler import Crawler

from sitecrawl.crawler.errors import FetchError
from sitecrawl.crawler.middlewares.outage import OutageMiddleware, check_site_is_up
from sitecrawl.crawler.middlewares.robots import obeys_robots, robots_for
from sitecrawl.crawler.pipelines.ai_signals import AiSignalsPipeline
from sitecrawl.options import CrawlOptions
from sitecrawl.snapshot.resuming import is_old, pages_read, plan_rechecks, requeue, requeue_failures
from sitecrawl.snapshot.run import Run, RunState
from sitecrawl.web.ai_signals import robots_signals


async def prepare_to_resume(crawler: Crawler, run: Run, options: CrawlOptions) -> bool:
    """Queues what must be read again. False if the run must start anew instead. Raises CrawlError."""
    pages = pages_read(run)
    if crawler.get_downloader_middleware(OutageMiddleware):
        first_read = next((url for _, url in pages), options.start_url)
        await check_site_is_up(crawler, run.home or first_read)
    forbidden = {key: url for key, url in pages if await _is_forbidden(crawler, url, options)}
    if run.state is RunState.CRAWLED:
        return not forbidden and not is_old(run)
    requeue(run, forbidden)
    requeue_failures(run)
    if is_old(run):
        plan_rechecks(run)
    return run.home not in forbidden.values()


async def _is_forbidden(crawler: Crawler, url: str, options: CrawlOptions) -> bool:
    """Whether robots.txt now disallows the page, or declines our use of it."""
    if not options.robots:
        return False
    try:
        robots = await robots_for(crawler, url)
    except FetchError:
        return False
    if robots.forbids(url) and obeys_robots(crawler):
        return True
    if options.ai_signals and crawler.get_item_pipeline(AiSignalsPipeline) is not None:
        return any(options.purpose in signal.declined for signal in robots_signals(robots, url))
    return False
