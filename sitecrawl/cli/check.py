import sys
from collections import Counter

from sitecrawl.cli.flags import with_flags
from sitecrawl.options import CheckOptions
from sitecrawl.terminal.display import Display
from sitecrawl.terminal.exits import FOUND_SOMETHING
from sitecrawl.terminal.output import result_stream
from sitecrawl.text.plain import counted, one_line


@with_flags(CheckOptions, url="The address or path of a sitemap or an llms.txt.")
def command(options: CheckOptions) -> None:
    """Validate a sitemap or an llms.txt. The exit status is 3 if it has errors."""
    from sitecrawl.crawler.process.head_start import get_a_head_start

    get_a_head_start(workers=1)
    from sitecrawl.crawler.jobs.check import CheckJob
    from sitecrawl.crawler.process.runner import run

    with Display(options) as display:
        reports = run(CheckJob, options, display)
    with result_stream() as out:
        for name, report in reports.items():
            for line, severity, message in sorted(report.findings):
                print(f"{name}:{line}: {severity}: {one_line(message)}", file=out)
    found = Counter(finding.severity for report in reports.values() for finding in report.findings)
    display.say(
        f"{counted(found['error'], 'error')}, {counted(found['warning'], 'warning')} in {counted(len(reports), 'file')}"
    )
    if found["error"]:
        sys.exit(FOUND_SOMETHING)
