"""The options of a crawl."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import field_validator

from sitecrawl.errors import UsageError
from sitecrawl.models import DocumentKind, Extraction, Location
from sitecrawl.options.agents import ModelOptions
from sitecrawl.options.base import CONDUCT, CONTENT, FILES, MAIN, MODEL, SCOPE, Flag, Options, WalkOptions
from sitecrawl.options.browser import BrowserOptions
from sitecrawl.options.config import DEFAULT_CONFIG, find_config, needs_trust, read_toml, with_paths_from
from sitecrawl.options.content import ContentOptions
from sitecrawl.options.publish import PublishOptions
from sitecrawl.options.schedule import ScheduleOptions
from sitecrawl.options.values import AddressOrFolder, BaseUrl, DocumentKinds, ListedUrls, OutputFolder, RunName
from sitecrawl.scope.preview import PreviewMap
from sitecrawl.web.urls import origin_of

FOLDER_ADDRESS = "http://localhost/"
"""The URL that a build folder is crawled under when there is no --base-url."""

_NEVER_STORED = {"output", "config", "force", "browser", "cookie_file", "ca_file", *Options.model_fields}
_MAY_CHANGE_MID_RUN = {
    *("delay", "concurrency", "timeout", "output", "config", "browser", "summarize", "llm_calls"),
    *("cookie_file", "ca_file", "insecure"),
    *PublishOptions.model_fields,
    *ScheduleOptions.model_fields.keys() - {"fresh"},
}


def folder_name(url: str) -> str:
    return re.sub(r"[^\w.-]+", "_", origin_of(url).partition("://")[2]).strip("_.") or "site"


class CrawlOptions(ModelOptions, ScheduleOptions, PublishOptions, BrowserOptions, ContentOptions, WalkOptions):
    """The options of `sitecrawl crawl`, which are also the spider's arguments."""

    url: AddressOrFolder
    output: Annotated[OutputFolder | None, Flag(MAIN, "DIR", ("-o",))] = None
    """Where the files go: a folder, or s3://bucket/path. Default: output/<host>."""
    base_url: Annotated[BaseUrl | None, Flag(FILES, "URL")] = None
    """The site's public address, when a build folder or a preview is crawled. Nothing is fetched from it."""
    config: Annotated[Path | None, Flag(FILES, "FILE")] = None
    """Read options, sections and page titles from this file. Default: ./sitecrawl.toml, if it exists."""
    seed: Annotated[Literal["both", "sitemap", "links"], Flag(SCOPE)] = "both"
    """Find pages in the sitemaps, by following links, or both."""
    urls: Annotated[ListedUrls, Flag(SCOPE, "FILE")] = []
    """Start from the URLs in this file, one a line, in place of the site's sitemaps. - is standard input."""
    purpose: Annotated[Literal["ai-input", "search", "ai-train"], Flag(CONDUCT)] = "ai-input"
    """What you will use the files for. If a page opts out of that use, its text is left out."""
    ai_signals: Annotated[bool, Flag(CONDUCT)] = True
    """Obey a site's opt-outs from AI use. Switch it off only for a site of your own."""
    prefer_markdown: Annotated[bool, Flag(CONTENT)] = False
    """Where the site has a Markdown copy of a page, use it and link to it."""
    documents: Annotated[DocumentKinds, Flag(CONTENT, "|".join(DocumentKind))] = []
    """Linked files of this kind become pages. text is Markdown and plain text. Repeatable."""
    summarize: Annotated[bool, Flag(MODEL)] = False
    """Have a language model write each page's note in llms.txt, and the site's summary."""

    has_start_page: bool = True
    """False when only a list of URLs was given."""

    @field_validator("converter")
    @classmethod
    def _refuse_a_class_in_main(cls, converter: str) -> str:
        if converter.startswith("__main__:"):
            raise ValueError("a crawl's processes cannot import your script; move the class to a module")
        return converter

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Values in `given` override the config file."""
        values = cls.with_config(given)
        if values.get("url") or not values.get("urls"):
            return super().parse(values)
        listed = super().parse({**values, "url": "example.com"})
        return listed.model_copy(update={"url": f"{origin_of(listed.urls[0])}/", "has_start_page": False})

    @classmethod
    def with_config(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Raises UsageError."""
        values = cls.by_field(given)
        named = values.pop("config", None)
        if (path := find_config(named)) is None:
            return values
        stated = cls.stated_in(path, lambda name: name not in values, is_trusted=named is not None)
        return stated | values | {"config": path}

    @classmethod
    def stated_in(cls, path: Path, is_wanted: Callable[[str], bool], *, is_trusted: bool) -> dict[str, Any]:
        """The options in a config file whose names pass `is_wanted`.

        Raises UsageError. Only a file that the user named is trusted: one that was found in the current folder may be a
        stranger's.
        """
        written = read_toml(path)
        try:
            stated = with_paths_from(path.parent, cls.by_field(written))
            stated = {name: value for name, value in stated.items() if is_wanted(name)}
            # This must come before validation, which imports the converter and so runs its code.
            risky = [name for name, value in stated.items() if needs_trust(name, value)]
            if risky and not is_trusted:
                raise UsageError(
                    f"{' and '.join(risky)} can run code or show your secrets to others, so the file must be named; "
                    f"if you trust it, pass --config {path}."
                )
            cls.validated({"url": "example.com"} | stated)
        except UsageError as error:
            raise UsageError(f"In {path}: {error}") from None
        return stated

    @classmethod
    def restore(cls, stored: Mapping[str, Any]) -> Self:
        """The options of a stored run. Its build folder, URL list and converter are not checked: they may be gone."""
        known = {name: value for name, value in stored.items() if name in cls.model_fields}
        unchecked: dict[str, Any] = {name: known.pop(name) for name in ("url", "converter") if name in known}
        return cls.validated(known | {"url": "example.com", "urls": []}).model_copy(update=unchecked)

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={*_NEVER_STORED, *self.secrets()})

    def resume_options(self) -> dict[str, Any]:
        """The options that must be the same for an unfinished run to be resumed."""
        values = self.model_dump(mode="json", exclude={*_MAY_CHANGE_MID_RUN, *self.secrets()})
        return values | {"url": self.start_url}

    @property
    def only_sitemap_pages(self) -> bool:
        return self.seed == "sitemap"

    @property
    def source_folder(self) -> Path | None:
        return None if "://" in self.url else Path(self.url)

    @property
    def preview_map(self) -> PreviewMap:
        return PreviewMap.of(self.url, self.base_url) if self.base_url and not self.source_folder else PreviewMap()

    @property
    def start_url(self) -> str:
        if self.source_folder:
            return self.base_url or FOLDER_ADDRESS
        return self.preview_map.to_public(self.url)

    @property
    def extraction(self) -> Extraction:
        mapped, documents = self.preview_map, tuple(sorted(set(self.documents)))
        return replace(super().extraction, preview=mapped.preview, public=mapped.public, documents=documents)

    @property
    def folder(self) -> Location:
        return self.output or Path("output", folder_name(self.start_url))


