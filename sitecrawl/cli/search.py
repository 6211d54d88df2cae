import json
import shlex
from dataclasses import asdict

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
            snippet = Text.assemble(*((part, "bold" * (n % 2)) for n, part in enumerate(hit.snippet.split("**"))))
            console.print(
                Text.assemble(
                    (" › ".join([hit.title, *hit.headings]), "bold"),
                    "\n",
                    snippet,
                    "\n",
                    (_command_to_read(hit, options), "cyan"),
                    "\n",
                )
            )
    if not hits:
        Display(options).say("No page has any of those words.")


def _command_to_read(hit: Hit, options: SearchOptions) -> str:
    place = hit.anchor or "".join(hit.headings[-1:])
    return shlex.join(["sitecrawl", "read", str(options.directory), f"{hit.url}#{place}" if hit.headings else hit.url])
