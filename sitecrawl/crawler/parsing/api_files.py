"""Fetches the files that an API's reference is written from."""

from collections import deque
from functools import partial
from http import HTTPStatus

from scrapy.crawler import Crawler

from sitecrawl.crawler.errors import DeclinedError, FetchError, HostRefusesError
from sitecrawl.crawler.fetch import header, is_local
from sitecrawl.crawler.option_settings import preview_map_in
from sitecrawl.crawler.other_files import fetch_to_publish
from sitecrawl.crawler.state import CrawlState
from sitecrawl.extract.decode import MAX_FILE_BYTES
from sitecrawl.extract.formats.openapi.bundle import MAX_FILES, PAST_THE_LIMIT, Bundle
from sitecrawl.extract.formats.openapi.leads import (
    Leads,
    describes_an_api,
    files_named_by,
    leads_of_file,
    leads_of_viewer,
)
from sitecrawl.models import Outcome, Staleness, Verdict
from sitecrawl.scope import Filters, Scope
from sitecrawl.web.encodings import decode_text
from sitecrawl.web.urls import path_of, site_of

MAX_LEADS = 20


class ApiFiles:
    """Gathers the Bundle of one page. `earlier` is the last run's, whose files are used if they have not changed."""

    def __init__(self, crawler: Crawler, state: CrawlState, url: str, earlier: Bundle) -> None:
        self.bundle = Bundle()
        self.error: FetchError | None = None
        """Why a candidate URL failed: the first transient error, or else the first error."""
        self.declined: Verdict | None = None
        """The noindex or AI opt-out of the first file that had one."""
        self._crawler, self._parser, self._options = crawler, state.parser, state.options
        self._url, self._earlier = url, earlier
        self._size = 0
        self._now = state.run.started
        self._preview_map = preview_map_in(crawler.settings)
        self._scope = state.options.scope(state.run.home or url)

    async def of_description(self, text: str) -> None:
        if await self._parser.run(describes_an_api, text):
            await self._add(self._url, text)

    async def of_viewer(self, html: str, loaded: list[str]) -> None:
        """Finds the descriptions that a viewer page shows. `loaded` are those that its scripts requested."""
        self.bundle.viewer = html
        leads = await self._parser.run(leads_of_viewer, html, self._preview_map.to_preview(self._url))
        await self._add_embedded(self._url, leads)
        if left := await self._follow_all(loaded or leads.urls, leads.base):
            self.bundle.failures[left[0]] = f"only {MAX_LEADS} files are asked for to find a viewer's descriptions"

    @property
    def _has_found_nothing(self) -> bool:
        return not self.bundle.descriptions and not self.error

    async def _follow_all(self, urls: list[str], base: str) -> list[str]:
        """Follows the candidate URLs, and returns those that were left at MAX_LEADS.

        A viewer often still names the demo that it shipped with, such as Petstore, so other sites are tried last.
        """
        waiting, asked = deque(urls), set[str]()
        elsewhere: list[str] = []
        while waiting and len(asked) < MAX_LEADS:
            url = self._preview_map.to_public(waiting.popleft())
            if not self._is_own(url) and url not in elsewhere:
                elsewhere.append(url)
            elif url not in asked:
                asked.add(url)
                waiting += await self._follow(url, base)
            if not waiting and self._has_found_nothing:
                waiting += [each for each in elsewhere if each not in asked]
        return list(waiting)

    async def _follow(self, url: str, base: str) -> list[str]:
        """Returns the further URLs that the file names."""
        try:
            final, text = await self._download(url, Scope(url, "", Filters(exclude=self._options.exclude)))
            leads = await self._parser.run(leads_of_file, text, base)
        except FetchError as error:
            if not self.error or (error.is_transient and not self.error.is_transient):
                self.error = FetchError(Outcome.FAILED, f"{url}: {error}", is_transient=error.is_transient)
            self.bundle.failures[url] = str(error)
            return []
        if leads.descriptions == [text]:
            await self._add(final, text)
        else:
            await self._add_embedded(final, leads)
        return leads.urls

    async def _add_embedded(self, url: str, leads: Leads) -> None:
        for text in leads.descriptions:
            await self._add(f"{url.partition('#')[0]}#{len(self.bundle.descriptions)}", text)

    async def _add(self, description: str, text: str) -> None:
        """Adds a description and the files that its `$ref`s name, if they are in the crawl's scope or in its folder."""
        bundle = self.bundle
        if text in map(bundle.files.get, bundle.descriptions):
            return
        bundle.descriptions.append(description)
        bundle.files[description] = text
        self._size += len(text)
        folder = Scope(description, path_of(description).rpartition("/")[0], Filters(exclude=self._options.exclude))
        waiting = deque(await self._parser.run(files_named_by, text, description))
        while waiting:
            if (url := waiting.popleft()) in bundle.files or url in bundle.failures or url in bundle.redirects:
                continue
            try:
                self._check_room()
                final, text = await self._download(url, folder)
                waiting += await self._parser.run(files_named_by, text, final)
                bundle.files[final] = text
                self._size += len(text)
            except FetchError as error:
                bundle.failures[url] = str(error)

    def _check_room(self) -> None:
        bundle = self.bundle
        asked = len(bundle.files) + len(bundle.failures) + len(bundle.redirects)
        if asked >= MAX_FILES or self._size > MAX_FILE_BYTES:
            raise FetchError(Outcome.TOO_LARGE, PAST_THE_LIMIT)

    async def _download(self, url: str, folder: Scope) -> tuple[str, str]:
        """The file's URL after any redirects, and its text. It must be in the crawl's scope, or in `folder`."""
        known_as = self._earlier.redirects.get(url, url)
        earlier = self._earlier.files.get(known_as)
        # No conditional request for a URL that redirected: it may now lead to another file than the stored one.
        stored_headers = self._earlier.headers.get(url, []) if earlier and known_as == url else []
        check_hop = partial(self._check_hop, folder)
        try:
            response, headers = await fetch_to_publish(self._crawler, url, MAX_FILE_BYTES, check_hop, stored_headers)
        except HostRefusesError:
            if self._is_own(url):
                raise
            raise FetchError.transient("its host keeps refusing us") from None
        except FetchError as error:
            self._note_if_declined(error)
            if earlier and self._may_stand_in(known_as, error):
                return self._arrived(url, known_as), earlier
            raise
        self.bundle.headers[response.url] = headers
        if earlier and response.status == HTTPStatus.NOT_MODIFIED:
            return self._arrived(url, response.url), earlier
        return self._arrived(url, response.url), decode_text(response.body, header(response, "Content-Type"))

    def _check_hop(self, folder: Scope, hop: str) -> None:
        if not hop.startswith("http"):
            raise FetchError(Outcome.OUT_OF_SCOPE, "on another site")
        refusal = self._scope.refuse(hop)
        if refusal is None:
            return
        if is_local(self._options) and not self._is_own(hop):
            raise FetchError(Outcome.OUT_OF_SCOPE, "on another site")
        if folder.refuse(hop):
            raise FetchError(*refusal)

    def _note_if_declined(self, error: FetchError) -> None:
        if isinstance(error, DeclinedError) and self.declined is None:
            self.declined = error.verdict

    def _may_stand_in(self, url: str, error: FetchError) -> bool:
        """Whether the stored copy may replace a failed file: only a `$ref`'s target, and only until it expires."""
        if not error.is_transient:
            return False
        since = self.bundle.unchecked_since[url] = self._earlier.unchecked_since.get(url, self._now)
        return url not in self._earlier.descriptions and not Staleness(since).why_expired(self._now)

    def _arrived(self, url: str, final: str) -> str:
        if final != url:
            self.bundle.redirects[url] = final
        return final

    def _is_own(self, url: str) -> bool:
        return site_of(url) == site_of(self._url)
