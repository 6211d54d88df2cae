"""The options that decide how a stored run is written. Changing them needs no new crawl."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from sitecrawl.options.base import FILES, Flag, Options, nearest
from sitecrawl.options.values import Patterns, Text, WebLink


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                remedy = nearest(key, cls.model_fields) or f"the keys are {', '.join(cls.model_fields)}"
                raise ValueError(f"there is no key {key!r}; {remedy}")
        return given


class SectionRule(_Table):
    """A `[[sections]]` table of sitecrawl.toml."""

    name: Text
    match: Patterns = []


class ExtraLink(_Table):
    """An `[[extra_links]]` table of sitecrawl.toml."""

    title: Text
    url: WebLink
    note: str = ""
    section: Text = "Optional"


class PublishOptions(Options):
    """What `crawl` and `export` share."""

    full: Annotated[bool, Flag(FILES)] = True
    """Write llms-full.txt."""
    pages: Annotated[bool, Flag(FILES)] = False
    """Also write each page as Markdown, at its own path."""
    index_chars: Annotated[int, Field(ge=2000), Flag(FILES, "N")] = 50_000
    """The most characters in llms.txt. What does not fit goes to an index for each section."""
    split_tokens: Annotated[int, Field(ge=0), Flag(FILES, "N")] = 0
    """Also write llms-full.txt in parts of at most this many tokens."""
    small_tokens: Annotated[int, Field(ge=0), Flag(FILES, "N")] = 100_000
    """If llms-full.txt is larger, also write llms-small.txt: the site's core in this many tokens. 0 is off."""
    chunks: Annotated[bool, Flag(FILES)] = False
    """Also write chunks.jsonl, for retrieval pipelines."""
    chunk_tokens: Annotated[int, Field(ge=50), Flag(FILES, "N")] = 500
    """The most tokens in a chunk. A code block is never cut."""
    language: Annotated[str | None, Flag(FILES, "CODE")] = None
    """Keep llms.txt and llms-full.txt to this language. Default: the start page's in llms.txt, all in the other."""
    docs_version: Annotated[Text | None, Flag(FILES, "NAME")] = None
    """Keep llms.txt and llms-full.txt to this version. Default: the current one in llms.txt, all in the other."""
    name: Annotated[Text | None, Flag(FILES, "TEXT")] = None
    """The site's name. Default: what the site calls itself."""
    summary: Annotated[Text | None, Flag(FILES, "TEXT")] = None
    """The line below the site's name in llms.txt. Default: the site's tagline, or the sentence that says what it is."""
    force: Annotated[bool, Flag(FILES)] = False
    """Publish even if half of the pages or text would be lost, or a Markdown copy would replace a file of yours."""

    details: Text | None = None
    sections: list[SectionRule] = []
    pinned: Patterns = []
    hidden: Patterns = []
    titles: dict[str, Text] = {}
    notes: dict[str, str] = {}
    extra_links: list[ExtraLink] = []
