"""JSON Lines."""

import json
from dataclasses import fields
from typing import Any

# Valid in JSON, but Python's splitlines() and some editors end a line at them.
_LINE_BREAKS = {"\u2028": "\\u2028", "\u2029": "\\u2029", "\x85": "\\u0085"}


def json_line(record: Any) -> str:
    """One line for a dict, or for a flat dataclass with any fields that were added to it."""
    if not isinstance(record, dict):
        declared = {field.name: getattr(record, field.name) for field in fields(record)}
        record = declared | getattr(record, "__dict__", {})
    line = json.dumps(record, ensure_ascii=False)
    for character, escaped in _LINE_BREAKS.items():
        line = line.replace(character, escaped)
    return line + "\n"
