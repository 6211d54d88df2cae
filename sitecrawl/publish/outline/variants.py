"""A site's translations and versions. Each gets an index of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from sitecrawl.errors import UsageError
from sitecrawl.rules.versions import Path, path_with_version, preference, version_in, version_of
from sitecrawl.snapshot.run import Run, VariantFacts

if TYPE_CHECKING:  # Workers load this package, and pydantic would triple the time for that.
    from sitecrawl.options import PublishOptions

_FEWEST_PAGES_IN_A_VERSION = 3
_UNNAMED = "current"
"""The label for the pages outside any version folder, when they are not the main version."""

_Folder = tuple[Path, str]
"""A version's folder: the path above it, and its name."""


class Variant(NamedTuple):
    """A language and a version. Each is empty if it is the main one."""

    language: str = ""
    version: str = ""


class Variants:
    """Says which language and version each page belongs to."""

    def __init__(self, run: Run, home: str, options: "PublishOptions") -> None:
        languages, start_language, claims = Counter[str](), "", _Claims()
        for page in run.variant_facts():
            claims.add(page)
            language = _language_of(page.url, page.language)
            languages[language] += 1
            if page.depth == 0:
                start_language = language
        self.language = _main_language(languages, start_language, options.language)
        self._languages = {name for name, count in languages.items() if count > 1 and name != self.language}
        folders = _VersionFolders((url for url, _ in run.copies()), claims)
        self._versions = folders.other_versions(version_of(home), options.docs_version)
        self._shared = self._shared_with_the_main_version(run)

    @property
    def may_differ(self) -> bool:
        return bool(self._languages or self._versions)

    def of(self, url: str, language_tag: str | None) -> Variant:
        language = _language_of(url, language_tag)
        version = "" if hash(url) in self._shared else self._version(url)
        return Variant(language if language in self._languages else "", version)

    def _shared_with_the_main_version(self, run: Run) -> set[int]:
        """URL hashes of pages that are identical in the main version and another. They count as the main version's."""
        if not self._versions:
            return set()
        return {hash(kept) for url, kept in run.copies() if url != kept and not self._version(url)}

    def _version(self, url: str) -> str:
        """The URL's version. Empty for the main version."""
        path = path_with_version(url)
        if (found := version_in(path)) is not None:
            return found[1] if found in self._versions else ""
        is_in_another = any(not name and path[: len(prefix)] == prefix for prefix, name in self._versions)
        return _UNNAMED if is_in_another else ""


class _Claims:
    """What the pages' version menus and canonical links say about versions."""

    def __init__(self) -> None:
        self._in_menus: dict[str, bool] = {}
        """Each version that a menu names, and whether it is marked as the latest."""
        self._with_canonicals_outside: set[_Folder] = set()

    def add(self, page: VariantFacts) -> None:
        for number, is_latest in page.versions:
            # The shallowest page decides, since an old version's menu still calls that version the latest.
            self._in_menus.setdefault(number, is_latest)
        if not page.canonical:
            return
        path = path_with_version(page.url)
        if folder := version_in(path):
            canonical = path_with_version(page.canonical)
            if version_in(canonical) != folder and canonical[-1:] == path[-1:]:
                self._with_canonicals_outside.add(folder)

    def is_a_version(self, prefix: Path, name: str) -> bool:
        return name.removeprefix("v") in self._in_menus or (prefix, name) in self._with_canonicals_outside

    def latest_of(self, names: list[str]) -> str:
        return next((name for name in names if self._in_menus.get(name.removeprefix("v"))), "")


class _VersionFolders:
    """The folders with names like "v2". Such a folder counts as a version only if it mirrors another's paths."""

    def __init__(self, urls: Iterable[str], claims: _Claims) -> None:
        self._claims = claims
        self._paths: set[int] = set()
        self._pages: dict[_Folder, set[Path]] = defaultdict(set)
        """The paths below each folder."""
        for url in urls:
            path = path_with_version(url)
            self._paths.add(hash(path))
            if folder := version_in(path):
                self._pages[folder].add(path[len(folder[0]) + 1 :])
        self._names: dict[Path, list[str]] = defaultdict(list)
        """The names of the version-like folders directly below each path."""
        for (prefix, name), pages in self._pages.items():
            if len(pages) >= _FEWEST_PAGES_IN_A_VERSION:
                self._names[prefix].append(name)

    def other_versions(self, start: str, wanted: str | None) -> set[_Folder]:
        """The folders of all versions but the main one. `start` is the start page's version; `wanted` is the user's."""
        if wanted:
            self._check_exists(wanted)
        return {(prefix, name) for prefix in self._names for name in self._others_below(prefix, start, wanted)}

    def _check_exists(self, wanted: str) -> None:
        known = sorted({name for names in self._names.values() for name in names})
        if wanted not in known:
            remedy = f"give --docs-version one of {', '.join(known)}" if known else "leave out --docs-version"
            raise UsageError(f"No pages are in a version called {wanted}; {remedy}.")

    def _others_below(self, prefix: Path, start: str, wanted: str | None) -> list[str]:
        """The versions under `prefix` other than the main one, which is the most preferred that others mirror.

        "" stands for the pages outside any version folder.
        """
        names = self._names[prefix]
        first = start or self._claims.latest_of(names) or None
        for main in sorted(["", *names], key=lambda name: preference(name, wanted, first)):
            others = [name for name in names if self._mirrors(prefix, name, main)]
            if main == wanted and self._mirrors(prefix, main, ""):
                others.append("")
            if others:
                return others
        return []

    def _mirrors(self, prefix: Path, name: str, main: str) -> bool:
        """Whether at least half of version `name`'s paths also exist in version `main`.

        One path is enough if a menu or canonical link calls `name` a version, since pages get renamed.
        """
        if name == main:
            return False
        main_folder = (*prefix, main) if main else prefix
        pages = self._pages[prefix, name]
        mirrored = sum(hash(main_folder + rest) in self._paths for rest in pages)
        if mirrored == 0:
            return False
        return mirrored >= len(pages) / 2 or self._claims.is_a_version(prefix, name)


def _language_of(url: str, tag: str | None) -> str:
    """The language of a tag: "en-US" gives "en". The region stays only if the path has it too, as in /zh-tw/."""
    tag = (tag or "").lower()
    return tag if f"/{tag}/" in f"{url.lower().replace('_', '-')}/" else tag.partition("-")[0]


def _main_language(counts: Counter[str], start: str, wanted: str | None) -> str:
    known = sorted(filter(None, counts), key=lambda name: (-counts[name], name))
    if not wanted:
        return start or next(iter(known), "")
    wanted = wanted.lower().replace("_", "-")
    near = [name for name in known if name.partition("-")[0] == wanted.partition("-")[0]]
    if known and not near:
        raise UsageError(f"No page is in the language {wanted}; give --language one of {', '.join(sorted(known))}.")
    return wanted if wanted in near or not near else near[0]
