from sitecrawl.cli.flags import with_flags
from sitecrawl.extras import import_extra
from sitecrawl.options import McpOptions


@with_flags(McpOptions)
def command(options: McpOptions) -> None:
    """Run an MCP server on standard input and output, with which an agent crawls and searches sites."""
    server = import_extra("sitecrawl.mcp_server", "mcp")
    server.build_server(options.folder, allow_private=options.allow_private, read_only=options.read_only).run()
