"""What a check finds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# How much of a wrong value a message quotes.
MAX_QUOTED_URL = 100
MAX_QUOTED_VALUE = 50


class Finding(NamedTuple):
    """One fault in a file."""

    line: int
    severity: Literal["error", "warning"]
    message: str


@dataclass
class Report:
    """The faults of one file, and the URLs that it lists."""

    findings: list[Finding] = field(default_factory=list)
    links: dict[str, int] = field(default_factory=dict)
    """Each URL that the file lists, with its line."""
    unresolved: list[int] = field(default_factory=list)
    """The line numbers of relative links that cannot be resolved, because the file is local."""
    children: dict[str, int] = field(default_factory=dict)
    """Each sitemap that an index lists, with its line."""
    misplaced: dict[Finding, str] = field(default_factory=dict)
    """Each error for a URL outside the sitemap's host or folder, with that URL. Its robots.txt may permit it."""

    def error(self, line: int, message: str) -> None:
        self.findings.append(Finding(line, "error", message))

    def lift(self, findings: set[Finding]) -> None:
        self.findings = [finding for finding in self.findings if finding not in findings]

    def warning(self, line: int, message: str) -> None:
        self.findings.append(Finding(line, "warning", message))
