"""Stores what a user's item pipelines did to the published pages, and applies it to the outline."""

import hashlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError

from sitecrawl.errors import CrawlError
from sitecrawl.events import Notice
from sitecrawl.models import Outcome, PublishedPage
from sitecrawl.options import CrawlOptions
from sitecrawl.publish.outline import OPTIONAL, Entry, Outline, Section
from sitecrawl.publish.redaction import Redaction
from sitecrawl.snapshot.edits import edit_of, save_drop, save_edit
from sitecrawl.snapshot.run import Run
from sitecrawl.text.plain import estimate_tokens, one_line
from sitecrawl.text.sentences import shorten
from sitecrawl.web.dates import normalize_date

_TEXT_FIELDS = ("title", "description", "section", "markdown")
_LONGEST_VALUE_IN_AN_ERROR = 80
_URL_STAYS = "An item pipeline changed a page's url, which only feeds follow; use --base-url, or add a field"


def content_hash(markdown: str) -> str:
    return hashlib.sha256(markdown.encode()).hexdigest()


class PageEditor:
    """Stores the item pipelines' edit or drop of one published page."""

    def __init__(self, run: Run, page: PublishedPage, section_names: dict[str, str]) -> None:
        """If the edit renames the page's section, `section_names` gets the new name for the pages that follow."""
        self.url = page.url
        self._section_names = section_names
        self._run = run
        self._before = deepcopy(vars(page))

    def edit(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Store the fields that differ; a missing one stays as it was.

        If the Markdown was edited, returns the page's new fields, with those that are derived from the text.
        Raises CrawlError for a value that the files cannot hold.
        """
        before = self._before
        changed = {name: value for name, value in fields.items() if name not in before or value != before[name]}
        if changed.pop("url", self.url) != self.url:
            self._run.add_notices([Notice(_URL_STAYS, self.url)])
        if not changed:
            return {}
        changed = self._checked(changed)
        if "markdown" not in changed:
            save_edit(self._run, self.url, changed)
            return {}
        redaction = Redaction(before["markdown"], changed["markdown"], self.url)
        stored = self._derived(redaction) | changed
        save_edit(self._run, self.url, stored)
        # The note and the section are not stored, since each export builds the outline again.
        note = redaction.note(before["description"])
        section = redaction.name(before["section"], before["title"], stored.get("title"))
        if section != before["section"]:
            self._section_names[before["section"]] = section
        return {"description": note, "section": section} | stored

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
        value = shorten(repr(changed[name]), _LONGEST_VALUE_IN_AN_ERROR)
        return CrawlError(
            f"An item pipeline set {name} of {self.url} to {value}, so the old files stay; "
            "keep the type that pages.jsonl has there, or add a field of your own."
        )

    def _derived(self, redaction: Redaction) -> dict[str, Any]:
        markdown, before = redaction.after, self._before
        derived: dict[str, Any] = {"content_hash": content_hash(markdown), "tokens": estimate_tokens(markdown)}
        if redaction.affects(before["title"]):
            derived["title"] = redaction.title(before["title"])
        for name in ("authors", "tags"):
            if any(map(redaction.affects, before[name])):
                derived[name] = [each for each in before[name] if not redaction.affects(each)]
        return derived


def edited_outline(
    outline: Outline, run: Run, markdown_of: Callable[[Entry], str], options: CrawlOptions, *, is_main: bool
) -> Outline:
    """The outline without dropped pages, and with the pipelines' titles, notes and sections.

    `markdown_of` gives a page's text from before the edits.
    """
    editor = _OutlineEditor(outline, run, markdown_of, has_model_notes=options.summarize)
    for section in with_left_out(outline):
        for entry in section.entries:
            editor.add(entry, section.name)
    edited = editor.finish()
    if is_main:
        edited.name = options.name or edited.name
        edited.summary = options.summary or edited.summary
    if not edited.summary:
        edited.summary = f"The pages of {edited.name}."
    return edited


def with_left_out(outline: Outline) -> list[Section]:
    """The outline's sections, plus a nameless one for the pages that are in no index."""
    return [*outline.sections, Section("", outline.left_out)]


class _OutlineEditor:
    """Builds an outline again, entry by entry, with the stored edits."""

    def __init__(
        self, outline: Outline, run: Run, markdown_of: Callable[[Entry], str], *, has_model_notes: bool
    ) -> None:
        self._outline = replace(outline)
        self._run = run
        self._markdown_of = markdown_of
        self._has_model_notes = has_model_notes
        self._renamed_sections: dict[str, str] = {}
        self._placed: list[tuple[str, Entry]] = []

    def add(self, entry: Entry, section: str) -> None:
        if not entry.document:
            self._placed.append((section, entry))
            return
        if _was_dropped(self._run, entry.url):
            if self._may_have_given_the_summary(entry):
                self._outline.summary = ""
            return
        edit = edit_of(self._run, entry.url)
        if "markdown" in edit:
            redaction = Redaction(self._markdown_of(entry), edit["markdown"], entry.url)
            self._redact_names(redaction, entry, section, edit.get("title"))
            self._redact_notes(redaction, entry)
        if "title" in edit or "description" in edit:
            entry.reword("pipeline", title=edit.get("title"), note=edit.get("description"))
        if "description" in edit:
            entry.has_own_note = True
            if entry.url == self._outline.home:
                self._outline.summary = edit["description"]
        self._placed.append((edit.get("section", section), entry))

    def finish(self) -> Outline:
        rules = {self._new_name(section.name): section.rule for section in self._outline.sections}
        entries: dict[str, list[Entry]] = {name: [] for name in rules}
        for name, entry in self._placed:
            entries.setdefault(self._new_name(name), []).append(entry)
        left_out = entries.pop("", [])
        sections = [Section(name, entries[name], rules.get(name, "pipeline")) for name in entries if entries[name]]
        sections.sort(key=lambda section: section.name == OPTIONAL)
        return replace(self._outline, sections=sections, left_out=left_out)

    def _redact_names(self, redaction: Redaction, entry: Entry, section: str, new_title: str | None) -> None:
        """Redacts the site, section and group names, which may have been taken from the page's title."""
        if entry.url == self._outline.home:
            self._outline.name = redaction.name(self._outline.name, entry.title, new_title)
        if entry.group:
            for group in entry.group.lineage():
                group.name = redaction.name(group.name, entry.title, new_title)
        new_name = redaction.name(section, entry.title, new_title)
        if new_name != section:
            self._renamed_sections[section] = new_name

    def _redact_notes(self, redaction: Redaction, entry: Entry) -> None:
        """The site's summary and the page's note may quote the removed text."""
        if self._may_have_given_the_summary(entry) and redaction.affects(self._outline.summary):
            self._outline.summary = redaction.fresh_note()
        if entry.has_own_note or not entry.note:
            return
        # A language model may have put the removed text in other words, so its note is never kept.
        note = redaction.fresh_note() if self._has_model_notes else redaction.note(entry.note)
        entry.reword("pipeline", note=note)

    def _may_have_given_the_summary(self, entry: Entry) -> bool:
        return entry.url in (self._outline.home, self._outline.summary_source)

    def _new_name(self, section: str) -> str:
        return self._renamed_sections.get(section, section)


def _was_dropped(run: Run, url: str) -> bool:
    record = run.record(url)
    return record is not None and record.outcome is Outcome.DROPPED


@cache
def _page_adapter() -> TypeAdapter[PublishedPage]:
    return TypeAdapter(PublishedPage)
