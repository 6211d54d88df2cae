"""Posts a summary of the changes to a webhook. The URL is a secret, so it appears in no message."""

import json
import time
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import HTTPException
from itertools import islice
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, HTTPSHandler, ProxyHandler, Request, build_opener

from sitecrawl.events import Notice
from sitecrawl.models import ChangeKind
from sitecrawl.network import environment_proxies, tls_context
from sitecrawl.options import FetchOptions
from sitecrawl.publish.changes.change_set import ChangeSet
from sitecrawl.version import __version__
from sitecrawl.web.dates import retry_after

_MAX_URLS_OF_A_KIND = 100
_PAUSES = (1, 2, 4)
_LONGEST_PAUSE = 30


class _NoRedirects(HTTPRedirectHandler):
    """Treats a redirect as an error: urllib would follow it with a GET, lose the body and report success."""

    def redirect_request(self, *arguments: object) -> None:
        return None


def post_changes(address: str, site: str, run: int, changes: ChangeSet, options: FetchOptions) -> Notice | None:
    """Returns a warning if the summary could not be delivered."""
    body = json.dumps(_summary(site, run, changes)).encode()
    headers = {"Content-Type": "application/json", "User-Agent": f"sitecrawl/{__version__}"}
    opener = build_opener(
        _NoRedirects, ProxyHandler(environment_proxies()), HTTPSHandler(context=tls_context(options.ca_file))
    )
    for pause in (*_PAUSES, 0):
        try:
            opener.open(Request(address, body, headers), timeout=options.timeout).close()
        except HTTPError as error:
            problem = f"HTTP {error.code}"
            if not pause or not _may_succeed_later(error.code):
                break
            asked = retry_after(error.headers.get("Retry-After", ""), datetime.now(UTC))
            time.sleep(pause if asked is None else min(asked, _LONGEST_PAUSE))
        except (OSError, HTTPException):
            problem = "no answer"
            time.sleep(pause)
        else:
            return None
    return Notice(f"The webhook failed ({problem}); the changes are in changes.json", urgent=True, even_if_quiet=True)


def _summary(site: str, run: int, changes: ChangeSet) -> dict[str, object]:
    counts = {kind.value: changes.counts[kind] for kind in ChangeKind} | {"unchanged": changes.unchanged}
    line = f"{site}: {changes}"
    # Slack shows `text`, and Discord `content`.
    summary: dict[str, object] = {"text": line, "content": line, "site": site, "run": run, "counts": counts}
    for kind in ChangeKind:
        summary[kind] = [change.url for change in islice(changes.of_kind(kind), _MAX_URLS_OF_A_KIND)]
    return summary


def _may_succeed_later(status: int) -> bool:
    is_a_server_error = status >= HTTPStatus.INTERNAL_SERVER_ERROR
    return is_a_server_error or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
