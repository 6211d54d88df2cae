"""The `sitecrawl` command: parse, call, print."""

import gc
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from sitecrawl.cli.help_page import Command, Overview
from sitecrawl.version import __version__

# A command's module is imported only when that command runs, which keeps --help quick.
COMMANDS = {
    "crawl": "Crawl a site and write sitemap.xml, llms.txt and llms-full.txt.",
    "urls": "List a site's URLs, from its sitemaps if it has any.",
    "analyze": "Show a site's structure and how fresh its pages are.",
    "export": "Write a crawl's files again, or copy them into your site.",
    "init": "Write a sitecrawl.toml, in which to rename and arrange sections.",
    "changes": "Show what changed between two runs.",
    "explain": "Say why a page is in the files or not.",
    "search": "Search a crawled site.",
    "read": "Print a crawled page, or one section of it.",
    "check": "Validate a sitemap or an llms.txt.",
    "batch": "Crawl many sites side by side, here or on a fleet.",
    "worker": "Crawl the sites that batch --broker sends.",
    "mcp": "Run an MCP server, with which an agent crawls and searches sites.",
}

_DISPLAY_FLAGS = {"-q", "--quiet", "--silent", "--verbose"}
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class _Command(Command):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Reports an extra argument ourselves: Typer's error would print it with any password that it holds."""
        ctx.allow_extra_args = True
        if extra := super().parse_args(ctx, args):
            from sitecrawl.web.urls import without_login

            ctx.fail(f"There is an argument too many: {without_login(extra[0])}. Quote a value that holds spaces.")
        return extra


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)  # Loading the libraries makes many objects and no garbage.
    arguments = _with_command_first(sys.argv[1:])
    build_app(arguments[0] if arguments else None)(arguments, prog_name="sitecrawl")


def _with_command_first(arguments: list[str]) -> list[str]:
    """A user may put display flags before the command, and may leave out the command `crawl`."""
    if not arguments:
        return arguments
    at = next((n for n, word in enumerate(arguments) if not _is_a_display_flag(word)), 0)
    if arguments[at] in COMMANDS:
        return [arguments[at], *arguments[:at], *arguments[at + 1 :]]
    if arguments[0] in ("--help", "-h", "--version") or _is_mistyped(arguments[0]):
        return arguments
    return ["crawl", *arguments]


def _is_a_display_flag(word: str) -> bool:
    return word in _DISPLAY_FLAGS or (word.startswith("-v") and word.rstrip("v") == "-")


def build_app(chosen: str | None) -> typer.Typer:
    app = typer.Typer(
        cls=Overview,
        add_completion=False,
        rich_markup_mode=None,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_overview)
    for name, summary in COMMANDS.items():
        command: Callable[..., None] = import_module(f"sitecrawl.cli.{name}").command if name == chosen else _not_chosen
        app.command(name, cls=_Command, short_help=summary, epilog=vars(command).get("epilog"))(command)
    return app


def _is_mistyped(word: str) -> bool:
    """Whether `word` is letters only, like "crwal", and so more likely a mistyped command than a host."""
    return word.isalpha() and word != "localhost"


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"sitecrawl {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Crawl a web site politely and write sitemap.xml, llms.txt and llms-full.txt.

    Start with: sitecrawl example.com

    For a command's options: sitecrawl COMMAND --help
    """


def _not_chosen() -> None:
    """A placeholder for each command that is not being run, so that its module need not be imported."""
