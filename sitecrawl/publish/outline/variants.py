"""A site's translations and versions. Each gets an index of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sitecrawl.errors import UsageError
from sitecrawl.snapshot.run import StoredPage
from sitecrawl.web.urls import segments_of

_CURRENT = ("", "stable", "current", "latest")
_VERSION = re.compile(r"(?:[a-z]+-)?(?:v?\d+(?:\.[\dx]+)+|v\d+)(?:-\w+)?|stable|current|latest|next|dev|nightly")
_MIN_PAGES = 3

Path = tuple[str, ...]


class Variant(NamedTuple):
    """Both are empty for the main one."""

    language: str = ""
    version: str = ""


class Variants:
    """Says which language and version each page belongs to."""

    def __init__(self, pages: Iterable[StoredPage], home: str, wanted_language: str | None) -> None:
        languages, start_language = Counter[str](), ""
        under: dict[tuple[Path, str], set[Path]] = defaultdict(set)
        paths: set[int] = set()
        for page in pages:
            languages[_language_of(page)] += 1
            start_language = _language_of(page) if page.depth == 0 else start_language
            paths.add(hash(path := tuple(segments_of(page.url))))
            if found := _version_in(path):
                under[found].add(path[len(found[0]) + 1 :])
        self.language = _main_language(languages, start_language, wanted_language)
        self._languages = {name for name, count in languages.items() if count > 1 and name != self.language}
        self._versions = set(_other_versions(under, paths, _version_in(tuple(segments_of(home)))))

    @property
    def may_differ(self) -> bool:
        return bool(self._languages or self._versions)

    def of(self, page: StoredPage) -> Variant:
        language, found = _language_of(page), _version_in(tuple(segments_of(page.url)))
        return Variant(
            language if language in self._languages else "", found[1] if found and found in self._versions else ""
        )


def _language_of(page: StoredPage) -> str:
    """The region counts only where the path has it too, as in /zh-tw/."""
    tag = (page.facts.language or "").lower()
    return tag if f"/{tag}/" in f"{page.url.lower().replace('_', '-')}/" else tag.partition("-")[0]


def _main_language(counts: Counter[str], start: str, wanted: str | None) -> str:
    known = sorted(filter(None, counts), key=lambda name: (-counts[name], name))
    if not wanted:
        return start or next(iter(known), "")
    wanted = wanted.lower().replace("_", "-")
    near = [name for name in known if name.partition("-")[0] == wanted.partition("-")[0]]
    if known and not near:
        raise UsageError(f"No page is in the language {wanted}; give --language one of {', '.join(sorted(known))}.")
    return wanted if wanted in near or not near else near[0]


def _version_in(path: Path) -> tuple[Path, str] | None:
    """What comes before the first segment that may be a version, and that segment."""
    return next(((path[:n], segment) for n, segment in enumerate(path) if _VERSION.fullmatch(segment)), None)


def _other_versions(
    under: dict[tuple[Path, str], set[Path]], paths: set[int], start: tuple[Path, str] | None
) -> Iterable[tuple[Path, str]]:
    """A folder is a version if half of its pages stand at the same paths in the main one."""
    families: dict[Path, list[str]] = defaultdict(list)
    for (prefix, name), pages in under.items():
        families[prefix] += [name] if len(pages) >= _MIN_PAGES else []
    for prefix, names in families.items():
        newest = sorted(names, key=lambda name: [int(number) for number in re.findall(r"\d+", name)], reverse=True)
        mains = [*(start[1:] if start and start[0] == prefix else ()), *_CURRENT, *newest]
        for main in mains:
            folder = (*prefix, main) if main else prefix
            copies = [
                name
                for name in names
                if name != main
                and 2 * sum(hash(folder + rest) in paths for rest in under[prefix, name]) >= len(under[prefix, name])
            ]
            if copies:
                yield from ((prefix, name) for name in copies)
                break
