"""A sitecrawl.toml that holds the outline that was found, for its owner to edit."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from sitecrawl.errors import StorageError
from sitecrawl.models import at_home
from sitecrawl.options import InitOptions
from sitecrawl.publish.outline import OPTIONAL, Outline, Section
from sitecrawl.publish.site import MAIN, PublishedSite, stored_site
from sitecrawl.snapshot.store import open_for_reading
from sitecrawl.storage.reading import local_copy
from sitecrawl.web.urls import origin_of, split_origin

_OPENING = """\
# The outline that sitecrawl found. As it stands, this file changes nothing.
# Edit it, then run `sitecrawl export` on the output folder; later crawls from this folder read it too.
# A comment like "by sidebars" names the rule that found it. `sitecrawl explain` does so for a page.

name = {name}  # by {name_rule}
summary = {summary}  # by {summary_rule}
# details = "A paragraph below the summary."

# Patterns are regular expressions over a page's path.
# pinned = ['^/install']    # first in their sections
# hidden = ['^/internal/']  # in neither llms file

# Sections come in this order. Rename one, move it, or move a pattern to another; the first pattern that fits wins.
# A page that fits none goes where the site's own navigation puts it.
"""
_ENDING = """
# [titles]
# "/install" = "A better title"
"""
_EXAMPLE_NOTES = """
# [notes]
# "/install" = "What the page is for."
"""
_LONGEST_LINE = 100


def write_starter_config(options: InitOptions) -> Path:
    """Raises StorageError if the file exists."""
    path = at_home(options.config)
    with open_for_reading(local_copy(options.directory)) as store:
        text = _config_for(stored_site(store.kept(None)))
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except FileExistsError:
        raise StorageError(f"{path} exists, and stays as it is; move it, or name another with --config.") from None
    except OSError as error:
        raise StorageError(f"Cannot write {path} ({error.strerror}); name another file with --config.") from None
    return path


def _config_for(site: PublishedSite) -> str:
    main = site.outlines[MAIN]
    origin = origin_of(site.scope.home)
    opening = _OPENING.format(
        name=_quoted(main.name), summary=_quoted(main.summary), name_rule=main.name_rule, summary_rule=main.summary_rule
    )
    exclusive = _exclusive_patterns(site, origin)
    tables = {}
    for section in _sections_to_list(main):
        tables[section.name] = _section_table(section, _widest_patterns(section, exclusive, origin))
    return "".join([opening, *tables.values(), *_owners_words(main, origin), _ENDING])


def _sections_to_list(outline: Outline) -> list[Section]:
    return [section for section in outline.sections if section.name != OPTIONAL]


def _section_table(section: Section, patterns: list[str]) -> str:
    items = [_quoted(pattern) if "'" in pattern else f"'{pattern}'" for pattern in patterns]
    listed = ", ".join(items)
    if len(listed) >= _LONGEST_LINE:
        listed = "\n" + "".join(f"    {item},\n" for item in items)
    return f"\n[[sections]]\nname = {_quoted(section.name)}  # by {section.rule}\nmatch = [{listed}]\n"


def _owners_words(main: Outline, origin: str) -> Iterator[str]:
    """TOML for the notes and external links from the site's own llms.txt, which an export may overwrite."""
    notes = []
    for section in main.sections:
        for entry in section.entries:
            if entry.document and entry.has_own_note:
                notes.append(f"{_quoted(entry.url.removeprefix(origin))} = {_quoted(entry.note)}\n")
            elif not entry.document and origin_of(entry.url) != origin:
                link = {"title": entry.title, "url": entry.url, "note": entry.note, "section": section.name}
                yield "\n[[extra_links]]\n" + "".join(f"{key} = {_quoted(text)}\n" for key, text in link.items())
    yield "\n[notes]\n" + "".join(notes) if notes else _EXAMPLE_NOTES


def _exclusive_patterns(site: PublishedSite, origin: str) -> set[str]:
    """The patterns that match several pages, all in one section. Other languages and versions count as one section."""
    owners: dict[str, set[str | None]] = defaultdict(set)
    pages = Counter[str]()
    for variant, outline in site.outlines.items():
        for section in _sections_to_list(outline):
            owner = section.name if variant == MAIN else None
            for entry in section.entries:
                for pattern in _patterns_for(entry.url, origin):
                    owners[pattern].add(owner)
                    pages[pattern] += 1
    return {pattern for pattern, count in pages.items() if count > 1 and len(owners[pattern]) == 1}


def _widest_patterns(section: Section, exclusive: set[str], origin: str) -> list[str]:
    """For each page, the widest pattern that matches no other section, so that future pages match too."""
    widest = []
    for entry in section.entries:
        if entry.document:
            *wider, own = _patterns_for(entry.url, origin)
            widest.append(next((pattern for pattern in wider if pattern in exclusive), own))
    return list(dict.fromkeys(widest))


def _patterns_for(url: str, origin: str) -> list[str]:
    """Patterns that match `url`, widest first: each folder above it, its siblings, then the URL alone."""
    own_origin, target = split_origin(url)
    start = "^" if own_origin == origin else f"^{_escaped(own_origin)}"
    names = target.partition("?")[0].split("/")[:-1]
    folders = list(accumulate(f"{_escaped(name)}/" for name in names))
    above = folders[-2] if target.endswith("/") and len(folders) > 1 else folders[-1]
    siblings = [f"{start}{above}[^/]*/?$"] if above != "/" else []
    return [*(start + folder for folder in folders[1:]), *siblings, f"{start}{_escaped(target)}$"]


def _escaped(text: str) -> str:
    return re.escape(text).replace("\\-", "-")


def _quoted(text: str) -> str:
    """A JSON string is a TOML string."""
    return json.dumps(text, ensure_ascii=False)
