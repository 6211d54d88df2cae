"""Write docs/options.md from the options models: python scripts/write_reference.py"""

from importlib import import_module
from pathlib import Path

from sitecrawl.cli import COMMANDS
from sitecrawl.cli.flags import in_help_order, metavar, shown_default, spellings
from sitecrawl.version import __version__

PAGE = Path(__file__).parents[1] / "docs" / "options.md"
INTRODUCTION = """# Options

<!-- Written by scripts/write_reference.py. -->

Each option of `crawl` is also a spider argument, with underscores for dashes: `-a max_depth=3`, `-a no_full=true`.
A repeatable one takes one value or a JSON list: `-a 'exclude=["/tags/", "/print/"]'`.
"""


def reference() -> str:
    text = INTRODUCTION
    described_under: dict[str, str] = {}
    for command, summary in COMMANDS.items():
        model = import_module(f"sitecrawl.cli.{command}").command.model
        rows, shared = [], {}
        for name, flag in in_help_order(model):
            field = model.model_fields[name]
            names = ", ".join(f"`{spelling}`" for spelling in filter(None, [*spellings(name, field, flag), flag.off]))
            value = (metavar(field, flag) or "").replace("|", ", ")
            default = shown_default(field).replace(__version__, "VERSION")
            variable = f" Also read from `{flag.variable}`." if flag.variable else ""
            row = f"| {names} | {value} | {default} | {field.description}{variable} |\n"
            if described_under.setdefault(row, command) == command:
                rows.append(row)
            else:
                shared.setdefault(described_under[row], []).append(f"`--{name.replace('_', '-')}`")
        text += f"\n## {command}\n\n{summary}\n"
        if rows:
            text += f"\n| Option | Value | Default | Meaning |\n|---|---|---|---|\n{''.join(rows)}"
        text += "".join(f"\nAs for `{other}`: {', '.join(flags)}.\n" for other, flags in shared.items())
    return text


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
