from sitecrawl.cli.flags import with_flags
from sitecrawl.options import ExportOptions
from sitecrawl.publish.export import export
from sitecrawl.terminal.display import Display


@with_flags(ExportOptions, directory="The output folder of a crawl.")
def command(options: ExportOptions) -> None:
    """Write the files again from the snapshot, offline."""
    with Display(options) as display:
        display.summarize(export(options))
