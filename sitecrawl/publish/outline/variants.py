"""A site's translations and versions. Each gets an index of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sitecrawl.errors import UsageError
from sitecrawl.options import PublishOptions
from sitecrawl.rules.versions import Path, path_with_version, preference, version_in, version_of
from sitecrawl.snapshot.run import Run, StoredPage

_MIN_PAGES = 3
_UNNAMED = "current"


class Variant(NamedTuple):
    """Both are empty for the main one."""

    language: str = ""
    version: str = ""


class Variants:
    """Says which language and version each page belongs to."""

    def __init__(self, run: Run, home: str, options: PublishOptions) -> None:
        languages, start_language, claims = Counter[str](), "", _Claims()
        for page in run.pages():
            claims.add(page)
            languages[_language_of(page)] += 1
            start_language = _language_of(page) if page.depth == 0 else start_language
        self.language = _main_language(languages, start_language, options.language)
        self._languages = {name for name, count in languages.items() if count > 1 and name != self.language}
        urls = (url for url, _ in run.copies())
        self._versions = _other_versions(urls, version_of(home), options.docs_version, claims)
        # A page that is the same in two versions is published once, and then counts for the main one.
        merged = run.copies() if self._versions else ()
        self._shared = {hash(kept) for url, kept in merged if url != kept and not self._version(url)}

    @property
    def may_differ(self) -> bool:
        return bool(self._languages or self._versions)

    def of(self, page: StoredPage) -> Variant:
        language = _language_of(page)
        version = "" if hash(page.url) in self._shared else self._version(page.url)
        return Variant(language if language in self._languages else "", version)

    def _version(self, url: str) -> str:
        """Empty for the main one."""
        path = path_with_version(url)
        if (found := version_in(path)) is not None:
            return found[1] if found in self._versions else ""
        is_in_another = any(not name and path[: len(prefix)] == prefix for prefix, name in self._versions)
        return _UNNAMED if is_in_another else ""


class _Claims:
    """What the pages themselves say of versions."""

    def __init__(self) -> None:
        self._in_menus: dict[str, bool] = {}
        self._with_canonicals_outside: set[tuple[Path, str]] = set()

    def add(self, page: StoredPage) -> None:
        for number, is_latest in page.facts.versions:
            # An old version's menu still calls that one the latest.
            self._in_menus[number] = self._in_menus.get(number, is_latest)
        path, canonical = path_with_version(page.url), page.facts.canonical
        found = version_in(path)
        if (
            found
            and canonical
            and version_in(named := path_with_version(canonical)) != found
            and named[-1:] == path[-1:]
        ):
            self._with_canonicals_outside.add(found)

    def is_a_version(self, prefix: Path, name: str) -> bool:
        return name.removeprefix("v") in self._in_menus or (prefix, name) in self._with_canonicals_outside

    def latest_of(self, names: list[str]) -> str:
        return next((name for name in names if self._in_menus.get(name.removeprefix("v"))), "")


def _other_versions(urls: Iterable[str], start: str, wanted: str | None, claims: _Claims) -> set[tuple[Path, str]]:
    """The folder above each, and its name. Raises UsageError if there is no version called `wanted`."""
    under: dict[tuple[Path, str], set[Path]] = defaultdict(set)
    paths: set[int] = set()
    for url in urls:
        paths.add(hash(path := path_with_version(url)))
        if found := version_in(path):
            under[found].add(path[len(found[0]) + 1 :])
    families: dict[Path, list[str]] = defaultdict(list)
    for (prefix, name), pages in under.items():
        families[prefix] += [name] if len(pages) >= _MIN_PAGES else []
    if wanted and wanted not in (known := sorted({name for names in families.values() for name in names})):
        remedy = f"give --docs-version one of {', '.join(known)}" if known else "leave out --docs-version"
        raise UsageError(f"No pages are in a version called {wanted}; {remedy}.")
    others = set()
    for prefix, names in families.items():
        first = start or claims.latest_of(names) or None
        for main in sorted(["", *names], key=lambda name: preference(name, wanted, first)):
            copies = [name for name in names if _mirrors(under, paths, prefix, name, main, claims)]
            if main == wanted and _mirrors(under, paths, prefix, main, "", claims):
                copies.append("")
            if copies:
                others |= {(prefix, name) for name in copies}
                break
    return others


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


def _mirrors(
    under: dict[tuple[Path, str], set[Path]], paths: set[int], prefix: Path, name: str, main: str, claims: _Claims
) -> bool:
    """A folder is a version if half of its pages stand at the same paths in the main one.

    If a menu or a canonical says that it is one, a single page will do: the others may have been renamed since.
    """
    folder, pages = (*prefix, main) if main else prefix, under[prefix, name]
    mirrored = sum(hash(folder + rest) in paths for rest in pages) if name != main else 0
    return mirrored > 0 and (2 * mirrored >= len(pages) or claims.is_a_version(prefix, name))
