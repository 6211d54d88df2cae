"""Twenty questions on the Python manual, through the MCP server, and the time of a search of the Django manual.

The questions are model-labelled.
"""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import MANUALS, SITECRAWL
from mcp import Client, StdioServerParameters

import sitecrawl

DJANGO = Path("/usr/share/doc/python-django-doc/html")
NAMES = ("DEBUG", "select_related", "django.db.models.Q", "--settings", '"database router"', "==")
QUESTIONS = {
    "How do I parse command line arguments?": ("library/argparse", "howto/argparse"),
    "How can I pretty-print JSON with sorted keys?": ("library/json",),
    "How do I create a temporary directory that is cleaned up automatically?": ("library/tempfile",),
    "run several coroutines concurrently and gather the results": ("library/asyncio-task",),
    "What does the nonlocal statement do?": ("reference/simple_stmts",),
    "How do I create a virtual environment?": ("library/venv", "tutorial/venv"),
    "cache the results of a function call": ("library/functools",),
    "Why is 0.1 + 0.2 not exactly 0.3?": ("tutorial/floatingpoint", "faq/design"),
    "count how often each element occurs in a list": ("library/collections",),
    "How do I capture the output of an external command?": ("library/subprocess",),
    "compute a SHA-256 digest of a file": ("library/hashlib",),
    "What is a non-greedy match in a regular expression?": ("library/re", "howto/regex"),
    "rotate log files when they get too large": ("library/logging.handlers", "howto/logging-cookbook"),
    "How do I make a dataclass immutable?": ("library/dataclasses",),
    "convert a datetime to another time zone": ("library/datetime", "library/zoneinfo"),
    "replace an object with a mock during a test": ("library/unittest.mock", "library/unittest.mock-examples"),
    "copy a directory tree recursively": ("library/shutil",),
    "How does reference counting work in C extensions?": ("extending/extending", "c-api/intro", "c-api/refcounting"),
    "generate a secure random token for a password reset": ("library/secrets",),
    "use placeholders to avoid SQL injection": ("library/sqlite3",),
}


async def ask(root: str) -> None:
    server = StdioServerParameters(command=sys.executable, args=["-m", "sitecrawl", "mcp", "--root", root])
    right = 0
    async with Client(server) as client:
        for question, pages in QUESTIONS.items():
            reply = await client.call_tool("search_site", {"site": "python.example", "query": question, "limit": 3})
            found = [
                hit["url"].partition(".example/")[2].removesuffix(".html") for hit in reply.structured_content["hits"]
            ]
            right += bool(set(found) & set(pages))
            if not set(found) & set(pages):
                print(f"missed: {question} -> {found}")
    print(f"{right} of {len(QUESTIONS)} have a right page in the first three")


def crawl(manual: Path, folder: Path) -> None:
    flags = ["--base-url", folder.name, "--converter", "native", "-q", "-o", folder]
    subprocess.run([*SITECRAWL, manual, *flags], check=True)


def milliseconds(snapshot: sitecrawl.Snapshot, query: str) -> float:
    began = time.perf_counter()
    snapshot.search(query)
    return (time.perf_counter() - began) * 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as root:
        crawl(MANUALS["Python"], Path(root, "python.example"))
        asyncio.run(ask(root))
        crawl(DJANGO, Path(root, "django.example"))
        snapshot = sitecrawl.open_snapshot(Path(root, "django.example"))
        print(f"Django: the first search, which builds the index, takes {milliseconds(snapshot, 'x'):.0f} ms")
        times = [milliseconds(snapshot, query) for query in (*QUESTIONS, *NAMES)]
        print(f"Later ones take {statistics.median(times):.0f} ms at the median, and {max(times):.0f} ms at most")


if __name__ == "__main__":
    main()
