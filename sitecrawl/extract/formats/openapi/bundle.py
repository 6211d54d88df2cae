"""The files that an API's page is written from. They are stored, so that a later release can extract them again."""

import json
from dataclasses import asdict, dataclass, field
from typing import Self

MAX_FILES = 10_000
PAST_THE_LIMIT = "the description has too many files, or too much in them"
UNREADABLE = "A file of an API description could not be read, so its part is missing; check its address"


@dataclass
class Bundle:
    """A viewer's page, the descriptions that it shows, and the files that those refer to."""

    viewer: str = ""
    """The HTML of the viewer's page, such as Swagger UI. Empty if the page is the description itself."""
    descriptions: list[str] = field(default_factory=list)
    """The descriptions' URLs. One that is embedded in a page or script has that file's URL and a fragment."""
    files: dict[str, str] = field(default_factory=dict)
    """The text of each file, by URL."""
    redirects: dict[str, str] = field(default_factory=dict)
    """Maps a requested URL to the final one, which is the key in `files`."""
    headers: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Each file's directives and validators."""
    unchecked_since: dict[str, str] = field(default_factory=dict)
    """For each file that failed and is taken from an earlier run, when it first failed."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why each missing file could not be read."""

    @classmethod
    def unpacked(cls, body: bytes) -> Self:
        return cls(**json.loads(body))

    def packed(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True).encode()
