import signal
import sys
from contextlib import closing

from sitecrawl.batch.index_page import write_index
from sitecrawl.batch.local import run_here
from sitecrawl.batch.sites import Batch, read_batch
from sitecrawl.cli.flags import with_flags
from sitecrawl.errors import UsageError
from sitecrawl.extras import import_extra
from sitecrawl.options import BatchOptions
from sitecrawl.storage.workspace import folder_at
from sitecrawl.terminal.batch import follow, print_summary
from sitecrawl.terminal.display import Display
from sitecrawl.text.plain import counted, one_line

_NO_WORKER = "No worker has begun a site of this batch yet; if none is running, start one with sitecrawl worker."


@with_flags(BatchOptions, file="sites.toml, or a list with one URL a line.")
def command(options: BatchOptions) -> None:
    """Crawl many sites side by side, here or on a fleet. An option of crawl applies to every site."""
    is_detached = options.schedule or not options.wait
    if is_detached and not options.broker:
        raise UsageError("--schedule and --no-wait are for a fleet; add --broker, or run this command from cron.")
    batch, display = read_batch(options), Display(options)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    if is_detached:
        _leave_to_the_fleet(batch, options, display)
        sys.exit(bool(batch.refused))
    with display:
        if options.broker:
            sent = import_extra("sitecrawl.fleet.sending", "fleet").send(batch, options.broker, display)
            results, finish = follow(sent.updates(), len(batch), display, _NO_WORKER), sent.index
        else:
            folder_at(batch.output)  # Fails once here if an extra like s3 is missing, not once for each site.
            with closing(run_here(batch, options.jobs)) as updates:
                results, finish = follow(updates, len(batch), display), lambda: write_index(batch.output, results)
    index = None
    try:
        index = finish()
    finally:
        print_summary(results, index, as_json=options.format == "json")
    sys.exit(any(result.error for result in results))


def _leave_to_the_fleet(batch: Batch, options: BatchOptions, display: Display) -> None:
    sending = import_extra("sitecrawl.fleet.sending", "fleet")
    for result in batch.refused:
        display.say(one_line(f"Warning: {result.url} is left out. {result.error}"), "yellow")
    if options.schedule:
        sending.send_on_schedule(batch, options.broker, options.schedule, display)
    else:
        sending.send(batch, options.broker, display)
        display.say(f"Sent {counted(len(batch.sites), 'site')}; the last worker to finish writes the index page.")
