"""How the files follow what a user's pipelines did to the published pages."""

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
from sitecrawl.text.plain import estimate_tokens, one_line, shorten
from sitecrawl.web.dates import normalize_date

_TEXT_FIELDS = ("title", "description", "section", "markdown")
_URL_STAYS = "An item pipeline changed a page's url, which only feeds follow; use --base-url, or add a field"


def content_hash(markdown: str) -> str:
    return hashlib.sha256(markdown.encode()).hexdigest()


class PageEditor:
    """Stores what became of one published page in the pipelines."""

    def __init__(self, run: Run, page: PublishedPage, section_names: dict[str, str]) -> None:
        """If the edit renames the page's section, `section_names` gets the new name for the pages that follow."""
        self.url = page.url
        self._section_names = section_names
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
        if "markdown" not in changed:
            save_edit(self._run, self.url, changed)
            return {}
        redaction = Redaction(before["markdown"], changed["markdown"], self.url)
        stored = self._derived(redaction) | changed
        save_edit(self._run, self.url, stored)
        # These belong to the outline, which makes them anew for each export.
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
        return CrawlError(
            f"An item pipeline set {name} of {self.url} to {shorten(repr(changed[name]), 80)}, so the old files stay; "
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
    """The same order, less the dropped pages, with the edited titles, notes and sections.

    `markdown_of` gives a page's text from before the edits.
    """
    edited = replace(outline)
    names: dict[str, str] = {}
    placed: list[tuple[str, Entry]] = []
    for section in [*outline.sections, Section("", outline.left_out)]:
        for entry in section.entries:
            is_dropped = bool(entry.document) and _was_dropped(run, entry.url)
            edit = edit_of(run, entry.url) if entry.document else {}
            if is_dropped and entry.url in (outline.home, outline.summary_source):
                edited.summary = ""
            if is_dropped:
                continue
            if "markdown" in edit:
                redaction = Redaction(markdown_of(entry), edit["markdown"], entry.url)
                _follow_in_names(redaction, entry, edit.get("title"), edited)
                if (name := redaction.name(section.name, entry.title, edit.get("title"))) != section.name:
                    names[section.name] = name
                if not entry.has_own_note and entry.note:
                    # A language model may have put the removed text in other words.
                    entry.reword(
                        "pipeline", note=redaction.fresh_note() if options.summarize else redaction.note(entry.note)
                    )
            if "description" in edit and entry.url == outline.home:
                edited.summary = edit["description"]
            if edit.keys() & {"title", "description"}:
                entry.reword("pipeline", title=edit.get("title"), note=edit.get("description"))
                entry.has_own_note |= "description" in edit
            placed.append((edit.get("section", section.name), entry))
    edited.name = options.name if is_main and options.name else edited.name
    edited.summary = options.summary if is_main and options.summary else edited.summary
    edited.summary = edited.summary or f"The pages of {edited.name}."
    return _with_sections(edited, placed, names)


def _follow_in_names(redaction: Redaction, entry: Entry, title: str | None, outline: Outline) -> None:
    """The site's name and summary, and the name of a group, may have been taken from this page."""
    if entry.url == outline.home:
        outline.name = redaction.name(outline.name, entry.title, title)
    if entry.url in (outline.home, outline.summary_source) and redaction.affects(outline.summary):
        outline.summary = redaction.fresh_note()
    for group in entry.group.lineage() if entry.group else ():
        group.name = redaction.name(group.name, entry.title, title)


def _with_sections(outline: Outline, placed: list[tuple[str, Entry]], names: dict[str, str]) -> Outline:
    """`placed` has each entry with the name of its section, which `names` may change."""
    sections: dict[str, list[Entry]] = {names.get(each.name, each.name): [] for each in outline.sections}
    for name, entry in placed:
        sections.setdefault(names.get(name, name), []).append(entry)
    left_out = sections.pop("", [])
    rules = {names.get(each.name, each.name): each.rule for each in outline.sections}
    kept = [
        Section(name, sections[name], rules.get(name, "pipeline"))
        for name in sorted(sections, key=OPTIONAL.__eq__)
        if sections[name]
    ]
    return replace(outline, sections=kept, left_out=left_out)


def _was_dropped(run: Run, url: str) -> bool:
    record = run.record(url)
    return record is not None and record.outcome is Outcome.DROPPED


@cache
def _page_adapter() -> TypeAdapter[PublishedPage]:
    return TypeAdapter(PublishedPage)
