"""llms-full.txt, and the same in parts that are cut between pages."""

import math
from collections.abc import Iterable

from sitecrawl.events import Notice
from sitecrawl.models import PublishedPage
from sitecrawl.publish.staging import StagedFiles
from sitecrawl.publish.writers import llms
from sitecrawl.text.plain import BYTES_PER_TOKEN, estimate_tokens


def write_full(
    folder: StagedFiles, name: str, heading: str, pages: Iterable[tuple[PublishedPage, str]], limit: int
) -> tuple[int, list[Notice]]:
    """Writes the (page, version) pairs to `name`. Returns the file's size in tokens, and any warnings.

    With a `limit` in tokens, also writes `llms-full-1.txt` and so on.
    """
    notices: list[Notice] = []
    part: list[str] = []
    number, room = 1, limit - estimate_tokens(heading)

    def write_part() -> None:
        folder.write(f"{name.removesuffix('.txt')}-{number}.txt", heading + "".join(part))

    with folder.open(name) as file:
        file.write(heading)
        for page, version in pages:
            text = llms.full_text(page, version)
            file.write(text)
            if not limit:
                continue
            tokens = estimate_tokens(text)
            if part and tokens > room:
                write_part()
                part, number, room = [], number + 1, limit - estimate_tokens(heading)
            if tokens > room:
                message = "A page is over --split-tokens by itself, so its part is too; if that matters, --exclude it"
                notices.append(Notice(message, page.url))
            part.append(text)
            room -= tokens
    if part:
        write_part()
    return math.ceil(folder.size(name) / BYTES_PER_TOKEN), notices
