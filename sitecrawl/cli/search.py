import json
import shlex
from dataclasses import asdict
from itertools import cycle

from rich.console import Console
from rich.text import Text

from sitecrawl.api import open_snapshot
from sitecrawl.cli.flags import with_flags
from sitecrawl.models import Hit
from sitecrawl.options import SearchOptions
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.output import result_stream


@with_flags(SearchOptions, directory="The output folder of a crawl.", query="What to look for, in plain words.")
def command(options: SearchOptions) -> None:
    """Search a crawled site."""
    hits = open_snapshot(options.directory).search(options.query, options.limit, route=options.route, kind=options.kind)
    with result_stream() as out:
        if options.format == "json":
            print(json.dumps([*map(asdict, hits)], indent=2), file=out)
            return
        console = Console(soft_wrap=True)
        for hit in hits:
            console.print(_styled(hit, options))
    if not hits:
        Display(options).say("No page has any of those words.")


def _styled(hit: Hit, options: SearchOptions) -> Text:
    trail = " › ".join([hit.title, *hit.headings])
    # The words that matched stand between `**`, so every second piece is bold.
    snippet = Text.assemble(*zip(hit.snippet.split("**"), cycle(["", "bold"])))
    return Text.assemble((trail, "bold"), "\n", snippet, "\n", (_command_to_read(hit, options), "cyan"), "\n")


def _command_to_read(hit: Hit, options: SearchOptions) -> str:
    place = hit.anchor or "".join(hit.headings[-1:])
    return shlex.join(["sitecrawl", "read", str(options.directory), f"{hit.url}#{place}" if hit.headings else hit.url])
