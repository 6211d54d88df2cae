"""Fetches the llms.txt that a site publishes itself, so that ours can reuse its wording and sections."""

import re
from http import HTTPStatus

from scrapy.crawler import Crawler

from sitecrawl.crawler.errors import LAST_COPY_USED, FetchError
from sitecrawl.crawler.fetch import header, only_on_site_of
from sitecrawl.crawler.other_files import fetch_to_publish
from sitecrawl.crawler.signals import warn
from sitecrawl.events import Notice
from sitecrawl.models import Staleness
from sitecrawl.scope import Scope
from sitecrawl.snapshot.own_index import OwnIndex, save_own_index, stored_own_index
from sitecrawl.snapshot.run import Run
from sitecrawl.web.encodings import decode_text
from sitecrawl.web.urls import origin_of

_MAX_BYTES = 2_000_000
_OUR_SENTENCE = re.compile(r"^An index of [\d,]+ pages?(?: from| in| for version|, one section)", re.MULTILINE)


async def fetch_own_index(crawler: Crawler, run: Run, scope: Scope) -> None:
    url = f"{origin_of(scope.home)}{scope.top}/llms.txt"
    earlier = stored_own_index(run.previous) if run.previous else None
    try:
        response, _ = await fetch_to_publish(crawler, url, _MAX_BYTES, only_on_site_of(url, "it is on another site"))
    except FetchError as error:
        if earlier and error.is_inconclusive and error.status != HTTPStatus.UNAUTHORIZED:
            staleness = earlier.staleness.extended(run.started, is_refusal=error.is_refusal)
            if not staleness.why_expired(run.started):
                save_own_index(run, earlier._replace(staleness=staleness))
                message = f"The site's own llms.txt could not be read, {LAST_COPY_USED}"
                warn(crawler, Notice(message, f"{url} ({error})"))
        return
    text = decode_text(response.body, header(response, "Content-Type")).replace("\r\n", "\n")
    # The site may now serve our own output. Reusing that would freeze its notes and sections, so keep the last llms.txt
    # that the owner wrote.
    if _is_by_sitecrawl(text):
        if earlier:
            save_own_index(run, earlier._replace(staleness=Staleness()))
    elif text.lstrip().startswith("# "):
        save_own_index(run, OwnIndex(response.url, text, Staleness()))


def _is_by_sitecrawl(text: str) -> bool:
    """Recognized by the sentence "An index of N pages" that we write above the first section."""
    opening = text.partition("\n## ")[0]
    return bool(_OUR_SENTENCE.search(opening))
