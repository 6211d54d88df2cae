"""Changes as JSON and as Markdown."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from sitecrawl.extract.markdown.syntax import fenced
from sitecrawl.models import Change, ChangeKind, Outcome
from sitecrawl.rules.url_keys import url_key
from sitecrawl.snapshot.history import change_counts, recorded_changes, state_of
from sitecrawl.snapshot.run import Run
from sitecrawl.text.plain import escape_inline, markdown_link, one_line


@dataclass(frozen=True)
class ChangeSet:
    """The changes of one run. Counts are loaded at once; the changes themselves are read on demand."""

    run: int
    run_id: str
    since: int | None
    finished: str | None
    first_crawl: bool
    unchanged: int
    counts: Counter[ChangeKind]
    of_kind: Callable[[ChangeKind], Iterable[Change]]

    @classmethod
    def recorded(cls, run: Run) -> Self:
        """The changes that were stored when `run` was published."""
        return cls.of(run, run.column("previous"), change_counts(run), partial(recorded_changes, run))

    @classmethod
    def of(
        cls, run: Run, since: int | None, counts: Counter[ChangeKind], of_kind: Callable[[ChangeKind], Iterable[Change]]
    ) -> Self:
        states = (state_of(run, url_key(change.url)) for change in of_kind(ChangeKind.UNCHECKED))
        last_good_copies = sum(state is not None and state.outcome is Outcome.PUBLISHED for state in states)
        changed = counts[ChangeKind.ADDED] + counts[ChangeKind.MODIFIED] + counts[ChangeKind.MOVED]
        unchanged = run.outcome_counts().get(Outcome.PUBLISHED, 0) - changed - last_good_copies
        return cls(run.id, run.unique_id, since, run.column("finished"), since is None, unchanged, counts, of_kind)

    def for_people(self) -> Self:
        """Without the listing pages that changed only because a new post moved their entries along."""

        def of_kind(kind: ChangeKind) -> Iterator[Change]:
            return (change for change in self.of_kind(kind) if not change.is_a_shift)

        if self.first_crawl:
            return self
        counts = Counter(change.kind for kind in ChangeKind for change in of_kind(kind))
        return replace(self, counts=counts, of_kind=of_kind)

    @property
    def has_changes(self) -> bool:
        """A page that could not be checked does not count."""
        return self.counts.total() > self.counts[ChangeKind.UNCHECKED]

    def __str__(self) -> str:
        parts = [f"{self.counts[kind]:,} {kind}" for kind in ChangeKind if self.counts[kind]]
        return ", ".join([*parts, f"{self.unchanged:,} unchanged"])


def _json_fields(change: Change) -> dict[str, str]:
    fields = {"url": change.url, "from": change.origin, "reason": change.reason, "diff": change.diff}
    fields["page_kind"] = change.page_kind
    return {name: value for name, value in fields.items() if value}


def json_pieces(changes: ChangeSet) -> Iterator[str]:
    names = ("run", "run_id", "since", "finished", "first_crawl", "unchanged")
    yield "{" + ",".join(f'\n  "{name}": {json.dumps(getattr(changes, name))}' for name in names)
    for kind in ChangeKind:
        yield f',\n  "{kind}": ['
        for number, change in enumerate(changes.of_kind(kind)):
            yield f"{',' if number else ''}\n    {json.dumps(_json_fields(change))}"
        yield "\n  ]" if changes.counts[kind] else "]"
    yield "\n}\n"


def markdown_pieces(changes: ChangeSet) -> Iterator[str]:
    yield f"# Changes\n\n{changes}.\n"
    for kind in ChangeKind:
        if not changes.counts[kind]:
            continue
        yield f"\n## {kind.capitalize()}\n"
        for number, change in enumerate(changes.of_kind(kind)):
            note = f": {escape_inline(one_line(change.note))}" if change.note else ""
            line = f"- {markdown_link(change.url, change.url)}{note}\n"
            if change.diff:
                yield f"\n{line}\n{fenced(change.diff.rstrip(), 'diff')}\n"
            elif number == 0:
                yield f"\n{line}"
            else:
                yield line
