from sitecrawl.api import open_snapshot
from sitecrawl.cli.flags import with_flags
from sitecrawl.options import ReadOptions
from sitecrawl.terminal.output import result_stream
from sitecrawl.text.plain import visible


@with_flags(
    ReadOptions,
    directory="The output folder of a crawl.",
    url="A page's URL or path. After a #, an anchor, a heading or a term gives that part alone.",
)
def command(options: ReadOptions) -> None:
    """Print a crawled page, or one section or definition, as Markdown."""
    markdown = open_snapshot(options.directory).read(options.url, options.run)
    with result_stream() as out:
        print(visible(markdown), file=out)
