from sitecrawl.cli.flags import with_flags
from sitecrawl.errors import UsageError
from sitecrawl.extras import import_extra
from sitecrawl.options import WorkerOptions


@with_flags(WorkerOptions)
def command(options: WorkerOptions) -> None:
    """Crawl the sites that batch --broker sends, until stopped."""
    if not options.broker:
        raise UsageError("The broker is missing; give one, like --broker redis://localhost:6379/0.")
    import_extra("sitecrawl.fleet.worker", "fleet").serve(options)
