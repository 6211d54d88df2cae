"""Saving a crawl's snapshot to remote storage while it runs."""

import asyncio
import time

from sitecrawl.crawler.context import Context
from sitecrawl.errors import StorageError
from sitecrawl.events import Notice
from sitecrawl.storage.workspace import OvertakenError, Workspace

# A snapshot that is slow to send is sent less often.
_RESTS_FOR_EACH_UPLOAD = 5


async def keep_checkpointing(workspace: Workspace, seconds: float, context: Context) -> None:
    """Runs until it is cancelled."""
    took = 0.0
    while True:
        await asyncio.sleep(max(seconds, _RESTS_FOR_EACH_UPLOAD * took))
        began = time.monotonic()
        try:
            await asyncio.to_thread(workspace.checkpoint)
        except OvertakenError as error:
            context.frontier.abort(error)
            return
        except StorageError as error:
            context.warn(Notice("A checkpoint failed, and the crawl goes on", str(error), urgent=True))
        took = time.monotonic() - began
