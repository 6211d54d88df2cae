from sitecrawl.cli.flags import with_flags
from sitecrawl.options import ExplainOptions
from sitecrawl.publish.views.explanation import dropped_text, explain
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.reading import local_copy
from sitecrawl.terminal.output import result_stream
from sitecrawl.text.plain import one_line


@with_flags(ExplainOptions, directory="The output folder of a crawl.", url="A page's address, or its path.")
def command(options: ExplainOptions) -> None:
    """Say why a page is in the files or not, or what was left out of it."""
    with open_for_reading(local_copy(options.directory)) as store, result_stream() as out:
        if options.dropped:
            parts = [
                "\n  ".join([f"Left out: {reason}", *map(one_line, lines)])
                for reason, lines in dropped_text(store, options.url)
            ]
            print("\n\n".join(parts) or "Nothing was left out.", file=out)
            return
        for heading, lines in explain(store, options.url):
            for number, line in enumerate(lines):
                print(f"{'' if number else heading:15}{one_line(line)}", file=out)
