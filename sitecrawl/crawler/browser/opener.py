"""Clicks what hides text on a rendered page: folds, the buttons of lists, and tabs. Each may be inside another."""

from collections import Counter
from collections.abc import Awaitable, Callable
from enum import Enum
from typing import TYPE_CHECKING, Any

from sitecrawl.rules import words
from sitecrawl.rules.actions import harm_in

if TYPE_CHECKING:
    from sitecrawl.crawler.browser.chromium import OpenPage


class _Limit(Enum):
    """How many clicks a page gets for one kind of control, and the warning if it needs more."""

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
        self._clicks = Counter[_Limit]()

    async def open_folds_and_lists(self) -> None:
        await self._open_folds()
        while await self._extend("lists"):
            await self._open_folds()

    async def open_tabs(self) -> None:
        """Call this last: it leaves each strip at its last tab."""
        if await self._ask("tabs.findTheRest()"):
            await self._open_found_tabs()

    async def _open_folds(self) -> None:
        while await self._ask("folds.next()") and await self._click("folds", _Limit.FOLDS):
            await self._ask("folds.keep()")
            has_tabs = await self._ask("lookIntoFold()")
            while await self._extend("listsInFold"):
                pass
            if has_tabs:
                await self._open_found_tabs()
                await self._act("__sitecrawl.part.tabs.restore()")

    async def _extend(self, lists: str) -> bool:
        """Presses buttons until one adds rows to a list. False if none does."""
        while button := await self._ask(f"{lists}.next()"):
            if not _may_be_pressed(button["label"], is_in_a_form=button["isInAForm"]):
                await self._ask(f"{lists}.skip()")
            elif not await self._click(lists, _Limit.LISTS):
                break
            elif await self._ask(f"{lists}.keep()"):
                return True
        return False

    async def _open_found_tabs(self) -> None:
        while await self._ask("tabs.next()") and await self._click("tabs", _Limit.TABS):
            if await self._page.evaluate("__sitecrawl.enterPanel()"):
                await self.open_folds_and_lists()
                await self.open_tabs()
                await self._page.evaluate("__sitecrawl.leavePanel()")

    async def _click(self, controls: str, limit: _Limit) -> bool:
        """Clicks the next of the part's `controls`. False if the page has had all its clicks."""
        most, warning = limit.value
        self._clicks[limit] += 1
        if self._clicks[limit] == most + 1:
            self._limits_reached.append(warning.format(most))
        if self._clicks[limit] > most:
            return False
        await self._act(f"__sitecrawl.part.{controls}.click()")
        return True

    async def _ask(self, call: str) -> Any:
        return await self._page.evaluate(f"__sitecrawl.part.{call}")


def _may_be_pressed(label: str, *, is_in_a_form: bool) -> bool:
    """In a form, a button after a list is as likely to be "Place order", so there its label must ask for rows."""
    if harm_in(label):
        return False
    return not is_in_a_form or words.MORE_ROWS.search(label) is not None
