"""Warnings about pages that are missing from the files, and about text that the site asked to keep out of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from http import HTTPStatus

from sitecrawl.events import Notice
from sitecrawl.extract.formats.file_formats import FORMATS, format_of
from sitecrawl.models import DocumentKind, Outcome
from sitecrawl.options import CrawlOptions
from sitecrawl.rules.files import NO_DOCUMENT
from sitecrawl.rules.skips import is_a_skip
from sitecrawl.snapshot.losses import serious_losses
from sitecrawl.snapshot.run import Run, UrlRecord
from sitecrawl.storage.folder import Folder
from sitecrawl.text.plain import counted
from sitecrawl.web.ai_signals import asks_for_reference_only
from sitecrawl.web.urls import site_of

_WHY_MISSING = {
    Outcome.FAILED: "Could not be fetched or read; run the same command again later",
    Outcome.HTTP_ERROR: "Linked or listed, but answered with an error; if the site is yours, mend the link",
    Outcome.TOO_LARGE: "Too large to read; the limit is fixed, so only a smaller page would help",
    Outcome.AI_OPT_OUT: "Only in sitemap.xml, as the page declines the use that --purpose names; nothing needs doing",
    Outcome.BLOCKED: "Behind a bot check or a login; ask the owner, or log in with --cookie-file, --auth or --header",
    Outcome.NEEDS_JS: (
        "Left out because it is empty until its scripts have run; "
        "leave out --no-js, or else mend what is named after its URL"
    ),
    Outcome.SOFT_404: "Linked or listed, but missing, though it answers 200; if the site is yours, mend the link",
    Outcome.EMPTY: "Left out because there is no content; if a browser shows some, try --js always",
}
_UNLINKED = (
    "Left out because no crawled page links to it; link to it, list it in a sitemap, "
    "or pass --js always if a script draws the link"
)
_REMEDIES = {
    Outcome.OUT_OF_SCOPE: "check --route, and that links or a sitemap lead there",
    Outcome.EXCLUDED: "loosen --include or --exclude",
    Outcome.NOINDEX: "only the site's owner can lift that",
    Outcome.NEEDS_JS: "let a browser render it",
    Outcome.DROPPED: "check your middlewares and pipelines",
    Outcome.NOT_HTML: "start from an HTML page",
}
_TEXT_LEFT_OUT = (
    "Text that no other page has was left out; `sitecrawl explain DIR URL --dropped` shows it, "
    "and --content-selector names the content"
)
_FILE_NAMES = {each.kind: each.noun for each in FORMATS}
_SKIPS = (Outcome.TRAP, Outcome.EXCLUDED, Outcome.NOT_HTML)
_FEWEST_URLS_ELSEWHERE = 3
_LEAST_SHARE_ELSEWHERE = 0.25
_REFERRERS_CACHED = 1000
_LIMITS = (Outcome.MAX_PAGES, Outcome.MAX_DEPTH)
# The outcomes that the user of a first crawl can do most about, in that order.
_FIRST_STEPS = {
    Outcome.NEEDS_JS: "follow the warning above about scripts, and crawl again",
    Outcome.BLOCKED: "ask the site's owner for access, or log in with --cookie-file, --auth or --header",
    Outcome.FAILED: "run the same command again later",
}


def missing_page_notices(run: Run) -> Iterator[Notice]:
    """Those that the user can act on come first."""
    counts = run.outcome_counts()
    yield from _missing_pages(run, _FIRST_STEPS)
    yield from _other_hosts(run, counts.get(Outcome.PUBLISHED, 0))
    for limit in _LIMITS:
        if limit in counts:
            yield Notice(f"--{limit} left out {counted(counts[limit], 'URL')}; raise it, or pass 0 for no limit")
    for loss in serious_losses(run, counts.get(Outcome.PUBLISHED, 0)):
        yield Notice(_TEXT_LEFT_OUT, f"{loss.url} ({loss.share_kept:.0%} kept)")
    for record in run.urls(Outcome.UNLINKED):
        yield Notice(_UNLINKED, record.url)
    for url, message, detail in run.page_warnings():
        yield Notice(message, f"{url} ({detail})" if detail else url)
    yield from _passed_over(run)
    yield from _missing_pages(run, [outcome for outcome in _WHY_MISSING if outcome not in _FIRST_STEPS])


def skip_notices(run: Run) -> Iterator[Notice]:
    """One warning for all the URLs that rules skipped. There is none if they were only files, such as images."""
    count, example = 0, None
    for record in run.urls(*_SKIPS):
        if is_a_skip(record.detail):
            count += 1
            if example is None or _SKIPS.index(record.outcome) < _SKIPS.index(example.outcome):
                example = record
    if example and example.outcome is not Outcome.NOT_HTML:
        yield Notice(
            f"Skipped {counted(count, 'URL')} that should give no page, such as {example.url} ({example.detail}); "
            "--allow-trap REGEX fetches those that match"
        )


def _missing_pages(run: Run, outcomes: Iterable[Outcome]) -> Iterator[Notice]:
    for outcome in outcomes:
        for record in run.urls(outcome):
            yield Notice(_WHY_MISSING[outcome], f"{record.url} ({record.detail})" if record.detail else record.url)


def _other_hosts(run: Run, pages: int) -> Iterator[Notice]:
    """A host that the site's own URLs redirect to, or a host of its domain that it links to much."""
    site, hosts = site_of(run.home or "https://-/"), Counter[str]()
    is_a_redirect = lru_cache(_REFERRERS_CACHED)(partial(_is_a_redirect, run))
    for record in run.urls(Outcome.OUT_OF_SCOPE):
        host = site_of(record.url)
        if host != site and (_is_of_the_domain(host, site) or is_a_redirect(record.referrer)):
            hosts[host] += 1
    for host, count in hosts.most_common(1):
        if count >= max(_FEWEST_URLS_ELSEWHERE, _LEAST_SHARE_ELSEWHERE * pages):
            yield Notice(f"{counted(count, 'URL')} lead to {host}; to crawl them too, pass --allow-host {host}")


