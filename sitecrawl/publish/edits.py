"""How the files follow what a user's pipelines did to the published pages."""

import hashlib
import re
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sitecrawl.errors import CrawlError
from sitecrawl.events import Notice
from sitecrawl.models import Outcome, PublishedPage
from sitecrawl.publish.outline import OPTIONAL, Entry, Outline, Section
from sitecrawl.publish.outline.notes import LONGEST_NOTE
from sitecrawl.snapshot.edits import edit_of, save_drop, save_edit
from sitecrawl.snapshot.run import Run
from sitecrawl.web.dates import normalize_date
from sitecrawl.web.markdown import split_blocks, without_markup
from sitecrawl.web.text import estimate_tokens, one_line, shorten

_TEXT_FIELDS = ("title", "description", "section", "markdown")
_URL_STAYS = "An item pipeline changed a page's url, which only feeds follow; use --base-url, or add a field"


def content_hash(markdown: str) -> str:
    return hashlib.sha256(markdown.encode()).hexdigest()


class PageEditor:
    """Stores what became of one published page in the pipelines."""

    def __init__(self, run: Run, page: PublishedPage) -> None:
        self.url = page.url
        self._run = run
        self._before = deepcopy(vars(page))

    def edit(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Store the fields that differ; a missing one stays as it was. Returns those that had to follow the text.

        Raises CrawlError for a value that the files cannot hold.
        """
        before = self._before
        changed = {name: value for name, value in fields.items() if name not in before or value != before[name]}
        if changed.pop("url", self.url) != self.url:
            self._run.add_notices([Notice(_URL_STAYS, self.url)])
        if not changed:
            return {}
        changed = self._checked(changed)
        derived = {name: value for name, value in self._derived(changed).items() if name not in changed}
        save_edit(self._run, self.url, changed | derived)
        return derived

    def drop(self, reason: str) -> None:
        save_drop(self._run, self.url, f"by an item pipeline: {one_line(reason)}" if reason else "by an item pipeline")

    def _checked(self, changed: dict[str, Any]) -> dict[str, Any]:
        changed = changed | {name: "" for name in _TEXT_FIELDS if changed.get(name, "") is None}
        try:
            page = _page_adapter().validate_python(self._before | changed)
        except ValidationError as error:
            raise self._unusable(str(error.errors()[0]["loc"][0]), changed) from None
        if page.lastmod and "lastmod" in changed:
            page.lastmod = normalize_date(page.lastmod)
            if page.lastmod is None:
                raise self._unusable("lastmod", changed)
        return changed | {name: page[name] for name in changed if name in page}

    def _unusable(self, name: str, changed: dict[str, Any]) -> CrawlError:
        return CrawlError(
            f"An item pipeline set {name} of {self.url} to {shorten(repr(changed[name]), 80)}, so the old files stay; "
            "keep the type that pages.jsonl has there, or add a field of your own."
        )

    def _derived(self, changed: dict[str, Any]) -> dict[str, Any]:
        if (markdown := changed.get("markdown")) is None:
            return {}
        derived = {"content_hash": content_hash(markdown), "tokens": estimate_tokens(markdown)}
        # A description that quotes the text must not keep what was taken out of it.
        description = self._before["description"]
        if _is_quoted(description, self._before["markdown"]) and not _is_quoted(description, markdown):
            paragraphs = (block for block in split_blocks(markdown) if re.match(r"[\w\[*]", block))
            derived["description"] = shorten(one_line(without_markup(next(paragraphs, ""))), LONGEST_NOTE)
        return derived


def edited_outline(outline: Outline, run: Run, *, keeps_summary: bool) -> Outline:
    """The same order, less the dropped pages, with the edited titles, notes and sections."""
    sections: dict[str, list[Entry]] = {section.name: [] for section in outline.sections}
    for section in [*outline.sections, Section("", outline.left_out)]:
        for entry in section.entries:
            if not entry.document or not _was_dropped(run, entry.url):
                edit = edit_of(run, entry.url) if entry.document else {}
                if edit.keys() & {"title", "description"}:
                    entry.reword(title=edit.get("title"), note=edit.get("description"))
                sections.setdefault(edit.get("section", section.name), []).append(entry)
    left_out = sections.pop("", [])
    kept = [Section(name, sections[name]) for name in sorted(sections, key=OPTIONAL.__eq__) if sections[name]]
    summary = outline.summary if keeps_summary or not outline.home else _edited_summary(outline, run)
    return replace(outline, summary=summary, sections=kept, left_out=left_out)


def _edited_summary(outline: Outline, run: Run) -> str:
    """The summary quotes the start page, so it follows that page."""
    edit, neutral = edit_of(run, outline.home), f"The pages of {outline.name}."
    if _was_dropped(run, outline.home):
        return neutral
    if "description" in edit:
        return edit["description"] or neutral
    was_quoted = "markdown" in edit and _is_quoted(outline.summary, run.markdown(run.page(outline.home).document))
    return neutral if was_quoted and not _is_quoted(outline.summary, edit["markdown"]) else outline.summary


def _was_dropped(run: Run, url: str) -> bool:
    record = run.record(url)
    return record is not None and record.outcome is Outcome.DROPPED


def _is_quoted(text: str, markdown: str) -> bool:
    letters, whole = (re.sub(r"[\W_]+", "", each) for each in (text, without_markup(markdown)))
    return letters in whole


@cache
def _page_adapter() -> TypeAdapter[PublishedPage]:
    return TypeAdapter(PublishedPage)
