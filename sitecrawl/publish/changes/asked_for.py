"""The changes that a user asks for: those that were recorded, or else a new comparison of two runs."""

from collections import Counter

from sitecrawl.options import ChangesOptions, ContentOptions, CrawlOptions
from sitecrawl.publish.changes.change_set import ChangeSet
from sitecrawl.publish.changes.comparison import Comparison
from sitecrawl.snapshot.store import Store


def changes_asked_for(store: Store, asked: ChangesOptions) -> ChangeSet:
    new = store.kept(asked.run)
    old = new.previous if asked.since is None else store.kept(asked.since)
    if old is None or (asked.since is None and not asked.ignore_changes):
        return ChangeSet.recorded(new)
    options = CrawlOptions.restore(new.options)
    ContentOptions.validated({"converter": options.converter})  # Old pages may have to be converted again.
    options = options.model_copy(update={"ignore_changes": options.ignore_changes + asked.ignore_changes})
    found = sorted(Comparison(old, new, options), key=lambda change: change.url)
    counts = Counter(change.kind for change in found)
    return ChangeSet.of(new, old.id, counts, lambda kind: (change for change in found if change.kind is kind))
