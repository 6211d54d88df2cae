"""The text of --help. Typer's own tables cut long flags short in 80 columns, and show Python's types."""

import shutil
import textwrap
from collections import defaultdict
from typing import Any

from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

_TEXT_COLUMN = 28
_COMMAND_TEXT_COLUMN = 12
_MIN_WIDTH, _MAX_WIDTH = 60, 120


class Command(TyperCommand):
    """A command with our help page."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(_help_page(self, ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = (each for each in self.params if isinstance(each, TyperArgument))
        return [*(f"{each.metavar}" if each.required else f"[{each.metavar}]" for each in arguments), "[OPTIONS]"]


class Overview(TyperGroup):
    """`sitecrawl` itself, whose help page lists the commands."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        formatter.write(_help_page(self, ctx))


def _help_page(command: Command | Overview, ctx: Any) -> str:
    width = min(max(shutil.get_terminal_size().columns - 1, _MIN_WIDTH), _MAX_WIDTH)
    parts = [
        " ".join(["Usage:", ctx.command_path, *command.collect_usage_pieces(ctx)]),
        *(_wrapped(paragraph, width) for paragraph in (command.help or "").split("\n\n")),
        *("\n".join([f"{title}:", *rows]) for title, rows in _sections(command, ctx, width).items()),
        _wrapped(command.epilog or "", width),
    ]
    return "\n\n".join(parts)


def _sections(command: Command | Overview, ctx: Any, width: int) -> dict[str, list[str]]:
    """The rows for commands, arguments and options, by the title that they stand under."""
    sections: dict[str, list[str]] = defaultdict(list)
    if isinstance(command, Overview):
        for name, listed in command.commands.items():
            sections["Commands"].append(_row(name, listed.short_help, width, _COMMAND_TEXT_COLUMN))
    for each in command.get_params(ctx):
        if isinstance(each, TyperArgument):
            sections["Arguments"].append(_row(f"{each.metavar}", each.help, width))
        elif isinstance(each, TyperOption):
            sections[each.rich_help_panel or "Display"].append(_row(_spelling(each), each.help, width))
    return sections


def _spelling(option: TyperOption) -> str:
    names = sorted([*option.opts, *option.secondary_opts], key=lambda name: name.startswith("--"))
    return f"{', '.join(names)} {option.metavar or ''}".rstrip()


def _row(name: str, text: str | None, width: int, column: int = _TEXT_COLUMN) -> str:
    """A name that is too long for its column gets a line of its own."""
    start, lines = f"  {name}  ".ljust(column), _wrapped(text or "", width, " " * column)
    return start + lines[column:] if len(start) == column else f"  {name}\n{lines}"


def _wrapped(text: str, width: int, indent: str = "") -> str:
    return textwrap.fill(text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
