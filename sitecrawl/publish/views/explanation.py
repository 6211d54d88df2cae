"""Why a URL is in the files or not."""

from collections import defaultdict
from collections.abc import Iterator

from sitecrawl.errors import UsageError
from sitecrawl.extract.cuts import Cut
from sitecrawl.extract.decode import decode_html, is_html
from sitecrawl.extract.page import dropped_from
from sitecrawl.models import Outcome, proven_among
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.boilerplate import Boilerplate
from sitecrawl.publish.edits import with_left_out
from sitecrawl.publish.outline import Entry, Section
from sitecrawl.publish.outline.variants import Variant
from sitecrawl.publish.site import PublishedSite, stored_site
from sitecrawl.rules.url_keys import url_key
from sitecrawl.scope import Scope
from sitecrawl.snapshot.documents import load_document, load_source
from sitecrawl.snapshot.edits import edit_of
from sitecrawl.snapshot.history import change_of
from sitecrawl.snapshot.layouts import layouts_of
from sitecrawl.snapshot.run import Run, UrlRecord
from sitecrawl.snapshot.store import Store
from sitecrawl.web.urls import origin_of, resolve, route_in, without_login

_MAX_REFERRERS = 1000


def explain(store: Store, given: str) -> Iterator[tuple[str, list[str]]]:
    """Headings, each with its lines. `given` may be a path."""
    run = store.kept()
    url, scope = url_meant(given, run)
    record = run.record(url)
    yield "URL", [record.url if record else url]
    if record is None:
        refusal = scope.refuse(url)
        yield "Outcome", ["never seen: no crawled page links to it, and no sitemap lists it"]
        yield "If it were", [f"{refusal.outcome}: {refusal.detail}"] if refusal else []
    else:
        yield from _of_a_seen_url(run, record)
    yield "History", list(_history(store, url))


def dropped_text(store: Store, given: str) -> Iterator[tuple[str, list[str]]]:
    """Each rule that left text out of a page, with that text. The stored HTML is read again for it."""
    run = store.kept()
    url = url_meant(given, run)[0]
    if (published := run.published_url_for(url)) is None:
        raise UsageError(f"{url} is not a published page; leave out --dropped to see why.")
    page, by_rule = run.page(published), defaultdict[Cut, list[str]](list)
    source = load_source(run.db, page.document)
    if is_html(*source) and not page.facts.is_from_markdown:
        html, how = decode_html(*source), CrawlOptions.restore(run.options).extraction
        stored = load_document(run.db, page.document).page
        proven = proven_among(stored.suspects, stored.restored)
        for cut, lines in dropped_from(html, page.url, how, layouts_of(run), proven):
            by_rule[cut] += lines
    for cut, block in Boilerplate(run.sample()).stripped_from(run.text(page.url, page.document)):
        by_rule[cut].append(block)
    return ((f"{cut.value} [{cut.rule}]", lines) for cut, lines in by_rule.items())


def url_meant(given: str, run: Run) -> tuple[str, Scope]:
    """The URL that the user means by `given`, which may be a path or lack its scheme; and the run's scope."""
    options = CrawlOptions.restore(run.options)
    scope = options.scope(run.home)
    is_host = "://" not in given and scope.holds_site_of(resolve(f"https://{given}") or "https://-/")
    url = resolve(f"https://{given}" if is_host else given, scope.home)
    if url is None:
        raise UsageError(
            f"Cannot use {without_login(given)!r} as the URL; give a web address, or a path like /docs/intro."
        )
    url = options.preview_map.to_public(url) + route_in(given.partition("#")[2])
    return _as_the_run_spells_it(url, run), scope


def _as_the_run_spells_it(url: str, run: Run) -> str:
    """`url`, with its trailing slash added or removed if the run saw only that form."""
    is_the_root = url == f"{origin_of(url)}/"
    if is_the_root or run.record(url):
        return url
    other = url.removesuffix("/") if url.endswith("/") else f"{url}/"
    return other if run.record(other) else url


def _of_a_seen_url(run: Run, record: UrlRecord) -> Iterator[tuple[str, list[str]]]:
    yield "Outcome", [f"{record.outcome}: {record.detail}" if record.detail else record.outcome]
    yield "Status", [_status_of(record)]
    yield "Depth", [str(record.depth)]
    yield "Found through", _path_to(run, record)
    yield "Leads to", list(_targets(run, record.url))
    yield "AI signals", record.ai_signals
    if record.outcome is Outcome.PUBLISHED:
        facts, edit = run.page(record.url).facts, edit_of(run, record.url)
        yield from _in_the_outline(stored_site(run), record.url)
        yield "Rendered", [f"yes: {facts.rendered_because}" if facts.rendered_because else "no"]
        yield "Edited", [f"by an item pipeline: {', '.join(edit)}"] if edit else []
        yield "Warnings", [f"{message}: {detail}".rstrip(": ") for message, detail in facts.warnings]


def _status_of(record: UrlRecord) -> str:
    if record.status:
        return f"HTTP {record.status}"
    return "no answer" if record.outcome is Outcome.FAILED else "not requested"


def _in_the_outline(site: PublishedSite, url: str) -> Iterator[tuple[str, list[str]]]:
    for variant, outline in site.outlines.items():
        for section in with_left_out(outline):
            for entry in section.entries:
                if entry.url == url and entry.document:
                    yield from _of_an_entry(site, entry, section, variant)
        if outline.home == url:
            yield "Site's name", _with_rule(outline.name, outline.name_rule)
            yield "Summary", _with_rule(outline.summary, outline.summary_rule)


def _of_an_entry(
    site: PublishedSite, entry: Entry, section: Section, variant: Variant
) -> Iterator[tuple[str, list[str]]]:
    kind = site.kinds.of(site.run.page(entry.url))
    groups = list(entry.group.lineage()) if entry.group and section.name else []
    yield "Title", _with_rule(entry.title, entry.title_rule)
    yield "Note", _with_rule(entry.note, entry.note_rule)
    yield "Kind", _with_rule(kind.kind, kind.rule)
    yield "Section", _with_rule(section.name, section.rule)
    yield "Stands under", [f"{group.name} [{group.rule}]" for group in reversed(groups)]
    yield "Index", [", ".join(filter(None, variant))] if any(variant) else []


def _with_rule(text: str, rule: str) -> list[str]:
    text = text or "none"
    return [f"{text} [{rule}]" if rule else text]


def _path_to(run: Run, record: UrlRecord) -> list[str]:
    """The chain of referrers that led to a URL, from its start."""
    steps: list[str] = []
    referrer = record.referrer
    while referrer and len(steps) < _MAX_REFERRERS:
        source = run.record(referrer)
        if source is None:
            steps.append(f"{referrer} (a sitemap)")
            break
        steps.append(f"{referrer} (a redirect)" if source.outcome is Outcome.REDIRECT else referrer)
        referrer = source.referrer
    if steps:
        return steps[::-1]
    return ["the start URL" if record.depth == 0 else "a list of URLs"]


def _targets(run: Run, url: str) -> Iterator[str]:
    for row in list(run.chain_from(url_key(url)))[1:]:
        yield f"{row['url']} ({row['outcome'] or Outcome.MAX_PAGES})"


def _history(store: Store, url: str) -> Iterator[str]:
    for run in store.published_runs():
        record = run.record(url)
        change = change_of(run, record.url if record else url)
        line = f"run {run.id}, {run.started}: {record.outcome if record else 'not seen'}"
        if change:
            line += f", {change.kind} ({change.note})" if change.note else f", {change.kind}"
        yield line
