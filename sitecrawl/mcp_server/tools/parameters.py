"""The parameters that several tools take. Their descriptions are short, since each costs an agent's context."""

from typing import Annotated, Literal

from sitecrawl.mcp_server.replies import described

Site = Annotated[str, described("A name from list_sites, or the site's URL.")]
SiteOfUrl = Annotated[str | None, described("Default: the site that holds url.")]
SiteOrSitemap = Annotated[str, described("A site, or one of its sitemaps.")]
Section = Annotated[str | None, described("A heading or a term; only its text is given.")]
Include = Annotated[list[str] | None, described("Regular expressions; take only URLs that match one.")]
Exclude = Annotated[list[str] | None, described("Regular expressions; leave out URLs that match one.")]
Js = Annotated[Literal["auto", "always", "never"] | None, described("When to use a browser. Default: auto.")]
