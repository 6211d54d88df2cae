"""Clicks what hides text on a rendered page: folds, the buttons of lists, and tabs. Each may be inside another."""

from collections import Counter
from collections.abc import Awaitable, Callable
from enum import Enum
from typing import TYPE_CHECKING, Any

from sitecrawl.rules.actions import harm_in

if TYPE_CHECKING:
    from sitecrawl.crawler.browser.chromium import OpenPage


class _Control(Enum):
    """A kind of control: how many clicks a page gets, and the warning if it needs more."""

    FOLDS = (100, "only {} folded panels are opened")
    LISTS = (50, "the buttons of its lists are pressed only {} times")
    TABS = (40, "only {} tabs are opened")


class Opener:
    """Opens the *part* that `parts.js` holds: the whole page, and in turn each panel that a tab draws."""

    def __init__(self, page: "OpenPage", act: Callable[[str], Awaitable[None]], limits_reached: list[str]) -> None:
        """`act` runs a script in the page, and waits for its effect."""
        self._page = page
        self._act = act
        self._limits_reached = limits_reached
        self._clicks = Counter[_Control]()

    async def open_folds_and_lists(self) -> None:
        await self._open_folds()
        if await self._extend_lists():
            await self._open_folds()

    async def open_tabs(self) -> None:
        """Call this last: it leaves each strip at its last tab."""
        if await self._ask("tabs.findTheRest()"):
            await self._open_found_tabs()

    async def _open_folds(self) -> None:
        while await self._ask("folds.next()") and await self._click(_Control.FOLDS):
            await self._ask("folds.keep()")
            if await self._ask("tabs.findIn(__sitecrawl.part.folds.panel())"):
                await self._open_found_tabs()
                await self._act("__sitecrawl.part.tabs.restore()")

    async def _extend_lists(self) -> bool:
        """Whether any list grew."""
        has_grown = False
        while (label := await self._ask("lists.next()")) is not None:
            if harm_in(label):
                await self._ask("lists.skip()")
                continue
            if not await self._click(_Control.LISTS):
                break
            if await self._ask("lists.keep()"):
                has_grown = True
        return has_grown

    async def _open_found_tabs(self) -> None:
        while await self._ask("tabs.next()") and await self._click(_Control.TABS):
            if await self._page.evaluate("__sitecrawl.enterPanel()"):
                await self.open_folds_and_lists()
                await self.open_tabs()
                await self._page.evaluate("__sitecrawl.leavePanel()")

    async def _click(self, control: _Control) -> bool:
        """Clicks the next control of this kind. False if the page has had all its clicks."""
        most, warning = control.value
        self._clicks[control] += 1
        if self._clicks[control] == most + 1:
            self._limits_reached.append(warning.format(most))
        if self._clicks[control] > most:
            return False
        await self._act(f"__sitecrawl.part.{control.name.lower()}.click()")
        return True

    async def _ask(self, call: str) -> Any:
        return await self._page.evaluate(f"__sitecrawl.part.{call}")