class ExportOptions(PublishOptions):
    """The options of `sitecrawl export`."""

    directory: OutputFolder
    run: Annotated[RunName | None, Flag(MAIN, "RUN")] = None
    """Write this run, not the latest. `sitecrawl changes DIRECTORY --runs` lists them."""
    partial: Annotated[bool, Flag(MAIN)] = False
    """Write what an unfinished run has so far."""
    to: Annotated[OutputFolder | None, Flag(MAIN, "DIR")] = None
    """Write the public files (not the report or the .jsonl files) into this folder, such as your site's build."""
    config: Annotated[Path | None, Flag(MAIN, "FILE")] = None
    """Read options, sections and page titles from this file. Default: ./sitecrawl.toml, if it exists."""

    def applied_to(self, stored: CrawlOptions) -> CrawlOptions:
        """The run's `stored` options, overridden by the config file and then by this command's flags."""
        path, is_wanted = find_config(self.config), PublishOptions.model_fields.__contains__
        edited = PublishOptions.validated(CrawlOptions.stated_in(path, is_wanted, is_trusted=False) if path else {})
        changes = {name: getattr(each, name) for each in (edited, self) for name in each.model_fields_set}
        return stored.model_copy(update={name: changes[name] for name in changes.keys() & PublishOptions.model_fields})


class InitOptions(Options):
    """The options of `sitecrawl init`."""

    directory: OutputFolder
    config: Annotated[Path, Flag(MAIN, "FILE")] = DEFAULT_CONFIG
    """The file to write. One that exists is never replaced."""
