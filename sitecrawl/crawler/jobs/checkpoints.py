"""Saving a crawl's snapshot to remote storage while it runs, and when a signal ends it."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from scrapy.crawler import Crawler

from sitecrawl.crawler import signals
from sitecrawl.crawler.threads import in_thread
from sitecrawl.errors import StorageError
from sitecrawl.events import Notice
from sitecrawl.storage.workspace import OvertakenError, Workspace

# A snapshot that is slow to send is sent less often.
_PAUSE_FOR_EACH_UPLOAD_SECOND = 5


@asynccontextmanager
async def keep_checkpointing(workspace: Workspace, seconds: float, crawler: Crawler) -> AsyncIterator[None]:
    saving = asyncio.create_task(_checkpoint_every(seconds, workspace, crawler))
    try:
        yield
    finally:
        saving.cancel()
        await asyncio.wait([saving])


@contextmanager
def save_on_exit(workspace: Workspace, crawler: Crawler) -> Iterator[None]:
    """Saves a checkpoint if a signal ends the process before the spider, and so the workspace, has closed."""

    def save() -> None:
        workspace.stop_replacing_files()
        with suppress(StorageError):
            workspace.checkpoint()

    crawler.signals.connect(save, signals.process_exiting)
    try:
        yield
    finally:
        crawler.signals.disconnect(save, signals.process_exiting)


async def _checkpoint_every(seconds: float, workspace: Workspace, crawler: Crawler) -> None:
    took = 0.0
    while True:
        await asyncio.sleep(max(seconds, _PAUSE_FOR_EACH_UPLOAD_SECOND * took))
        began = time.monotonic()
        try:
            await in_thread(workspace.checkpoint)
        except OvertakenError as error:
            signals.fail(crawler, error)
            return
        except StorageError as error:
            message = "A checkpoint failed, and the crawl goes on; if the next one fails too, check the storage"
            signals.warn(crawler, Notice(message, str(error), urgent=True))
        took = time.monotonic() - began
