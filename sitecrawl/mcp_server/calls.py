"""Every call sends progress while it waits, and answers within a time limit, since clients give up after 60 s."""

import asyncio
import functools
import inspect
import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, get_args

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError

from sitecrawl.errors import CrawlError, SitecrawlError
from sitecrawl.mcp_server.kept_work import KeptWork
from sitecrawl.mcp_server.replies import Cursor, for_an_agent, offset_of
from sitecrawl.mcp_server.work import Work, in_thread

Tool = Callable[..., Any]

_REPORTS_WITHIN_THE_LIMIT = 9
_SECONDS_TO_SUM_UP = 8
_KEYWORD = inspect.Parameter.KEYWORD_ONLY


class Calls:
    """Turns our methods into the server's tools."""

    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._kept = KeptWork()

    def prompt(self, tool: Tool) -> Tool:
        """Wraps a tool that always returns within the time limit."""

        async def call(context: Context[Any, Any], **arguments: Any) -> Any:
            with self._reporting(context, work := Work(tool, arguments)):
                return await work.task

        return _as_tool(call, tool)

    def resumable(self, tool: Tool) -> Tool:
        """Wraps a tool that may outlast the time limit; a later call picks up its work by cursor.

        The tool either takes a `cursor` and pages its own reply, or returns one whole reply or `Pages`.
        """
        has_own_cursor = "cursor" in inspect.signature(tool).parameters

        async def call(context: Context[Any, Any], cursor: str | None = None, **arguments: Any) -> Any:
            work = self._kept.find_or_start(tool, arguments | ({"cursor": cursor} if has_own_cursor else {}), cursor)
            offset = offset_of(cursor)
            with self._kept.awaited(work), self._reporting(context, work):
                if not cursor or offset >= work.items_so_far:
                    await asyncio.wait([work.task], timeout=self._limit)
                if not work.task.done():
                    return await _unfinished_reply(work, f"{work.name}:{offset}")
                if work.task.exception() or not callable(work.task.result()):
                    self._kept.forget(work)
                return await work.reply(f"{work.name}:{offset}")

        cursor = inspect.Parameter("cursor", _KEYWORD, default=None, annotation=Cursor)
        return _as_tool(call, tool, *([] if has_own_cursor else [cursor]))

    @contextmanager
    def _reporting(self, context: Context[Any, Any], work: Work) -> Iterator[None]:
        async def report() -> None:
            for count in itertools.count(1):
                await asyncio.sleep(self._limit / _REPORTS_WITHIN_THE_LIMIT)
                await context.report_progress(count, message=work.describe())

        reporting = asyncio.create_task(report())
        try:
            yield
        finally:
            reporting.cancel()


async def _unfinished_reply(work: Work, cursor: str) -> Any:
    """The partial reply. If the tool has none, raises an error, so that no client mistakes it for an empty answer."""
    reply = None
    with suppress(TimeoutError):
        reply = await asyncio.wait_for(in_thread(functools.partial(work.so_far, cursor)), _SECONDS_TO_SUM_UP)
    following = (reply and reply.next_cursor) or cursor
    note = f'Not finished yet ({work.describe()}). The work goes on; call again with cursor "{following}".'
    if reply is None:
        raise CrawlError(note)
    changes: dict[str, Any] = {"unfinished": note, "next_cursor": following}
    # A client that does not know `unfinished` still shows the warnings.
    if (warnings := getattr(reply, "warnings", None)) is not None:
        changes["warnings"] = ["This answer is not complete; next_cursor has the rest.", *warnings]
    return reply.model_copy(update=changes)


def _as_tool(call: Tool, tool: Tool, *more: inspect.Parameter) -> Tool:
    """Gives `call` the name, description and schemas of `tool`.

    Our errors become ToolErrors, since only their messages reach the client.
    """

    @functools.wraps(tool)
    async def explained(**arguments: Any) -> Any:
        try:
            return await call(**arguments)
        except SitecrawlError as error:
            raise ToolError(for_an_agent(error)) from None

    own = inspect.signature(tool)
    parameters = [*own.parameters.values(), *more, inspect.Parameter("context", _KEYWORD, annotation=Context)]
    reply = (get_args(own.return_annotation) or [own.return_annotation])[-1]  # Pages[Urls] gives Urls.
    vars(explained)["__signature__"] = own.replace(parameters=parameters, return_annotation=reply)
    explained.__annotations__ = {each.name: each.annotation for each in parameters} | {"return": reply}
    explained.__doc__ = " ".join((tool.__doc__ or "").split())
    return explained
