"""All that an API's page is written from. It is stored, so that a later release can read it again."""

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
    """Its HTML. Empty where the page is the description itself."""
    descriptions: list[str] = field(default_factory=list)
    """Their URLs. A description that is embedded in a page or script has that file's URL and a fragment."""
    files: dict[str, str] = field(default_factory=dict)
    """The text of each file, by URL."""
    redirects: dict[str, str] = field(default_factory=dict)
    """From the URL that a file was asked for by, to the one that it has in `files`."""
    headers: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Each file's directives and validators."""
    unchecked_since: dict[str, str] = field(default_factory=dict)
    """Since when each file has failed for which an earlier run's copy is used."""
    failures: dict[str, str] = field(default_factory=dict)
    """Why each missing file could not be read."""

    @classmethod
    def unpacked(cls, body: bytes) -> Self:
        return cls(**json.loads(body))

    def packed(self) -> bytes:
        return json.dumps(asdict(self), sort_keys=True).encode()
