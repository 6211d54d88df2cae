"""The options of many crawls at once, on this machine or on a fleet."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from sitecrawl.options.base import FLEET, MAIN, Flag, Options
from sitecrawl.options.crawl import CrawlOptions
from sitecrawl.options.values import OutputFolder, Seconds, Text

_FOR_ONE_SITE = {"base_url", "config", "urls", "route", "name", "summary", "auth", "header", "cookie_file"}
_OWN = {"file", "output", "jobs", "format", "broker", "wait", "schedule", *Options.model_fields}
_BROKER = Flag(FLEET, "URL", variable="SITECRAWL_BROKER")


def _broker(text: str) -> str:
    if not text.startswith(("redis://", "rediss://")):
        raise ValueError("it is not the address of a Redis server; write it like redis://host:6379/0")
    if not re.fullmatch(r"\w+://(?:[^/?#]*@)?(?:[\w.-]*|\[.*\])(?::\d+)?(?:/\d*)?(?:\?[^@]*)?", text):
        raise ValueError("it is not like redis://:PASSWORD@host:6379/0; in a password, write / as %2F and ? as %3F")
    return text


Broker = Annotated[str, AfterValidator(_broker)]


class _Jobs(Options):
    jobs: Annotated[int, Field(ge=1), Flag(MAIN, "N", ("-j",))] = 8
    """Crawl this many sites at a time on this machine."""


class BatchOptions(_Jobs, CrawlOptions):
    """The options of `sitecrawl batch`. The crawl options among them apply to every site."""

    file: Path
    url: str = ""
    output: Annotated[OutputFolder | None, Flag(MAIN, "DIR", ("-o",))] = None
    """Each site gets a folder in this one, or in s3://bucket/path. Default: output."""
    format: Annotated[Literal["table", "json"], Flag(MAIN)] = "table"
    """How to write the summary."""
    broker: Annotated[Broker | None, Field(repr=False), _BROKER] = None
    """The fleet's Redis server, like redis://host:6379/0."""
    wait: Annotated[bool, Flag(FLEET)] = True
    """Wait for the workers, and print the summary."""
    schedule: Annotated[Text | None, Flag(FLEET, "WHEN")] = None
    """Keep running, and send the batch at these times: a cron line in UTC like '0 3 * * *', or an interval like 6h."""

    @classmethod
    def flags(cls) -> dict[str, Flag]:
        return {name: flag for name, flag in super().flags().items() if name not in _FOR_ONE_SITE}

    @classmethod
    def secrets(cls) -> dict[str, str]:
        """Only the broker's URL. The other secrets are read from the environment where each site is crawled."""
        return {"broker": str(_BROKER.variable)}

    @classmethod
    def with_config(cls, given: Any) -> dict[str, Any]:
        return cls.by_field(given)

    def for_every_site(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=self.model_fields_set - _OWN)


class WorkerOptions(_Jobs):
    """The options of `sitecrawl worker`."""

    broker: Annotated[Broker | None, Field(repr=False), Flag(MAIN, "URL", variable=_BROKER.variable)] = None
    """The fleet's Redis server, like redis://host:6379/0."""
    lease: Annotated[Seconds, Field(ge=2), Flag(MAIN, "SECONDS")] = 60
    """A worker that is silent for this long loses its sites to the others. Give every worker the same value."""