def _is_of_the_domain(host: str, site: str) -> bool:
    """Whether one is a subdomain of the other, like docs.example.com and example.com."""
    parent = site.partition(".")[2]
    return host.endswith(f".{site}") or ("." in parent and host == parent)


def _is_a_redirect(run: Run, url: str | None) -> bool:
    record = run.record(url) if url else None
    return record is not None and record.outcome is Outcome.REDIRECT


def first_step(outcomes: Mapping[Outcome, int], folder: Folder) -> str:
    """What to do after a first crawl."""
    for outcome, remedy in _FIRST_STEPS.items():
        if outcome in outcomes:
            return f"to get the {counted(outcomes[outcome], 'URL')} counted as {outcome}, {remedy}"
    return f"read {folder.address('llms.txt')}; if a page is missing, report.html beside it says why"


def full_text_notices(run: Run, options: CrawlOptions) -> Iterator[Notice]:
    """Only a warning: `use=reference` is Cloudflare's default, so many owners who crawl their own site have it."""
    remedies = ["pass --no-full"] if options.full else []
    remedies += [f"leave out --{name}" for name in ("pages", "chunks") if getattr(options, name)]
    if not remedies or not options.ai_signals:
        return
    if pages := sum(asks_for_reference_only(record.ai_signals) for record in run.urls(Outcome.PUBLISHED)):
        yield Notice(
            "The site asks for excerpts and links only (Content-Signal: use=reference), but the files hold the full "
            f"text of {counted(pages, 'such page')}; unless the site is yours, {' and '.join(remedies)}"
        )


def _passed_over(run: Run) -> Iterator[Notice]:
    """The documents, such as PDFs, that --documents would have taken."""
    if not _can_take_documents(run):
        return
    kinds = Counter(filter(None, map(_document_kind, run.urls(Outcome.NOT_HTML))))
    if names := sorted(kinds.keys() - set(run.options["documents"])):
        files = " and ".join(counted(kinds[name], _FILE_NAMES[name]) for name in names)
        flags = " ".join(f"--documents {name}" for name in names)
        yield Notice(f"Passed over {files}; to take such files, pass {flags}")


def _can_take_documents(run: Run) -> bool:
    """`sitecrawl urls` has no --documents."""
    return "documents" in run.options


def _document_kind(record: UrlRecord) -> DocumentKind | None:
    """The detail is the media type, if the file was asked for."""
    found = format_of(record.url, record.detail if "/" in record.detail else "")
    return found.kind if found and record.detail not in ("a list of URLs", NO_DOCUMENT) else None


def why_nothing_to_publish(run: Run, start_url: str) -> str:
    """One sentence on a run that has no page to publish."""
    start = next((record for record in run.urls() if record.outcome is not Outcome.REDIRECT), None)
    if start is None or start.depth > 0:
        return f"Found nothing to publish at {start_url}; check the address in a browser."
    if start.outcome is Outcome.NOT_HTML and run.has_listed_urls():
        return f"Found nothing to publish: {start.url} lists no HTML page in scope; start from the site's address."
    detail = f" ({start.detail})" if start.detail else ""
    remedy = _remedy_for(run, start)
    return f"Found nothing to publish: {start.url} is {start.outcome}{detail} and no other page qualifies; {remedy}."


def _is_of_a_folder(run: Run) -> bool:
    if not run.options:  # The temporary run of `sitecrawl urls` stores none.
        return False
    return CrawlOptions.restore(run.options).source_folder is not None


def _remedy_for(run: Run, start: UrlRecord) -> str:
    if start.outcome is Outcome.NOT_HTML and _can_take_documents(run) and (kind := _document_kind(start)):
        return f"pass --documents {kind}"
    if start.status == HTTPStatus.NOT_FOUND and _is_of_a_folder(run):
        return "the folder has no index.html, so give it one, or list the addresses to start from with --urls FILE"
    if start.outcome is Outcome.OUT_OF_SCOPE and _is_of_a_folder(run):
        return "index.html redirects there, so if that is this site, pass its address as --base-url"
    return _REMEDIES.get(start.outcome, "check the address in a browser")
