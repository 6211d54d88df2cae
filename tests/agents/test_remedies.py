"""An error's remedy, as an agent is told it."""

from sitecrawl.errors import CrawlError
from sitecrawl.mcp_server.replies import for_an_agent


def test_a_remedy_that_an_agent_may_not_use_is_left_out():
    error = CrawlError("Cannot crawl it; ask its owner, or pass --no-robots if the site is yours.")
    assert for_an_agent(error) == "Cannot crawl it; ask its owner."


def test_any_other_remedy_names_the_tool_s_argument():
    error = CrawlError("It is too large; narrow it, or raise --max-pages.")
    assert for_an_agent(error) == "It is too large; narrow it, or raise max_pages."
